/** Whether a rule on `bash` applies to a command. */

import type { CommandAccess, CommandText, Word } from "../access.ts";
import { isCommandClass, SEEN } from "../rules/classes.ts";
import { literal } from "../rules/pattern.ts";
import { matchesAny, type Table, type TableEntry } from "../rules/table.ts";
import { strayWord } from "./command-directory.ts";
import { byListing, isListed, unquoted } from "./words.ts";

/** A command with the texts that rules are tried on. */
export interface Command {
  readonly access: CommandAccess;
  /**
   * The command's own texts, in this order: as typed, with its listed paths spelt as a grant spells them (if it
   * has any), and without quotes (if that differs).
   */
  readonly own: readonly string[];
  /** The same texts, with the `hijack` assignments in front. */
  readonly prefixed: readonly string[];
  /** The texts of the wrappers around it. */
  readonly outer: readonly string[];
  readonly home: string;
  /** Whether `@contained` matches it. */
  readonly isContained?: boolean;
}

export function matchTextsOf(access: CommandAccess, home: string): Command {
  const own = textsOf(access);
  const { hijack, wrappers = [] } = access;
  const prefixed = hijack === undefined ? [] : own.map((text) => `${hijack} ${text}`);
  return { access, own, prefixed, outer: wrappers.flatMap(textsOf), home };
}

/** The command in another spelling. What was typed becomes an alias. */
export function speltAs({ access, home }: Command, words: readonly Word[]): Command {
  const aliases = [access.words, ...(access.aliases ?? [])];
  return matchTextsOf({ ...access, typed: unquoted(words), words, aliases }, home);
}

function textsOf({ typed, words }: CommandText): string[] {
  const plain = unquoted(words);
  if (words.some(isListed)) return [typed, byListing(words), plain];
  return plain === typed ? [typed] : [typed, plain];
}

/** The entries that may apply to the command, latest first. */
export function candidatesIn(table: Table, { own, prefixed, outer }: Command): readonly TableEntry[] {
  return table.candidates([...own, ...prefixed, ...outer]);
}

export function applies(entry: TableEntry, command: Command): boolean {
  return matchesText(entry, command) && staysInDirectory(entry, command, command.access.words);
}

export function matchesAlias(entry: TableEntry, command: Command, alias: readonly Word[]): boolean {
  return matchesAny(entry, [unquoted(alias)]) && staysInDirectory(entry, command, alias);
}

export function staysInDirectory(
  { rule }: TableEntry,
  { access, home }: Command,
  words: readonly Word[],
): boolean {
  return rule.action !== "allow" || strayWord(rule, access, words, home) === undefined;
}

/**
 * Whether a rule is also tried on the command with its paths made absolute. A deny such as `rm -rf /*` is meant
 * for the root, and would otherwise match every path.
 */
export function countsOnAbsolute({ rule }: TableEntry): boolean {
  return rule.action === "allow" || /\s\/[^\s*?]/.test(rule.pattern);
}

export function matchesText(entry: TableEntry, command: Command): boolean {
  const { pattern, action } = entry.rule;
  const { access, own, prefixed } = command;
  if (entry.catchAll) return true;
  if (isCommandClass(pattern)) return isInClass(pattern, command);
  if (action !== "allow") return matchesAny(entry, own) || matchesAny(entry, prefixed);
  if (access.hijack === undefined) return matchesAny(entry, own) || namesBoth(entry, command);
  const names = access.hijack.match(/(?<=^|\s)\w+\+?=/g) ?? [literal(access.hijack)];
  const namesEveryVariable = names.every((name) => pattern.includes(name));
  return namesEveryVariable && (matchesAny(entry, prefixed) || namesBoth(entry, command));
}

function isInClass(pattern: string, { access, isContained = false }: Command): boolean {
  const field = SEEN.get(pattern);
  return field ? access[field] === true && access.hijack === undefined : isContained;
}

/** Lets `@contained` match a contained command, unless an ask or a deny names it, wherever that rule stands. */
export function withContainment(command: Command, table: Table): Command {
  const { contained, publishing, aliases = [] } = command.access;
  // A sandbox does not hold back what is sent to a host, and the host may have been allowed for a download.
  if (contained !== true || publishing?.isDryRun === false) return command;
  const names = (entry: TableEntry): boolean =>
    !entry.catchAll &&
    entry.rule.action !== "allow" &&
    (applies(entry, command) || aliases.some((alias) => matchesAlias(entry, command, alias)));
  const candidates = [...candidatesIn(table, command), ...table.candidates(aliases.map(unquoted))];
  return { ...command, isContained: !candidates.some(names) };
}

/** Whether the rule names both the wrapper and the command in it: `xargs grep *` does, and `xargs *` does not. */
export function namesBoth(entry: TableEntry, { own, outer }: Command): boolean {
  const { pattern } = entry.rule;
  if (!matchesAny(entry, outer) || /^\S*[*?]/.test(pattern)) return false;
  const stages = pattern
    .replace(/^\S+/, "")
    .split(/[;&|`]|\$\(/)
    .map(wordsOf);
  return own
    .map(wordsOf)
    .some((inner) => stages.some((stage) => stage.some((_, at) => matchesFrom(stage, at, inner))));
}

function wordsOf(text: string): string[] {
  return text.split(/[\s'"()]+/).filter((word) => word !== "");
}

/** Whether the words from `start` match the program and its arguments, up to the rule's first wildcard. */
function matchesFrom(stage: readonly string[], start: number, inner: readonly string[]): boolean {
  if (stage[start]?.replace(/\*+$/, "") !== inner[0]) return false;
  for (const [at, word] of inner.entries()) {
    const written = stage[start + at];
    if (written === undefined || /[*?]/.test(written)) return true;
    if (written !== word) return false;
  }
  return true;
}

export function namesProgram({ rule }: TableEntry, { words }: CommandAccess): boolean {
  const program = unquoted(words.slice(0, 1));
  return wordsOf(rule.pattern).some((word) => word.replace(/\*+$/, "") === program);
}
