/** Values that are only known at run time. They have a finding only if some value would ask or be denied. */

import type { Access, CautionAccess, UnresolvedAccess } from "../access.ts";
import { CONTAINED } from "../rules/classes.ts";
import { isTargeted } from "../rules/rule-set.ts";
import { builtin, DEFAULT_RULE, directed, PATH_KINDS, rowOf } from "../rules/surface.ts";
import { matchesAny, type TableEntry } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import { conclude, type Evaluator, ruleFor, stricter } from "./evaluator.ts";

/** Says how many of a set of values an entry matches. */
export type Coverage = (entry: TableEntry) => "all" | "some" | "none";

/** The rules that may decide a set of values, latest first. The final one decides all remaining values. */
export function possibleRules(entries: readonly TableEntry[], coverage: Coverage, otherwise: Rule): Rule[] {
  const rules: Rule[] = [];
  for (const entry of entries) {
    const covered = entry.catchAll ? "all" : coverage(entry);
    if (covered !== "none") rules.push(entry.rule);
    if (covered === "all") return rules;
  }
  return [...rules, otherwise];
}

export function mayMatchNote(rule: Rule): string {
  const which = isTargeted(rule) ? `the rule "${rule.pattern}"` : "the default";
  return `its value is only known at run time, and may match ${which} (${rule.action}) on ${rule.surface}`;
}

/** One finding for each source, since every one of them must be allowed. */
export function evaluateSources(
  evaluator: Evaluator,
  access: Access,
  sources: readonly string[],
  note: string,
): Finding[] {
  const distinct = new Set(sources.length > 0 ? sources : [""]);
  return [...distinct].map((source) => evaluateSource(evaluator, access, source, note));
}

export function evaluateSource(evaluator: Evaluator, access: Access, value: string, note: string): Finding {
  const rule = ruleOnSource(evaluator, value, access.kind === "partial-path" && access.contained === true);
  return conclude(evaluator, { access, surface: "unresolved", value, rule, note });
}

/** `@contained` matches only an unknown path that a sandbox will check, and only if no ask or deny names it. */
function ruleOnSource({ ruleSet }: Evaluator, value: string, isContainedPath = false): Rule {
  const candidates = ruleSet.table("unresolved").candidates([value]);
  const byText = (entry: TableEntry): boolean =>
    entry.rule.pattern !== CONTAINED && matchesAny(entry, [value]);
  const names = (entry: TableEntry): boolean =>
    !entry.catchAll && entry.rule.action !== "allow" && byText(entry);
  const isContained = isContainedPath && !candidates.some(names);
  const last = candidates.find((entry) => byText(entry) || (isContained && entry.rule.pattern === CONTAINED));
  return last?.rule ?? rowOf("unresolved").fallback ?? DEFAULT_RULE;
}

const SURFACES_OF_CODE = [
  "bash",
  ...PATH_KINDS.flatMap((kind) => directed(kind, "both")),
  "path_load",
  "network",
];

/** Code that cannot be seen may do anything, so it has a finding unless every command, path and host is allowed. */
export function evaluateUnresolved(evaluator: Evaluator, access: UnresolvedAccess): Finding[] {
  const canBlock = (surface: string): boolean => blockingRule(evaluator, surface) !== undefined;
  const matters = evaluator.ruleSet.faulty || SURFACES_OF_CODE.some(canBlock);
  return matters ? [evaluateSource(evaluator, access, access.source, access.why)] : [];
}

/** A rule that asks or denies for some value on the surface, if there is one. */
export function blockingRule({ ruleSet }: Evaluator, surface: string): Rule | undefined {
  const first = ruleSet
    .table(surface)
    .entries.find((entry) => entry.catchAll || entry.rule.action !== "allow");
  const rule = first?.rule ?? rowOf(surface).fallback;
  return rule?.action === "allow" ? undefined : rule;
}

export function evaluateCaution(evaluator: Evaluator, access: CautionAccess): Finding[] {
  const { value, why: note } = access;
  const fixed = (rule: Rule, surface = rule.surface): Finding[] => [
    { action: rule.action, surface, value, access, rule, note, clearedBy: "human-once" },
  ];
  switch (access.caution) {
    case "refused":
      return fixed(builtin("unresolved", "<refused>", "deny"));
    case "protected":
      return fixed(builtin("path_write", "<protected>", "ask"));
    case "reaches-denied":
      return [askUnlessNamed(evaluator, access, "<reaches-denied>")];
    case "git-writable":
      return [askUnlessNamed(evaluator, access, "<git-writable>")];
    case "malformed":
      return [{ ...askUnlessNamed(evaluator, access, "<malformed-input>"), clearedBy: "human" }];
    case "syntax": {
      // If a rule denies the whole text as one command, failing to parse it must not soften that to an ask.
      const whole = ruleFor(evaluator, "bash", value);
      if (whole.action === "deny") return fixed(whole, "bash");
      // The text may hide anything, so a rule on `unresolved` can deny it, but no rule or grant can allow it.
      const ask = builtin("unresolved", "<unparseable-bash-command>", "ask");
      return fixed(stricter(ask, ruleOnSource(evaluator, value)), "unresolved");
    }
  }
}

/** A `*` rule on `unresolved` can make a caution stricter, but only a targeted rule can allow it. */
function askUnlessNamed(evaluator: Evaluator, access: CautionAccess, label: string): Finding {
  const { value, why: note } = access;
  const own = ruleOnSource(evaluator, value);
  const rule = isTargeted(own) ? own : stricter(builtin("unresolved", label, "ask"), own);
  return conclude(evaluator, { access, surface: "unresolved", value, rule, note });
}
