/** Evaluates a shell command against the rules on the `bash` surface. */

import type { CommandAccess, Word } from "../access.ts";
import { isTooWideFor, tooWideNote } from "../grants/wildcard.ts";
import { CONTAINED, isCommandClass } from "../rules/classes.ts";
import { literal, startOf } from "../rules/pattern.ts";
import { isTargeted } from "../rules/rule-set.ts";
import { builtin, DEFAULT_RULE } from "../rules/surface.ts";
import type { Table, TableEntry } from "../rules/table.ts";
import { coversAny, matchesAny, overlapsAny } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import { strayWord } from "./command-directory.ts";
import {
  applies,
  type Command,
  candidatesIn,
  countsOnAbsolute,
  matchesText,
  matchTextsOf,
  namesBoth,
  namesProgram,
  speltAs,
  staysInDirectory,
  withContainment,
} from "./command-match.ts";
import { type Respelt, respeltRules } from "./command-respelt.ts";
import { liftsRule } from "./command-runner.ts";
import { clears, conclude, type Evaluator, SEVERITY, stricter } from "./evaluator.ts";
import { type Coverage, evaluateSources, mayMatchNote, possibleRules } from "./unresolved.ts";
import { isPartial, sourcesOf, templateOf, unquoted } from "./words.ts";

type DecidingRule = Pick<Finding, "rule" | "note">;

const NO_RULE_NEEDED: DecidingRule = { rule: builtin("bash", "*", "allow") };

/** A command, the rules on `bash`, and the last of those rules that applies to it. */
type Matched = { readonly command: Command; readonly table: Table; readonly own: TableEntry | undefined };

/** A transparent wrapper, such as `time`, needs no rule of its own unless the call has nothing but such wrappers. */
export function evaluateCommand(
  evaluator: Evaluator,
  access: CommandAccess,
  hasOnlyWrappers: boolean,
  surface = "bash",
): Finding[] {
  const table = evaluator.ruleSet.table(surface);
  const command = withContainment(matchTextsOf(access, evaluator.ruleSet.context.home), table);
  const own = candidatesIn(table, command).find((entry) => applies(entry, command));
  const typed = { command, table, own };
  const respelt = respeltRules(table, command);
  if (access.role === "transparent" && access.hijack === undefined && !hasOnlyWrappers) {
    const deciding = tightenByOptions(
      respelt,
      tightenByAliases(typed, own?.catchAll === false ? own : NO_RULE_NEEDED),
    );
    return deciding.rule.action === "allow" ? [] : [concludeCommand(evaluator, command, deciding, surface)];
  }
  const matched = allowedWithoutOptions(typed) ?? typed;
  const deciding = tightenByOptions(respelt, tightenByAliases(matched, ownRule(matched)));
  const risk = riskOfUnknownWords(matched, deciding.rule, respelt);
  const unresolved = risk
    ? evaluateSources(
        evaluator,
        access,
        sourcesOf([access.words, ...(access.aliases ?? [])].flat()),
        mayMatchNote(risk),
      )
    : [];
  return [concludeCommand(evaluator, command, deciding, surface), ...unresolved];
}

/** The rule that decides a command in the table of another surface. There is none if no rule matches. */
export function ruleOnCommand(table: Table, access: CommandAccess, home: string): Rule | undefined {
  const command = matchTextsOf(access, home);
  const own = candidatesIn(table, command).find((entry) => applies(entry, command));
  const matched = allowedWithoutOptions({ command, table, own }) ?? { command, table, own };
  const byAliases = tightenByAliases(matched, matched.own ?? NO_RULE_NEEDED);
  const deciding = tightenByOptions(respeltRules(table, command), byAliases);
  return deciding === NO_RULE_NEEDED ? undefined : deciding.rule;
}

/** Lets an allow on `git log *` decide `git --no-pager log`, unless an ask or deny names what was left out. */
function allowedWithoutOptions({ command: typed, table, own }: Matched): Matched | undefined {
  const { shortened } = typed.access;
  const command = own?.rule.action === "allow" ? undefined : shortened && speltAs(typed, shortened);
  const allow = command && candidatesIn(table, command).find((entry) => applies(entry, command));
  if (!command || allow?.rule.action !== "allow") return undefined;
  const namesTyped = (entry: TableEntry): boolean =>
    entry.rule.action !== "allow" && applies(entry, typed) && !applies(entry, command);
  return candidatesIn(table, typed).some(namesTyped) ? undefined : { command, table, own: allow };
}

