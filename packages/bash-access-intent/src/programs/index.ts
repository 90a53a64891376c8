import type { Word } from "../analysis.ts";
import { type AppliedRow, apply, contextInside } from "./apply.ts";
import type { Behaviour, Invocation, WordUse } from "./behaviour.ts";
import { applyCommandEffects } from "./effects.ts";
import { UNPROVEN } from "./proofs.ts";
import { type Launch, type Row, rowIn, UNKNOWN } from "./row.ts";
import { DEVELOPMENT, GENERAL } from "./table.ts";
import { baseName, isKnown } from "./words.ts";

/** A program in one of these directories is trusted to be what its name says. */
const SYSTEM_DIRECTORY =
  /^(?:\/usr(?:\/local)?|\/opt\/(?:homebrew|local)|\/run\/current-system\/sw)?\/s?bin\/[^/]+$/;

/** Running a program from one of these directories is not reported as a read outside the project. */
const INSTALLED = /^\/(?:usr|s?bin|opt|snap|nix\/store|run\/current-system|Applications|System|Library)\//;

export function behaviourOf(invocation: Invocation): Behaviour {
  const own = ofProgram(invocation);
  return own.launches?.words.length ? withLaunched(own, own.launches, invocation) : own;
}

function ofProgram(invocation: Invocation): AppliedRow {
  const [program = "", ...args] = invocation.words;
  if (!isKnown(program)) return apply(UNKNOWN, args, invocation);
  const name = plainName(program);
  const row = rowOfProgram(program);
  let found: AppliedRow = { ...apply(row ?? UNKNOWN, args, invocation), traits: row };
  if (invocation.commandEffects?.[name] !== undefined && found.role === "plain" && !row?.fixedEffects) {
    const uses = applyCommandEffects(found.uses, invocation.words, invocation.commandEffects);
    // The paths may no longer be all that the program changes.
    if (uses !== found.uses) found = { ...found, uses, proof: undefined };
  }
  return name === program ? found : calledByPath(found, program, invocation);
}

export function rowOfProgram(program: string): Row | undefined {
  const name = plainName(program);
  return rowIn(GENERAL, name) ?? developmentRow(name);
}

export function plainName(program: string): string {
  const name = program.includes("/") ? baseName(program) : program;
  return name.endsWith(".exe") ? name.slice(0, -".exe".length) : name;
}

function developmentRow(name: string): Row | undefined {
  const unversioned = rowIn(DEVELOPMENT, /^([a-z]+)[\d.]+$/.exec(name)?.[1] ?? "");
  return unversioned?.versioned ? unversioned : rowIn(DEVELOPMENT, name);
}

function calledByPath(found: AppliedRow, program: string, invocation: Invocation): AppliedRow {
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
    ...UNPROVEN,
    uses: installed
      ? found.uses
      : [{ word: program, use: "read" }, ...found.uses, ...guessedUses(found, args, invocation)],
    aliases,
    traits,
    stdout: undefined,
    passesLines: false,
  };
}

/** `./test` may be unrelated to `test`, so arguments that the row treats as text may be paths. */
function guessedUses(found: AppliedRow, args: readonly Word[], invocation: Invocation): readonly WordUse[] {
  const name = plainName(String(invocation.words[0]));
  if (!rowIn(GENERAL, name)) return [];
  const seen = new Set(found.uses.map(({ word }) => word));
  return apply(UNKNOWN, args, invocation).uses.filter(({ word }) => !seen.has(word));
}

/**
 * Adds the command that a package runner starts. In `pnpm exec rm x`, the runner is a wrapper around `rm`.
 * But `npx tsc` is the usual way to call a project's tool, so `tsc` becomes an alias of the command: a rule
 * for the runner covers the call, and a rule for the tool can only make the verdict stricter.
 */
function withLaunched(runner: Behaviour, { words, within = [] }: Launch, invocation: Invocation): Behaviour {
  const [program = ""] = words;
  const isTool = isKnown(program) && !rowIn(GENERAL, plainName(program));
  const tool = isTool ? ofProgram({ ...invocation, ...contextInside(invocation, within), words }) : undefined;
  if (!tool || tool.launches || tool.runs.length > 0) {
    return { ...runner, role: "wrapper", runs: [...runner.runs, { kind: "command", words, within }] };
  }
  const moved = tool.uses.map((use) => ({ ...use, within: [...within, ...(use.within ?? [])] }));
  return {
    ...runner,
    uses: [...runner.uses, ...moved],
    aliases: [...runner.aliases, words, ...tool.aliases],
    hazards: [...runner.hazards, ...tool.hazards],
    hosts: [...(runner.hosts ?? []), ...(tool.hosts ?? [])],
    needsMachine: runner.needsMachine ?? tool.needsMachine,
    codeOption: runner.codeOption ?? tool.codeOption,
    mayDestroy: runner.mayDestroy || tool.mayDestroy,
    mayRun: [...(runner.mayRun ?? []), ...(tool.mayRun ?? [])],
  };
}
