/** Orders the rules of two files, so that restating an earlier pattern does not cost a later file its deny. */

import type { Rule } from "../verdict.ts";
import { isRelative, patternKey } from "./base-directory.ts";
import { isCommandClass } from "./classes.ts";
import { isCatchAll, startOf, type Template, templatesOf } from "./pattern.ts";
import { rowOf } from "./surface.ts";
import { coversAll, createTable, overlapsAny, type PathContext, type Table } from "./table.ts";

/** Rules by their `patternKey`, in order. */
export type RuleMap = ReadonlyMap<string, Rule>;

/**
 * A restated pattern keeps its earlier position, unless a rule would then override it against its file's wishes.
 * A new catch-all hides every earlier position, so the rules after it stand in their file's own order.
 */
export function mergeMaps(earlier: RuleMap, later: RuleMap, context: PathContext): RuleMap {
  const merged = new Map(earlier);
  let isAfterNewCatchAll = false;
  for (const [key, rule] of later) {
    if (isAfterNewCatchAll) merged.delete(key);
    merged.set(key, rule);
    isAfterNewCatchAll ||= isCatchAll(key) && !earlier.has(key);
  }
  const restated = [...later]
    .filter(([key, rule]) => earlier.has(key) && rule.action !== "allow" && !isCatchAll(key))
    .map(([, rule]) => rule);
  if (isAfterNewCatchAll || restated.length === 0) return merged;
  const ordered = withRestatedInForce([...merged.values()], [...later.values()], restated, context);
  return new Map(ordered.map((rule) => [patternKey(rule), rule]));
}

/**
 * Moves a restated ask or deny to the end if a looser rule that its file states before it would override it. A deny
 * after its file's catch-all is also moved past the looser rules of earlier files. The other rules that overrode it
 * move with it, and so do those that overrode them. So its file's exceptions still apply, and no deny is lifted.
 */
function withRestatedInForce(
  rules: readonly Rule[],
  own: readonly Rule[],
  restated: readonly Rule[],
  context: PathContext,
): readonly Rule[] {
  const ownIndexes = new Map(own.map((rule, index) => [rule, index]));
  const indexOf = (rule: Rule): number => ownIndexes.get(rule) ?? -1;
  const rivals = rivalsIn(rules, indexOf);
  if (rivals.length === 0) return rules;
  const { near, overlap, covers } = comparer(rivals, context);
  const catchAllIndex = own.findIndex(({ pattern }) => isCatchAll(pattern));
  const positions = new Map(rules.map((rule, position) => [rule, position]));
  const isAfter = (a: Rule, b: Rule): boolean => (positions.get(a) ?? 0) > (positions.get(b) ?? 0);
  const overrides = (a: Rule, b: Rule): boolean => a.action !== b.action && isAfter(a, b) && overlap(a, b);
  const loosens = (a: Rule, b: Rule): boolean => a.action !== "deny" && overrides(a, b);

  const ordered = new Set(rules);
  let end = rules.length;
  for (const rule of restated) {
    const index = indexOf(rule);
    const looser = near(rule).filter((other) => indexOf(other) < index && loosens(other, rule));
    const passesEarlierFiles = rule.action === "deny" && catchAllIndex >= 0 && catchAllIndex < index;
    const mustPass = (other: Rule): boolean => passesEarlierFiles || ownIndexes.has(other);
    if (!looser.some(mustPass)) continue;
    const exceptions = own.slice(index + 1).filter((other) => loosens(other, rule));
    const passed = new Set(looser.filter((other) => !exceptions.some((one) => covers(one, other))));
    const moving = [rule];
    for (const other of ordered) {
      if (!passed.has(other) && moving.some((moved) => overrides(other, moved))) moving.push(other);
    }
    for (const moved of moving) {
      ordered.delete(moved);
      ordered.add(moved);
      positions.set(moved, end++);
    }
  }
  return [...ordered];
}

/** The asks and allows that follow an ask or a deny of the later file, although that file does not put them there. */
function rivalsIn(rules: readonly Rule[], indexOf: (rule: Rule) => number): Rule[] {
  let latest = -1;
  return rules.filter((rule) => {
    if (rule.action !== "allow" && !isCatchAll(rule.pattern)) latest = Math.max(latest, indexOf(rule));
    return rule.action !== "deny" && indexOf(rule) < latest;
  });
}

interface Comparer {
  /** The rivals that are worth comparing with this rule. */
  near(rule: Rule): readonly Rule[];
  /** Whether both may match one call. */
  overlap(a: Rule, b: Rule): boolean;
  /** Whether the first matches all that the second does. */
  covers(a: Rule, b: Rule): boolean;
}

function comparer(rivals: readonly Rule[], context: PathContext): Comparer {
  const { mode, kind } = rowOf(rivals[0]?.surface ?? "");
  // Relative patterns are made absolute, so that they can be compared with absolute ones.
  const comparable = (rule: Rule): Rule =>
    mode === "path" && isRelative(rule.pattern) ? { ...rule, pattern: `{cwd}/${rule.pattern}` } : rule;
  const tableOf = (rules: readonly Rule[]): Table => createTable(rules.map(comparable), mode, context);
  const known = new Map<Rule, { entries: Table["entries"]; values: Template[] }>();
  const compiled = (rule: Rule): { entries: Table["entries"]; values: Template[] } => {
    let found = known.get(rule);
    if (!found) {
      const { entries } = tableOf([rule]);
      found = { entries, values: entries[0]?.patterns.slice(-1).flatMap(templatesOf) ?? [] };
      known.set(rule, found);
    }
    return found;
  };
  // A call has several MCP targets, and any command may be in a class, so their text does not tell these apart.
  const matchesOtherwise = ({ pattern }: Rule): boolean => kind === "mcp" || isCommandClass(pattern);
  const table = tableOf(rivals);
  return {
    near(rule) {
      const heads = compiled(rule).values.map(startOf);
      if (matchesOtherwise(rule) || heads.includes("")) return rivals;
      return table.candidatesStarting(heads).flatMap(({ rank }) => rivals[rank] ?? []);
    },
    overlap: (a, b) =>
      matchesOtherwise(a) ||
      matchesOtherwise(b) ||
      compiled(a).entries.some((entry) => overlapsAny(entry, compiled(b).values)),
    covers: (a, b) =>
      !isCommandClass(b.pattern) && compiled(a).entries.some((entry) => coversAll(entry, compiled(b).values)),
  };
}