function concludeCommand(
  evaluator: Evaluator,
  command: Command,
  { rule, note }: DecidingRule,
  surface: string,
): Finding {
  const { access } = command;
  const grants =
    rule.action === "ask" || evaluator.ruleSet.faulty
      ? matchingGrants(evaluator, command, rule, surface)
      : [];
  const granted = (): Rule | undefined => grants.find((grant) => !isTooWideFor(grant, access));
  const finding = conclude(evaluator, { access, surface, value: access.typed, rule, note, granted });
  const tooWide = grants.find((grant) => isTooWideFor(grant, access) && clears(grant, rule));
  if (finding.action !== "ask" || !tooWide) return finding;
  return {
    ...finding,
    note: [...(note === undefined ? [] : [note]), tooWideNote(tooWide, access)].join("; "),
  };
}

/** The grants whose patterns match the command, latest first. `asking` is the rule that they would clear. */
function matchingGrants(evaluator: Evaluator, command: Command, asking: Rule, surface: string): Rule[] {
  const { shortened, synonyms = [] } = command.access;
  const others = [...(shortened ? [shortened] : []), ...synonyms].map((words) => speltAs(command, words));
  // An ask that names one spelling, such as the options before the subcommand, is not cleared by a grant for another.
  const asksAnyway = (form: Command): boolean =>
    candidatesIn(evaluator.ruleSet.table(surface), form).some(
      (entry) => entry.rule === asking && applies(entry, form),
    );
  const forms = [command, ...others.filter((form) => !isTargeted(asking) || asksAnyway(form))];
  return forms.flatMap((form) =>
    candidatesIn(evaluator.grants(surface), form)
      .filter((entry) => applies(entry, form) && !isUnnamedElevation(command.access, entry))
      .map(({ rule }) => rule),
  );
}

function isUnnamedElevation(access: CommandAccess, entry: TableEntry): boolean {
  return access.role === "elevating" && !namesProgram(entry, access);
}

function ownRule(matched: Matched): DecidingRule {
  const { command, own: entry } = matched;
  if (entry?.rule.action !== "allow")
    return { rule: entry?.rule ?? DEFAULT_RULE, note: strayNote(matched) ?? expansionNote(command) };
  if (!isUnnamedElevation(command.access, entry)) return entry;
  const note = "it runs as another user, and no rule names it";
  return { rule: builtin("bash", "<indirection-bash-wrapper>", "ask"), note };
}

/** Says why a later allow that matches the text does not cover the command. */
function strayNote({ command, table, own }: Matched): string | undefined {
  const { access, home } = command;
  const passed = candidatesIn(table, command).find((entry) => matchesText(entry, command));
  const stray = passed && passed !== own ? strayWord(passed.rule, access, access.words, home) : undefined;
  if (!stray) return undefined;
  return `the rule "${passed?.rule.pattern}" does not cover it, because ${truncated(stray.word)} is not known to lie beneath ${stray.directory}`;
}

