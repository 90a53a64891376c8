/** Orders the rules of two files, so that restating an earlier pattern does not cost a later file its deny. */

import type { Rule } from "../verdict.ts";
import { isRelative, patternKey } from "./base-directory.ts";
import { isCatchAll, type Template, templatesOf } from "./pattern.ts";
import { rowOf } from "./surface.ts";
import {
  coversAll,
  createTable,
  overlapsAny,
  type PathContext,
  READ_ONLY,
  type TableEntry,
} from "./table.ts";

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
): Rule[] {
  const positions = new Map(rules.map((rule, position) => [rule, position]));
  const ownIndexes = new Map(own.map((rule, index) => [rule, index]));
  const positionOf = (rule: Rule): number => positions.get(rule) ?? 0;
  const indexOf = (rule: Rule): number => ownIndexes.get(rule) ?? -1;
  const byPosition = (a: Rule, b: Rule): number => positionOf(a) - positionOf(b);
  const { near, overlap, covers } = comparer(rules, context);
  const overriding = (rule: Rule): Rule[] =>
    near(rule).filter(
      (other) => other.action !== rule.action && byPosition(other, rule) > 0 && overlap(rule, other),
    );
  const catchAllIndex = own.findIndex(({ pattern }) => isCatchAll(pattern));

  let end = rules.length;
  for (const rule of restated) {
    const looser = overriding(rule).filter((other) => other.action !== "deny");
    const exceptions = looser.filter((other) => indexOf(other) > indexOf(rule));
    const passed = looser.filter(
      (other) => indexOf(other) < indexOf(rule) && !exceptions.some((exception) => covers(exception, other)),
    );
    const passesEarlierFiles = rule.action === "deny" && catchAllIndex >= 0 && catchAllIndex < indexOf(rule);
    if (!passed.some((other) => passesEarlierFiles || ownIndexes.has(other))) continue;
    const staying = new Set(passed);
    const moving = new Set([rule]);
    for (const moved of moving) {
      for (const other of overriding(moved)) if (!staying.has(other)) moving.add(other);
    }
    for (const moved of [...moving].sort(byPosition)) positions.set(moved, end++);
  }
  return rules.toSorted(byPosition);
}

interface Comparer {
  /** The rules that are worth comparing with this one. */
  near(rule: Rule): Rule[];
  /** Whether both may match one call. */
  overlap(a: Rule, b: Rule): boolean;
  /** Whether the first matches all that the second does. */
  covers(a: Rule, b: Rule): boolean;
}

function comparer(rules: readonly Rule[], context: PathContext): Comparer {
  const { mode, kind } = rowOf(rules[0]?.surface ?? "");
  // Relative patterns are made absolute, so that they can be compared with absolute ones.
  const comparable = (rule: Rule): Rule =>
    mode === "path" && isRelative(rule.pattern) ? { ...rule, pattern: `{cwd}/${rule.pattern}` } : rule;
  const table = createTable(rules.map(comparable), mode, context);
  const entries = new Map(table.entries.map((entry) => [rules[entry.rank], entry]));
  const values = new Map(
    [...entries].map(([rule, { patterns }]) => [rule, patterns.slice(-1).flatMap(templatesOf)]),
  );
  const compare = (a: Rule, b: Rule, test: (entry: TableEntry, values: Template[]) => boolean): boolean => {
    const entry = entries.get(a);
    return entry !== undefined && test(entry, values.get(b) ?? []);
  };
  // A call has several MCP targets, and any command may be read-only, so their text does not tell these apart.
  const matchesOtherwise = ({ pattern }: Rule): boolean => kind === "mcp" || pattern === READ_ONLY;
  const rulesOf = (some: readonly TableEntry[]): Rule[] => some.flatMap(({ rank }) => rules[rank] ?? []);
  return {
    near(rule) {
      const heads = entries.get(rule)?.patterns.map(({ head }) => head) ?? [];
      return rulesOf(matchesOtherwise(rule) ? table.entries : table.candidatesStarting(heads));
    },
    overlap: (a, b) => matchesOtherwise(a) || matchesOtherwise(b) || compare(a, b, overlapsAny),
    covers: (a, b) => b.pattern !== READ_ONLY && compare(a, b, coversAll),
  };
}
