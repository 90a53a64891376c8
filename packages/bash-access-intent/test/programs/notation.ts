import { statSync } from "node:fs";
import { resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createWorld } from "../../../../testkit/world.ts";
import type { CommandEffect, Hazard, Word } from "../../src/analysis.ts";
import type { Behaviour, Inner, Stream, WordUse } from "../../src/programs/behaviour.ts";
import { behaviourOf } from "../../src/programs/index.ts";

const world = createWorld({
  files: {
    ".env": "",
    ".git/HEAD": "",
    "a.txt": "",
    "b.txt": "",
    "my notes.txt": "",
    "src/a.ts": "",
    "out/keep": "",
    "tool/index.ts": "",
    "~/.ssh/id": "",
  },
});
afterAll(world.remove);

/** Splits at spaces outside single quotes. A bare `$X` may split and `"$X"` may not. */
function wordsOf(line: string): Word[] {
  return (line.match(/(?:'[^']*'|[^\s'])+/g) ?? []).map((token) => {
    const unquoted = (text: string) => text.replace(/'([^']*)'/g, "$1");
    const gap = /"\$X"|\$X/.exec(token);
    if (!gap) return unquoted(token);
    const [prefix = "", suffix = ""] = [token.slice(0, gap.index), token.slice(gap.index + gap[0].length)];
    const [before, behind] = prefix.split("'").length % 2 ? [prefix, suffix] : [`${prefix}'`, `'${suffix}`];
    return {
      sources: ["$X"],
      prefix: unquoted(before),
      suffix: unquoted(behind),
      gap: "any",
      splits: gap[0] === "$X",
    };
  });
}

/** What the last command of `a | b`, or of `a <<< text`, does. */
export function behaviour(line: string, commandEffects?: Record<string, CommandEffect>): Behaviour {
  const [commands = "", text] = line.split(" <<< ");
  const stages: Word[][] = [[]];
  for (const word of wordsOf(commands)) {
    if (word === "|") stages.push([]);
    else stages.at(-1)?.push(word);
  }
  const entryAt = (spelling: string) => {
    try {
      return statSync(resolve(world.project, spelling)).isDirectory() ? "directory" : "file";
    } catch {
      return "missing";
    }
  };
  const run = (words: Word[], stdin: Stream | undefined) =>
    behaviourOf({ words, stdin, cwd: world.project, home: world.home, entryAt, commandEffects });
  let stdin: Stream | undefined = text === undefined ? undefined : { kind: "text", text: `${text}\n` };
  for (const words of stages.slice(0, -1))
    stdin = run(words, stdin).stdout ?? { kind: "unknown", source: "pipe" };
  return run(stages.at(-1) ?? [], stdin);
}

function show(word: Word): string {
  if (typeof word === "string") return word.replace(world.project, "$PWD").replace(world.home, "~");
  return `${show(word.prefix)}<${word.gap}>${word.suffix}`;
}

export function showAll(words: readonly Word[]): string {
  return words.map(show).join(" ");
}

function showWithin({ within = [] }: WordUse | Inner): string {
  return within.length > 0 ? ` in ${showAll(within)}` : "";
}

function showUse(use: WordUse): string {
  return `${use.use} ${show(use.word)}${use.recursive ? " tree" : ""}${use.namesFiles ? " named" : ""}${showWithin(use)}`;
}

function showInner(inner: Inner): string {
  const env = (inner.env ?? []).map(([name, value]) => `${name}=${show(value)} `).join("");
  if (inner.kind === "command") return `run [${env}${showAll(inner.words)}]${showWithin(inner)}`;
  return `script [${show(inner.text).trim()}]${inner.args.length > 0 ? ` with ${showAll(inner.args)}` : ""}${showWithin(inner)}`;
}

function showHazard(hazard: Hazard): string {
  const words = "pathspecs" in hazard ? hazard.pathspecs : "branches" in hazard ? hazard.branches : [];
  const ignored = "ignored" in hazard && hazard.ignored !== "kept" ? ` ignored ${hazard.ignored}` : "";
  const elsewhere = "directory" in hazard && hazard.directory !== world.project;
  return (
    `${hazard.kind} ${showAll(words)}`.trim() +
    ignored +
    (elsewhere ? ` at ${show(hazard.directory ?? "?")}` : "")
  );
}

/** A behaviour on one line: its role, `read-only`, then its paths, inner commands and hazards. */
export function summary({ role, readOnly, uses, runs, hazards }: Behaviour): string {
  const traits = [...(role === "plain" ? [] : [role]), ...(readOnly ? ["read-only"] : [])];
  return [...traits, ...uses.map(showUse), ...runs.map(showInner), ...hazards.map(showHazard)].join(", ");
}

export function examples(cases: readonly (readonly [line: string, expected: string])[]): void {
  test.each(cases)("%s", (line, expected) => {
    expect(summary(behaviour(line))).toBe(expected);
  });
}

/** What each line prints: its lines, its text, or nothing known. `passes` marks a filter of whole lines. */
export function outputs(cases: readonly (readonly [line: string, expected: string])[]): void {
  test.each(cases)("%s prints", (line, expected) => {
    const { stdout, passesLines } = behaviour(line);
    const words = stdout?.kind === "lines" ? stdout.lines : stdout?.kind === "text" ? [stdout.text] : [];
    expect([...(passesLines ? ["passes"] : []), ...words.map(show)].join(" ")).toBe(expected);
  });
}
