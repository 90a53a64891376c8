/**
 * Writes translated rules into a config. Every rule is written as `unordered`, which has Claude Code's precedence
 * in any file and at any position, and never overrides a deny.
 */

import { join } from "node:path";
import { expandHome } from "@pi-permissions/path-canon";
import {
  createPolicy,
  type Finding,
  lookup,
  overlappingRules,
  type Permission,
  type Policy,
  type Rule,
} from "@pi-permissions/policy-core";
import { own } from "../../own.ts";
import { isMapping } from "../document.ts";
import {
  actionOf,
  type GrantTarget,
  isLooser,
  isMergedMap,
  isUnmerged,
  policyWith,
  type RuleValue,
  rulesOn,
  secondKey,
  withMap,
} from "../edit/grant.ts";
import { setValues } from "../edit/json.ts";
import { type ParsedFile, parseText } from "../parse.ts";
import { PROJECT } from "./paths.ts";
import type { PlainRule } from "./translation.ts";

export interface Added {
  readonly text: string;
  /** The rules as they were written. Those that the config already holds are not among them. */
  readonly rules: readonly PlainRule[];
  /** Why a rule has no place in the config. */
  readonly failures: ReadonlyMap<PlainRule, string>;
}

export function addRules(start: string, given: readonly PlainRule[], target: GrantTarget): Added {
  const before = parseText(target.location, start);
  const strictestFirst = ["deny", "ask", "allow"].flatMap((kind) =>
    given.filter(({ action }) => action === kind),
  );
  const placed = strictestFirst.flatMap((rule) => {
    const written = place(rule, before, target);
    return written ? { rule, written } : [];
  });
  let text = start;
  const rules: PlainRule[] = [];
  const failures = new Map<PlainRule, string>();
  for (const [surface, group] of Map.groupBy(placed, ({ written }) => written.surface)) {
    const byPattern = Map.groupBy(group, ({ written }) => written.pattern);
    const distinct = [...byPattern.values()].flatMap(([strictest]) => strictest?.written ?? []);
    const entries = distinct.map(({ pattern, action }) => [pattern, { action, unordered: true }] as const);
    try {
      text = setValues(withMap(text, surface, before, target), ["permission", surface], entries);
      rules.push(...distinct);
    } catch (error) {
      for (const { rule } of group) failures.set(rule, (error as Error).message);
    }
  }
  return { text, rules, failures };
}

/** The rule under keys that leave the user's own rules as they are. It is undefined if the config already says as much. */
function place(rule: PlainRule, before: ParsedFile, target: GrantTarget): PlainRule | undefined {
  const { surface, pattern, action } = rule;
  const written = own(before.config.permission, surface);
  if (action === "allow" && allowsAll(written)) return undefined;
  // A key with a wildcard applies to the surface too.
  if (surface !== "network" && wouldMergeOtherwise(surface, before, target))
    return place({ ...rule, surface: `${surface.slice(0, -1)}?` }, before, target);
  const existing = own(typeof written === "string" ? { "*": written } : written, pattern);
  if (existing === undefined) return rule;
  if (typeof existing === "object" && "unordered" in existing)
    return isLooser(existing, action) ? rule : undefined;
  const other = otherPattern(rule, existing, before, target);
  return other === undefined ? undefined : place({ ...rule, pattern: other }, before, target);
}

/** The pattern for a rule whose own is taken by `existing`, a rule of the user's. It is undefined if the rule is not needed. */
function otherPattern(
  rule: PlainRule,
  existing: RuleValue,
  before: ParsedFile,
  target: GrantTarget,
): string | undefined {
  const { surface, pattern, action } = rule;
  if (action === "allow" && (actionOf(existing) === "allow" || pattern !== "*")) return undefined;
  if (pattern.includes("*")) return secondKey(pattern);
  const { rule: deciding } = findingOn(policyWith(before, target), rule, target);
  // An imported allow would clear the ask of a catch-all.
  const holds = deciding.action === "deny" || (deciding.action === action && !/^\*+$/.test(deciding.pattern));
  if (holds && !isLooser(existing, action)) return undefined;
  // An exact pattern has no second spelling, so this one has to be wider.
  return pattern + (surface === "bash" ? " *" : "*");
}

/** Whether the rules are a bare allow, or the map that an earlier import made of one. */
function allowsAll(written: Permission[string] | undefined): boolean {
  if (typeof written !== "object") return written === "allow";
  const ordered = Object.entries(written).filter(([, value]) => !isUnmerged(value));
  return ordered.length === 1 && written["*"] === "allow";
}

/** A bare action replaces the maps of other files, and an empty map replaces a bare action. A new rule would end that. */
function wouldMergeOtherwise(surface: string, before: ParsedFile, { others }: GrantTarget): boolean {
  const written = own(before.config.permission, surface);
  const [here, elsewhere] = [rulesOn(before, surface), others.flatMap((other) => rulesOn(other, surface))];
  const isEmpty = (rules: unknown): boolean => isMapping(rules) && Object.keys(rules).length === 0;
  if (typeof written === "string") return elsewhere.some(isMergedMap) || here.some(isEmpty);
  return isEmpty(written) && [...here, ...elsewhere].some((rules) => typeof rules === "string");
}

/** The pattern is looked up as a sample of the values that it matches. */
function findingOn(policy: Policy, { surface, pattern }: PlainRule, { cwd, home }: Directories): Finding {
  const sample = pattern.startsWith(PROJECT) ? join(cwd, pattern.slice(PROJECT.length)) : pattern;
  return lookup(policy, surface, expandHome(sample, home));
}

type Directories = Pick<GrantTarget, "cwd" | "home">;

/** Says which of the user's own rules keeps an imported rule from having its effect, if one does. */
export function whyOverridden(policy: Policy, rule: PlainRule, directories: Directories): string | undefined {
  const named = ({ surface, pattern }: Rule): string => `${surface} ${JSON.stringify(pattern)}`;
  const { surface, pattern, action } = rule;
  if (action === "allow") {
    const { rule: deciding } = findingOn(policy, rule, directories);
    if (deciding.action === "allow" || deciding.unordered) return undefined;
    const subject = deciding.file === undefined ? "the default" : `your rule ${named(deciding)}`;
    return `${subject} still ${deciding.action === "ask" ? "asks" : "denies it"}`;
  }
  const grants = action === "ask" ? policy.rules.filter(({ unlessDenied }) => unlessDenied) : [];
  const alone = createPolicy(
    [{ scope: "global", permission: { [surface]: { [pattern]: action } } }],
    directories,
  );
  const grant = grants.find((one) => overlappingRules(alone, one).length > 0);
  return grant && `your saved approval ${named(grant)} may clear it`;
}
