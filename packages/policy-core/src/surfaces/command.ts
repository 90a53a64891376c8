/** Shell commands, on `bash`. */
import type { CommandAccess, Word } from "../access.ts";
import { isTargeted } from "../rules/book.ts";
import { literal, startOf } from "../rules/pattern.ts";
import { builtin, DEFAULT_RULE } from "../rules/surface.ts";
import { coversAny, type Entry, matchesAny, overlapsAny, READ_ONLY, type Table } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import {
  applies,
  type Command,
  commandOf,
  decidingEntry,
  everyText,
  namesProgram,
  spellsOutBoth,
} from "./command-match.ts";
import { type Court, conclude, SEVERITY, stricter } from "./court.ts";
import { contenders, judgeSources, mayMeet, type Reach } from "./unresolved.ts";
import { isPartial, sourcesOf, templateOf, unquoted } from "./words.ts";

interface Ruling {
  readonly rule: Rule;
  readonly note?: string | undefined;
}

const NO_RULE_NEEDED: Ruling = { rule: builtin("bash", "*", "allow") };

/** `alone` says that the call runs nothing but transparent wrappers, so nothing inside them is judged. */
export function judgeCommand(court: Court, access: CommandAccess, alone: boolean): Finding[] {
  const table = court.book.table("bash");
  const command = commandOf(access);
  const entry = decidingEntry(table, command);
  if (access.role === "transparent" && access.hijack === undefined && !alone) {
    const ruling = tightened(table, command, entry, entry?.catchAll === false ? entry : NO_RULE_NEEDED);
    return ruling.rule.action === "allow" ? [] : [concludeCommand(court, command, ruling)];
  }
  const ruling = tightened(table, command, entry, ownRuling(command, entry));
  const threat = worseValue(table, command, entry, ruling.rule);
  const unresolved = threat ? judgeSources(court, access, sourcesOf(access.words), mayMeet(threat)) : [];
  return [concludeCommand(court, command, ruling), ...unresolved];
}

function concludeCommand(court: Court, command: Command, { rule, note }: Ruling): Finding {
  const { access } = command;
  const granted = (): Rule | undefined => {
    const grants = court.grants("bash").candidates(everyText(command));
    return grants.find((entry) => applies(entry, command) && !elevatesUnnamed(access, entry))?.rule;
  };
  return conclude(court, { access, surface: "bash", value: access.typed, rule, note, granted });
}

function elevatesUnnamed(access: CommandAccess, entry: Entry): boolean {
  return access.role === "elevating" && !namesProgram(entry, access);
}

function ownRuling(command: Command, entry: Entry | undefined): Ruling {
  if (entry?.rule.action !== "allow") return { rule: entry?.rule ?? DEFAULT_RULE, note: surprise(command) };
  if (!elevatesUnnamed(command.access, entry)) return entry;
  const note = "it runs as another user, and no rule names it";
  return { rule: builtin("bash", "<indirection-bash-wrapper>", "ask"), note };
}

/** What a reader of the typed text alone would miss. */
function surprise({ access, own: [, plain] }: Command): string | undefined {
  if (access.hijack !== undefined) {
    return `${shortened(access.hijack)} changes which code runs, so the program's allow rules do not apply`;
  }
  if (access.words.some(isPartial)) return undefined;
  const bare = (text: string): string => text.replace(/["'\\\s]/g, "");
  return plain === undefined || bare(plain) === bare(access.typed)
    ? undefined
    : `runs as ${shortened(plain)}`;
}

function shortened(text: string): string {
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

/** Other spellings can bring a stricter rule to bear, but never one that has already had its say. */
function tightened(table: Table, command: Command, own: Entry | undefined, ruling: Ruling): Ruling {
  const { aliases = [], absolute } = command.access;
  let strictest = ruling;
  for (const words of absolute ? [...aliases, absolute] : aliases) {
    const alias = unquoted(words);
    // `rm -rf /*` is written against the root, not against every path once it is made absolute.
    const counts = (entry: Entry): boolean =>
      words !== absolute || entry.rule.action === "allow" || /\s\/[^\s*?]/.test(entry.rule.pattern);
    const entry = table.candidates([alias]).find((other) => matchesAny(other, [alias]) && counts(other));
    if (!entry || SEVERITY[entry.rule.action] <= SEVERITY[strictest.rule.action]) continue;
    if (matchesAny(entry, command.own) || isException(own, entry, command, alias)) continue;
    strictest = { rule: entry.rule, note: `the same as ${shortened(alias)}` };
  }
  return strictest;
}

/** A later `git -C docs push *` is an exception to an asking `git push *`. A later `git -C *` is not. */
function isException(own: Entry | undefined, stop: Entry, command: Command, alias: string): boolean {
  if (!own || stop.rule.action === "deny" || own.rank < stop.rank || own.rule.pattern === READ_ONLY)
    return false;
  const text = command.own.at(-1) ?? "";
  let shared = 0;
  while (shared < alias.length && text.at(-shared - 1) === alias.at(-shared - 1)) shared++;
  const [spelt = ""] = own.rule.pattern.split("*", 1);
  return spelt.trimEnd().length > Math.min(text.length - shared, text.length - 1);
}

/** A rule, stricter than the one that decided the typed text, that some value of the unknown words would meet. */
function worseValue(table: Table, command: Command, own: Entry | undefined, decided: Rule): Rule | undefined {
  const { words, aliases = [] } = command.access;
  if (decided.action === "deny" || !words.some(isPartial)) return undefined;
  const byAlias = aliases.flatMap((alias) => {
    const entries = candidatesFor(table, command, alias);
    const rules = new Set(contenders(entries, reachOf(command, alias), DEFAULT_RULE));
    const hadItsSay = (entry: Entry): boolean =>
      overlapsAny(entry, [templateOf(words)]) || isException(own, entry, command, unquoted(alias));
    return entries.filter((entry) => rules.has(entry.rule) && !hadItsSay(entry)).map(({ rule }) => rule);
  });
  const byWords = contenders(candidatesFor(table, command, words), reachOf(command, words), DEFAULT_RULE);
  const worst = [...byWords, ...byAlias].reduce(stricter);
  // Whoever wrote the source into an allow rule, as in `kill $PID`, meant it whatever its value.
  const written = literal(decided.pattern);
  const meant = isTargeted(decided) && sourcesOf(words).every((source) => written.includes(literal(source)));
  return SEVERITY[worst.action] > SEVERITY[meant ? "ask" : decided.action] ? worst : undefined;
}

function candidatesFor(table: Table, { prefixed, outer }: Command, words: readonly Word[]): readonly Entry[] {
  return table.candidatesStarting([startOf(templateOf(words)), ...prefixed, ...outer]);
}

function reachOf(command: Command, words: readonly Word[]): (entry: Entry) => Reach {
  const { hijack } = command.access;
  const plain = [templateOf(words)];
  const prefixed = hijack === undefined ? plain : [templateOf([hijack, ...words])];
  const allowsAll = (entry: Entry): boolean =>
    (coversAny(entry, prefixed) || spellsOutBoth(entry, command)) &&
    (hijack === undefined || applies(entry, command));
  return (entry) => {
    if (entry.rule.pattern === READ_ONLY) return applies(entry, command) ? "all" : "none";
    if (entry.rule.action === "allow") return allowsAll(entry) ? "all" : "none";
    if (!overlapsAny(entry, plain)) return "none";
    return coversAny(entry, plain) ? "all" : "some";
  };
}
