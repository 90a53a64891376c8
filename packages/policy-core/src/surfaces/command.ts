/** Shell commands, on `bash`. */
import type { CommandAccess, CommandText, Word } from "../access.ts";
import { builtin, DEFAULT_RULE, isTargeted } from "../rules/book.ts";
import { compile, literal } from "../rules/pattern.ts";
import { coversAny, type Entry, matchesAny, overlapsAny, READ_ONLY, type Table } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import { type Court, conclude, SEVERITY, stricter } from "./court.ts";
import { contenders, judgeSources, mayMeet, type Reach } from "./unresolved.ts";
import { isPartial, sourcesOf, templateOf, unquoted } from "./words.ts";

/** A command with the texts that rules are tried on. */
interface Command {
  readonly access: CommandAccess;
  /** As typed and unquoted. */
  readonly own: readonly string[];
  /** The same, after the assignments that hijack it. */
  readonly prefixed: readonly string[];
  /** The texts of the wrappers around it. */
  readonly outer: readonly string[];
}

interface Ruling {
  readonly rule: Rule;
  readonly note?: string | undefined;
}

/** `alone` says that the call runs nothing but transparent wrappers, so nothing inside them is judged. */
export function judgeCommand(court: Court, access: CommandAccess, alone: boolean): Finding[] {
  const table = court.book.table("bash", "text");
  const command = commandOf(access);
  const entry = decidingEntry(table, command);
  const needsNoRule = access.role === "transparent" && access.hijack === undefined && !alone;
  if (needsNoRule && (!entry || entry.catchAll || entry.rule.action === "allow")) {
    const stop = tightened(table, command, entry, { rule: builtin("bash", "<transparent>", "allow") });
    return stop.rule.action === "allow" ? [] : [concludeCommand(court, command, stop)];
  }
  const ruling = tightened(table, command, entry, ownRuling(command, entry));
  const finding = concludeCommand(court, command, ruling);
  const threat = needsNoRule ? undefined : worseValue(table, command, ruling.rule);
  return threat
    ? [finding, ...judgeSources(court, access, sourcesOf(access.words), mayMeet(threat))]
    : [finding];
}

function concludeCommand(court: Court, command: Command, { rule, note }: Ruling): Finding {
  const { access } = command;
  const granted = (): Rule | undefined => {
    const entry = decidingEntry(court.grants("bash", "text"), command);
    return entry && ownRuling(command, entry).rule === entry.rule ? entry.rule : undefined;
  };
  return conclude(court, {
    access,
    surface: "bash",
    value: access.typed,
    rule,
    note,
    clearedBy: "link",
    granted,
  });
}

function textsOf({ typed, words }: CommandText): string[] {
  const plain = unquoted(words);
  return plain === typed ? [typed] : [typed, plain];
}

function commandOf(access: CommandAccess): Command {
  const own = textsOf(access);
  const { hijack, wrappers = [] } = access;
  const prefixed = hijack === undefined ? [] : own.map((text) => `${hijack} ${text}`);
  return { access, own, prefixed, outer: wrappers.flatMap(textsOf) };
}

function decidingEntry(table: Table, command: Command): Entry | undefined {
  const texts = [...command.own, ...command.prefixed, ...command.outer];
  return table.candidates(texts).find((entry) => applies(entry, command));
}

function applies(entry: Entry, command: Command): boolean {
  const { pattern, action } = entry.rule;
  const { access, own, prefixed } = command;
  if (entry.catchAll) return true;
  if (pattern === READ_ONLY) return access.readOnly === true && access.hijack === undefined;
  if (action !== "allow") return matchesAny(entry, own) || matchesAny(entry, prefixed);
  if (access.hijack === undefined) return matchesAny(entry, own) || spellsOutBoth(entry, command);
  const spellsOutHijack = assignedNames(access.hijack).every((name) => pattern.includes(literal(name)));
  return spellsOutHijack && (matchesAny(entry, prefixed) || spellsOutBoth(entry, command));
}

function assignedNames(hijack: string): readonly string[] {
  return hijack.match(/(?<=^|\s)\w+\+?=/g) ?? [hijack];
}

