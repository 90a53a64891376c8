/** Whether a rule on `bash` applies to a command. */
import type { CommandAccess, CommandText } from "../access.ts";
import { literal } from "../rules/pattern.ts";
import { type Entry, matchesAny, READ_ONLY, type Table } from "../rules/table.ts";
import { unquoted } from "./words.ts";

/** A command with the texts that rules are tried on. */
export interface Command {
  readonly access: CommandAccess;
  /** As typed, and unquoted if that differs. */
  readonly own: readonly string[];
  /** The same, after the assignments that hijack it. */
  readonly prefixed: readonly string[];
  /** The texts of the wrappers around it. */
  readonly outer: readonly string[];
}

export function commandOf(access: CommandAccess): Command {
  const own = textsOf(access);
  const { hijack, wrappers = [] } = access;
  const prefixed = hijack === undefined ? [] : own.map((text) => `${hijack} ${text}`);
  return { access, own, prefixed, outer: wrappers.flatMap(textsOf) };
}

function textsOf({ typed, words }: CommandText): string[] {
  const plain = unquoted(words);
  return plain === typed ? [typed] : [typed, plain];
}

export function decidingEntry(table: Table, command: Command): Entry | undefined {
  return table.candidates(everyText(command)).find((entry) => applies(entry, command));
}

export function everyText({ own, prefixed, outer }: Command): string[] {
  return [...own, ...prefixed, ...outer];
}

export function applies(entry: Entry, command: Command): boolean {
  const { pattern, action } = entry.rule;
  const { access, own, prefixed } = command;
  if (entry.catchAll) return true;
  if (pattern === READ_ONLY) return access.readOnly === true && access.hijack === undefined;
  if (action !== "allow") return matchesAny(entry, own) || matchesAny(entry, prefixed);
  if (access.hijack === undefined) return matchesAny(entry, own) || spellsOutBoth(entry, command);
  const names = access.hijack.match(/(?<=^|\s)\w+\+?=/g) ?? [literal(access.hijack)];
  return (
    (matchesAny(entry, prefixed) || spellsOutBoth(entry, command)) &&
    names.every((name) => pattern.includes(name))
  );
}

/** `xargs grep *` covers the grep that xargs runs. `xargs *` does not, nor `sh -c "* git status"` a `git push`. */
export function spellsOutBoth(entry: Entry, { own, outer }: Command): boolean {
  const { pattern } = entry.rule;
  if (!matchesAny(entry, outer) || /^\S*[*?]/.test(pattern)) return false;
  const stages = pattern
    .replace(/^\S+/, "")
    .split(/[;&|`]|\$\(/)
    .map(wordsOf);
  return own
    .map(wordsOf)
    .some((inner) => stages.some((stage) => stage.some((_, at) => spells(stage, at, inner))));
}

function wordsOf(text: string): string[] {
  return text.split(/[\s'"()]+/).filter((word) => word !== "");
}

/** Whether the stage names the program at this word, and agrees with its arguments up to the first wildcard. */
function spells(stage: readonly string[], start: number, inner: readonly string[]): boolean {
  if (stage[start]?.replace(/\*+$/, "") !== inner[0]) return false;
  for (const [at, word] of inner.entries()) {
    const written = stage[start + at];
    if (written === undefined || /[*?]/.test(written)) return true;
    if (written !== word) return false;
  }
  return true;
}

export function namesProgram({ rule }: Entry, { words }: CommandAccess): boolean {
  const program = unquoted(words.slice(0, 1));
  return wordsOf(rule.pattern).some((word) => word.replace(/\*+$/, "") === program);
}