/** A note on anything about the command that its typed text does not show. */
function expansionNote({ access, own: [, plain] }: Command): string | undefined {
  if (access.hijack !== undefined) {
    return `${truncated(access.hijack)} changes which code runs, so the program's allow rules do not apply`;
  }
  if (access.words.some(isPartial)) return undefined;
  const bare = (text: string): string => text.replace(/["'\\\s]/g, "");
  if (plain === undefined || bare(plain) === bare(access.typed)) return undefined;
  return `runs as ${truncated(plain)}`;
}

function truncated(text: string): string {
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

/** An unordered ask is stricter than the ask of a catch-all, because an unordered allow clears only that one. */
function isStricter(rule: Rule, other: Rule): boolean {
  const difference = SEVERITY[rule.action] - SEVERITY[other.action];
  return difference > 0 || (difference === 0 && rule.unordered === true && !isTargeted(other));
}

/** Applies a stricter rule that matches another spelling, unless that rule also matches the command itself. */
function tightenByAliases(matched: Matched, deciding: DecidingRule): DecidingRule {
  const { command, table } = matched;
  const { aliases = [], absolute } = command.access;
  let strictest = deciding;
  for (const words of absolute ? [...aliases, absolute] : aliases) {
    const alias = unquoted(words);
    const counts = (entry: TableEntry): boolean =>
      (words !== absolute || countsOnAbsolute(entry)) &&
      staysInDirectory(entry, command, words === absolute ? command.access.words : words) &&
      !liftsRule(matched.own?.rule, entry.rule, command.access, words);
    const entry = table.candidates([alias]).find((other) => matchesAny(other, [alias]) && counts(other));
    if (!entry || !isStricter(entry.rule, strictest.rule)) continue;
    if (matchesAny(entry, command.own) || isException(matched, entry, alias)) continue;
    strictest = { rule: entry.rule, note: `the same as ${truncated(alias)}` };
  }
  return strictest;
}

/** Applies a stricter rule that names the command's options in another order, place or form. */
function tightenByOptions(respelt: readonly Respelt[], deciding: DecidingRule): DecidingRule {
  let strictest = deciding;
  for (const { rule, certain, words } of respelt) {
    if (!certain || !isStricter(rule, strictest.rule)) continue;
    strictest = {
      rule,
      note: `${truncated(unquoted(words))} has the rule's options in another order or spelling`,
    };
  }
  return strictest;
}

/**
 * A later `git -C docs push *` is an exception to an ask on `git push *`. A later `git -C *` is not.
 * A deny has only one kind of exception: a later `npm test` to `npm run *`.
 */
function isException({ command, own }: Matched, blocking: TableEntry, alias: string): boolean {
  if (!own || own.rank < blocking.rank || isCommandClass(own.rule.pattern)) return false;
  const [, ...otherNames] = command.access.synonyms ?? [];
  if (blocking.rule.action === "deny" && !otherNames.map(unquoted).includes(alias)) return false;
  const text = command.own.at(-1) ?? "";
  let shared = 0;
  while (shared < alias.length && text.at(-shared - 1) === alias.at(-shared - 1)) shared++;
  const [spelt = ""] = own.rule.pattern.split("*", 1);
  return spelt.trimEnd().length > Math.min(text.length - shared, text.length - 1);
}

/** A rule that some value of the unknown words would match, and that is stricter than the deciding rule. */
function riskOfUnknownWords(matched: Matched, decided: Rule, respelt: readonly Respelt[]): Rule | undefined {
  const { command } = matched;
  const { words, aliases = [] } = command.access;
  if (decided.action === "deny" || ![words, ...aliases].some((form) => form.some(isPartial)))
    return undefined;
  const byAlias = aliases.flatMap((alias) => {
    const entries = candidatesFor(matched, alias).filter(
      ({ rule }) => !liftsRule(matched.own?.rule, rule, command.access, alias),
    );
    const rules = new Set(possibleRules(entries, coverageOf(command, alias), DEFAULT_RULE));
    const isAlreadyCovered = (entry: TableEntry): boolean =>
      overlapsAny(entry, [templateOf(words)]) || isException(matched, entry, unquoted(alias));
    return entries
      .filter((entry) => rules.has(entry.rule) && !isAlreadyCovered(entry))
      .map(({ rule }) => rule);
  });
  const byWords = words.some(isPartial)
    ? possibleRules(candidatesFor(matched, words), coverageOf(command, words), DEFAULT_RULE)
    : [decided];
  const possible = [...byWords, ...byAlias, ...respelt.map(({ rule }) => rule)];
  // Whatever the words turn out to be, `@contained` comes before the default.
  const worst = (decided.pattern === CONTAINED ? [decided, ...possible.filter(isTargeted)] : possible).reduce(
    stricter,
  );
  // A rule that spells out the unknown word, as `kill $PID` does, is meant for any value. Only a deny overrides
  // it.
  const written = literal(decided.pattern);
  const meant =
    isTargeted(decided) &&
    sourcesOf([words, ...aliases].flat()).every((source) => written.includes(literal(source)));
  if (SEVERITY[worst.action] > SEVERITY[meant ? "ask" : decided.action]) return worst;
  return meant ? undefined : possible.find((rule) => rule.unordered && isStricter(rule, decided));
}

function candidatesFor({ command, table }: Matched, words: readonly Word[]): readonly TableEntry[] {
  return table.candidatesStarting([startOf(templateOf(words)), ...command.prefixed, ...command.outer]);
}

function coverageOf(command: Command, words: readonly Word[]): Coverage {
  const { hijack } = command.access;
  const plain = [templateOf(words)];
  const prefixed = hijack === undefined ? plain : [templateOf([hijack, ...words])];
  const allowsAll = (entry: TableEntry): boolean =>
    (coversAny(entry, prefixed) || namesBoth(entry, command)) &&
    staysInDirectory(entry, command, words) &&
    (hijack === undefined || applies(entry, command));
  return (entry) => {
    // `@contained` hides no earlier rule that the unknown words may match.
    if (entry.rule.pattern === CONTAINED) return "none";
    if (isCommandClass(entry.rule.pattern)) return applies(entry, command) ? "all" : "none";
    if (entry.rule.action === "allow") return allowsAll(entry) ? "all" : "none";
    if (!overlapsAny(entry, plain)) return "none";
    return coversAny(entry, plain) ? "all" : "some";
  };
}