/** `xargs grep *` covers the grep that xargs runs. `xargs *` does not. */
function spellsOutBoth(entry: Entry, { access, outer }: Command): boolean {
  if (!matchesAny(entry, outer)) return false;
  const [wrapper = "", ...rest] = entry.rule.pattern.split(/[\s'"`;&|()]+/);
  const program = unquoted(access.words.slice(0, 1));
  return !/[*?]/.test(wrapper) && rest.some((word) => word === program || word === `${program}*`);
}

function ownRuling({ access, own }: Command, entry: Entry | undefined): Ruling {
  const rule = entry?.rule ?? DEFAULT_RULE;
  if (access.role === "elevating" && rule.action === "allow" && !(entry && namesProgram(entry, access))) {
    const note = "it runs as another user, and no rule names it";
    return { rule: builtin("bash", "<indirection-bash-wrapper>", "ask"), note };
  }
  if (rule.action === "allow") return { rule };
  if (access.hijack !== undefined) {
    return {
      rule,
      note: `${access.hijack} changes which code runs, so the program's allow rules do not apply`,
    };
  }
  const expands = own.length > 1 && own[1] !== access.typed.replace(/["'\\]/g, "");
  return { rule, note: expands ? `runs as ${shortened(own[1] ?? "")}` : undefined };
}

function namesProgram({ rule }: Entry, { words }: CommandAccess): boolean {
  const program = unquoted(words.slice(0, 1));
  return rule.pattern.split(/[\s'"]+/).some((word) => word === program || word === `${program}*`);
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
    const counts = (entry: Entry): boolean => words !== absolute || /\s\/[^\s*?]/.test(entry.rule.pattern);
    const entry = table.candidates([alias]).find((other) => counts(other) && matchesAny(other, [alias]));
    if (!entry || SEVERITY[entry.rule.action] <= SEVERITY[strictest.rule.action]) continue;
    if (matchesAny(entry, command.own) || (own && isException(own, entry, command, alias))) continue;
    strictest = { rule: entry.rule, note: `the same as ${shortened(alias)}` };
  }
  return strictest;
}

/** A later `git -C docs push *` is an exception to an asking `git push *`. A later `git -C *` is not. */
function isException(own: Entry, stop: Entry, command: Command, alias: string): boolean {
  if (stop.rule.action === "deny" || own.rank < stop.rank) return false;
  const text = command.own.at(-1) ?? "";
  let shared = 0;
  while (shared < alias.length && text.at(-shared - 1) === alias.at(-shared - 1)) shared++;
  const { head } = compile(own.rule.pattern.replaceAll("?", "_"));
  return head.length >= Math.min(text.length, text.length - shared + 2);
}

/** A rule, stricter than the one that decided the typed text, that some value of the unknown words would meet. */
function worseValue(table: Table, command: Command, decided: Rule): Rule | undefined {
  const { words, aliases = [] } = command.access;
  if (decided.action === "deny" || !words.some(isPartial)) return undefined;
  const own = contenders(table, reachOf(command, words), DEFAULT_RULE);
  const others = aliases.flatMap((alias) => {
    const texts = [...command.own, unquoted(alias)];
    const heard = table.candidates(texts).flatMap((entry) => (matchesAny(entry, texts) ? [entry.rule] : []));
    const rules = contenders(table, reachOf(command, alias), DEFAULT_RULE);
    return rules.filter((rule) => isTargeted(rule) && !heard.includes(rule));
  });
  const worst = [...own, ...others].reduce(stricter);
  // Whoever wrote the source into an allow rule, as in `kill $PID`, meant it whatever its value.
  const meant =
    isTargeted(decided) &&
    sourcesOf(words).every((source) => literal(decided.pattern).includes(literal(source)));
  const tolerated = meant ? "ask" : decided.action;
  return SEVERITY[worst.action] > SEVERITY[tolerated] ? worst : undefined;
}

function reachOf(command: Command, words: readonly Word[]): (entry: Entry) => Reach {
  const { hijack } = command.access;
  const plain = [templateOf(words)];
  const prefixed = hijack === undefined ? plain : [templateOf([hijack, ...words])];
  return (entry) => {
    if (entry.rule.pattern === READ_ONLY) return applies(entry, command) ? "all" : "none";
    if (entry.rule.action === "allow") {
      const covered = coversAny(entry, prefixed) || spellsOutBoth(entry, command);
      return covered && (hijack === undefined || applies(entry, command)) ? "all" : "none";
    }
    if (!overlapsAny(entry, plain)) return "none";
    return coversAny(entry, plain) ? "all" : "some";
  };
}
