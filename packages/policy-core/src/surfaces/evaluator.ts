/** What all surfaces share: turning the rule that matched into a finding. */
import { appliesTo, isTargeted, type RuleSet } from "../rules/rule-set.ts";
import { builtin, DEFAULT_RULE, type MatchMode, rowOf } from "../rules/surface.ts";
import { createTable, lastMatch, type Table } from "../rules/table.ts";
import type { Action, Clearance, Finding, Grant, Rule } from "../verdict.ts";

/** One rule set together with the session's grants. It lasts for one decision. */
export interface Evaluator {
  readonly ruleSet: RuleSet;
  /** The grants on a surface: those of the session and those saved in a policy file. */
  grants(surface: string, mode?: MatchMode): Table;
}

export const SEVERITY: Readonly<Record<Action, number>> = { allow: 0, ask: 1, deny: 2 };

export function createEvaluator(ruleSet: RuleSet, grants: readonly Grant[]): Evaluator {
  let tables: Map<string, Table> | undefined;
  return {
    ruleSet,
    grants(surface, mode = rowOf(surface).mode) {
      tables ??= new Map();
      const key = `${mode} ${surface}`;
      const table = tables.get(key) ?? createTable(grantsOn(surface, ruleSet, grants), mode, ruleSet.context);
      tables.set(key, table);
      return table;
    },
  };
}

function grantsOn(surface: string, ruleSet: RuleSet, grants: readonly Grant[]): Rule[] {
  const session = grants.map((grant) => builtin(grant.surface, grant.pattern, "allow", "session"));
  // An unordered allow clears fewer asks than any other grant, so it must not hide one.
  return [...ruleSet.savedGrants, ...session]
    .filter((rule) => appliesTo(rule.surface, surface))
    .sort((a, b) => Number(b.unordered === true) - Number(a.unordered === true));
}

/** The rule that decides a text on one surface. */
export function ruleFor({ ruleSet }: Evaluator, surface: string, value: string): Rule {
  return lastMatch(ruleSet.table(surface, "text"), [value])?.rule ?? rowOf(surface).fallback ?? DEFAULT_RULE;
}

export interface RuleMatch extends Omit<Finding, "action" | "clearedBy"> {
  /** Defaults to what the surface's row says. */
  readonly clearedBy?: Clearance;
  /** Finds a grant for the access, if the rule asks. By default, grants are matched against `value`. */
  readonly granted?: () => Rule | undefined;
}

/** Makes the finding. A faulty file first turns an allow into an ask, and then a grant may clear an ask. */
export function conclude(evaluator: Evaluator, match: RuleMatch): Finding {
  const { access, surface, value, granted } = match;
  const needsHuman = evaluator.ruleSet.faulty && match.rule.action !== "deny";
  const rule = needsHuman ? failedClosed(match.rule) : match.rule;
  const clearedBy = needsHuman ? "human" : (match.clearedBy ?? rowOf(surface).clearedBy);
  const finding = { action: rule.action, surface, value, access, rule, clearedBy };
  if (rule.action === "ask") {
    const grant = granted ? granted() : lastMatch(evaluator.grants(surface, "text"), [value])?.rule;
    if (grant && clears(grant, rule)) return { ...finding, action: "allow", rule: grant };
  }
  // The fault may hide a rule that allows this, so it is part of the cause even where a rule asks anyway.
  const note =
    match.note ?? (needsHuman && rule.origin !== "fail-closed" ? "a config file has a fault" : undefined);
  return note === undefined ? finding : { ...finding, note };
}

/** An unordered allow clears only the ask of a catch-all, because ask beats allow. */
export function clears(grant: Rule, ask: Rule): boolean {
  return !grant.unordered || !(ask.unordered || isTargeted(ask));
}

export function failedClosed(rule: Rule): Rule {
  return rule.action === "allow" ? { ...rule, action: "ask", origin: "fail-closed" } : rule;
}

/** The stricter of the two, or `a` if they are equally strict. */
export function stricter<T extends { readonly action: Action }>(a: T, b: T): T {
  return SEVERITY[b.action] > SEVERITY[a.action] ? b : a;
}
