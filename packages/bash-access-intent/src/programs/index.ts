import type { Word } from "../analysis.ts";
import { type Applied, apply, enter } from "./apply.ts";
import type { Behaviour, Invocation, WordUse } from "./behaviour.ts";
import { restate } from "./effects.ts";
import { type Launch, type Row, rowIn, UNKNOWN } from "./row.ts";
import { DEVELOPMENT, GENERAL } from "./table.ts";
import { baseName, isKnown } from "./words.ts";

/** Where a program of a given name can be trusted to be that program. */
const SYSTEM_DIRECTORY =
  /^(?:\/usr(?:\/local)?|\/opt\/(?:homebrew|local)|\/run\/current-system\/sw)?\/s?bin\/[^/]+$/;

/** Running installed software is no visit outside the project. */
const INSTALLED = /^\/(?:usr|s?bin|opt|snap|nix\/store|run\/current-system|Applications|System|Library)\//;

/** What one run of a program does, as far as its words tell. */
export function behaviourOf(invocation: Invocation): Behaviour {
  const own = ofProgram(invocation);
  return own.launches?.words.length ? withLaunched(own, own.launches, invocation) : own;
}

function ofProgram(invocation: Invocation): Applied {
  const [program = "", ...args] = invocation.words;
  if (!isKnown(program)) return apply(UNKNOWN, args, invocation);
  const name = plainName(program);
  const row = rowIn(GENERAL, name) ?? developmentRow(name);
  let found: Applied = { ...apply(row ?? UNKNOWN, args, invocation), traits: row };
  if (row && args.length === 1 && asksForHelp(row, args[0])) {
    found = { ...found, role: "plain", readOnly: true, uses: [], runs: [], hazards: [] };
  }
  if (invocation.commandEffects?.[name] !== undefined && found.role === "plain" && !row?.fixedEffects) {
    found = { ...found, uses: restate(found.uses, invocation.words, invocation.commandEffects) };
  }
  return name === program ? found : calledByPath(found, program, invocation);
}

function asksForHelp({ versionOption = "--version" }: Row, option: Word | undefined): boolean {
  return option === "--version" || option === "--help" || option === versionOption;
}

function plainName(program: string): string {
  const name = program.includes("/") ? baseName(program) : program;
  return name.endsWith(".exe") ? name.slice(0, -".exe".length) : name;
}

function developmentRow(name: string): Row | undefined {
  const unversioned = rowIn(DEVELOPMENT, /^([a-z]+)[\d.]+$/.exec(name)?.[1] ?? "");
  return unversioned?.versioned ? unversioned : rowIn(DEVELOPMENT, name);
}

function calledByPath(found: Applied, program: string, invocation: Invocation): Applied {
  const name = plainName(program);
  const args = invocation.words.slice(1);
  const renamed = found.aliases.map((alias) => [name, ...alias.slice(1)]);
  const aliases = [[name, ...args], ...found.aliases, ...renamed];
  // The walk relies on a program's output only if it is called by its plain name.
  const traits = { ...found.traits, prints: undefined, selectsLines: false };
  if (!program.includes("/") || SYSTEM_DIRECTORY.test(program)) return { ...found, aliases, traits };
  const installed = INSTALLED.test(program) && !program.includes("/../");
  return {
    ...found,
    role: found.role === "transparent" ? "wrapper" : found.role,
    readOnly: false,
    uses: installed
      ? found.uses
      : [{ word: program, use: "read" }, ...found.uses, ...unexplained(found, args, invocation)],
    aliases,
    traits,
    stdout: undefined,
    passesLines: false,
  };
}

/** `./test` may share nothing but its name with `test`, so what the row takes for text may be a path. */
function unexplained(found: Applied, args: readonly Word[], invocation: Invocation): readonly WordUse[] {
  const name = plainName(String(invocation.words[0]));
  if (!rowIn(GENERAL, name)) return [];
  const seen = new Set(found.uses.map(({ word }) => word));
  return apply(UNKNOWN, args, invocation).uses.filter(({ word }) => !seen.has(word));
}

/**
 * `pnpm exec rm x` wraps `rm`. But `npx tsc` is simply how a project's tool is called, so a rule for the
 * runner covers it, and a rule for the tool can only tighten that.
 */
function withLaunched(runner: Behaviour, { words, within = [] }: Launch, invocation: Invocation): Behaviour {
  const [program = ""] = words;
  const isTool = isKnown(program) && !rowIn(GENERAL, plainName(program));
  const tool = isTool ? ofProgram({ ...invocation, ...enter(invocation, within), words }) : undefined;
  if (!tool || tool.launches || tool.runs.length > 0) {
    return { ...runner, role: "wrapper", runs: [...runner.runs, { kind: "command", words, within }] };
  }
  const moved = tool.uses.map((use) => ({ ...use, within: [...within, ...(use.within ?? [])] }));
  return {
    ...runner,
    uses: [...runner.uses, ...moved],
    aliases: [...runner.aliases, words, ...tool.aliases],
    hazards: [...runner.hazards, ...tool.hazards],
  };
}
