/**
 * Finds the asks and denies that name a command's options in another spelling. They can only make a verdict
 * stricter.
 */

import type { CommandAccess, Word } from "../access.ts";
import { CONTAINED } from "../rules/classes.ts";
import { compile, startOf, templatesOf } from "../rules/pattern.ts";
import { type Search, searchByStart } from "../rules/search.ts";
import { coversAny, matchesAny, type Table, type TableEntry } from "../rules/table.ts";
import type { Rule } from "../verdict.ts";
import { type Arguments, argumentsOf, isOption } from "./command-arguments.ts";
import { applies, type Command, candidatesIn, countsOnAbsolute, matchesAlias } from "./command-match.ts";
import { namedOptions, type OptionMatch, optionMatcher } from "./command-options.ts";
import { patternWords, templateOf, unquoted } from "./words.ts";

export interface Respelt {
  readonly rule: Rule;
  /** False if the rule matches only for some values of the unknown words. */
  readonly certain: boolean;
  /** The command or alias that it matched. */
  readonly words: readonly Word[];
}

interface OptionRule {
  readonly entry: TableEntry;
  readonly tokens: readonly string[];
}

const indexes = new WeakMap<Table, Search<OptionRule>>();

/** Indexes the asks and denies that name an option by the words before that option. */
function optionRules(table: Table, home: string): Search<OptionRule> {
  const known = indexes.get(table);
  if (known) return known;
  const items = table.entries.flatMap((entry) => {
    const tokens = entry.rule.action === "allow" ? [] : patternWords(entry.rule.pattern, home);
    const first = tokens.findIndex(isOption);
    if (first < 1 || tokens[first] === "--") return [];
    return [{ item: { entry, tokens }, pattern: compile(tokens.slice(0, first).join(" ")) }];
  });
  const search = searchByStart(items);
  indexes.set(table, search);
  return search;
}

/** The command's words, its aliases and its absolute form, in the order of `CommandAccess.parsed`. */
function spellingsOf({ words, aliases = [], absolute }: CommandAccess): (readonly Word[])[] {
  return [words, ...aliases, ...(absolute ? [absolute] : [])];
}

/** The matching rules to which no later rule is an exception, latest first for each spelling. */
export function respeltRules(table: Table, command: Command): Respelt[] {
  const { access, home } = command;
  const search = optionRules(table, home);
  return spellingsOf(access).flatMap((words, index) => {
    if (search([startOf(templateOf(words.slice(0, 1)))]).length === 0) return [];
    const args = argumentsOf(access.parsed?.[index] ?? { options: [], rest: words });
    const matchOptions = optionMatcher(args);
    const found = search([startOf(templateOf(args.operands))])
      .filter(({ entry }) => words !== access.absolute || countsOnAbsolute(entry))
      .flatMap((rule) => {
        const match = matchOptions(rule.tokens);
        return match ? [{ ...rule, ...match }] : [];
      })
      .sort((a, b) => b.entry.rank - a.entry.rank);
    return found.length === 0 ? [] : withoutExcepted(found, table, command, { words, args });
  });
}

function withoutExcepted(
  found: readonly (OptionRule & OptionMatch)[],
  table: Table,
  command: Command,
  { words, args }: { words: readonly Word[]; args: Arguments },
): Respelt[] {
  const isAlias = words !== command.access.words;
  const texts = [...command.own, ...spellingsOf(command.access).map(unquoted)];
  const applying = [
    ...candidatesIn(table, command).filter((entry) => applies(entry, command)),
    ...(isAlias
      ? table.candidates([unquoted(words)]).filter((entry) => matchesAlias(entry, command, words))
      : []),
    // A later ask is an exception to a deny in every spelling.
    ...found.filter(({ certain, entry }) => certain && entry.rule.action === "ask").map(({ entry }) => entry),
  ];
  const holds = (match: OptionRule & OptionMatch): boolean =>
    // A rule that matches the command's text has already been evaluated in the ordinary way.
    !matchesAny(match.entry, texts) &&
    !applying.some((later) => later.rank > match.entry.rank && isException(later, match, args, command.home));
  // Only the latest rule of each kind can decide, so the others are not examined.
  return (["deny", "ask"] as const).flatMap((action) =>
    [true, false].flatMap((certain) => {
      const match = found.find(
        (one) => one.entry.rule.action === action && one.certain === certain && holds(one),
      );
      return match ? [{ rule: match.entry.rule, certain, words }] : [];
    }),
  );
}

/**
 * A later rule is an exception if it names the same options, or if it would also override the earlier rule in
 * that rule's own spelling. So `rm -fr build` and `rm *` are exceptions to `rm -rf *`, and `rm -f *` is not.
 */
function isException(
  later: TableEntry,
  { entry, tokens, named }: OptionRule & OptionMatch,
  args: Arguments,
  home: string,
): boolean {
  const { pattern } = later.rule;
  if (!pattern.includes("*")) return pattern !== CONTAINED;
  if (
    entry.patterns
      .slice(-1)
      .flatMap(templatesOf)
      .every((template) => coversAny(later, [template]))
  )
    return true;
  const laterTokens = patternWords(pattern, home);
  const mayComeLast = tokens[tokens.findIndex(isOption) - 1] === "*";
  if (mayComeLast && !laterTokens.some(isOption)) return true;
  const alsoNamed = namedOptions(laterTokens, args);
  return named.every((option) => alsoNamed.includes(option));
}
