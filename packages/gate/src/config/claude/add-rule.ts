/**
 * Writes a translated rule into a config. Every rule is written as `unordered`, which has Claude Code's precedence
 * in any file and at any position, and never overrides a deny.
 */
import { join } from "node:path";
import { expandHome } from "@pi-permissions/path-canon";
import {
  createPolicy,
  type Finding,
  lookup,
  overlappingRules,
  type Policy,
  type Rule,
} from "@pi-permissions/policy-core";
import {
  actionOf,
  type GrantTarget,
  isLooser,
  isMergedMap,
  own,
  policyWith,
  rulesOn,
  secondKey,
  withMap,
} from "../edit/grant.ts";
import { setValue } from "../edit/json.ts";
import { type ParsedFile, parseText } from "../parse.ts";
import { PROJECT } from "./paths.ts";
import type { PlainRule } from "./translation.ts";

/** Returns the same text if the config already says as much. It throws if the rule has no place in the config. */
export function addRule(
  text: string,
  rule: PlainRule,
  target: GrantTarget,
): { text: string; added?: PlainRule } {
  const { surface, pattern, action } = rule;
  const before = parseText(target.location, text);
  const written = own(before.config.permission, surface);
  if (written === "allow" && action === "allow") return { text };
  const existing = own(typeof written === "string" ? { "*": written } : written, pattern);
  const isUnordered = typeof existing === "object" && "unordered" in existing;
  if (isUnordered && !isLooser(existing, action)) return { text };

  if (existing !== undefined && !isUnordered) {
    if (action === "allow" && (actionOf(existing) === "allow" || pattern !== "*")) return { text };
    if (pattern.includes("*")) return addRule(text, { ...rule, pattern: secondKey(pattern) }, target);
    const inForce = findingOn(policyWith(before, target), rule, target).action;
    if (!isLooser(existing, action) && !isLooser(inForce, action)) return { text };
    // The user's own rule stays, and an exact pattern has no second spelling, so this one has to be wider.
    return addRule(text, { ...rule, pattern: pattern + (surface === "bash" ? " *" : "*") }, target);
  }
  // A key with a wildcard applies to the surface too, and leaves the user's own key as it is.
  if (surface !== "network" && wouldMergeOtherwise(surface, before, target))
    return addRule(text, { ...rule, surface: `${surface.slice(0, -1)}?` }, target);
  const mapped = withMap(text, surface, before, target);
  return {
    text: setValue(mapped, ["permission", surface, pattern], { action, unordered: true }),
    added: rule,
  };
}

/** A bare action replaces the maps of other files, and an empty map replaces a bare action. A new rule would end that. */
function wouldMergeOtherwise(surface: string, before: ParsedFile, { others }: GrantTarget): boolean {
  const written = own(before.config.permission, surface);
  const elsewhere = others.flatMap((other) => rulesOn(other, surface));
  if (typeof written === "string") return elsewhere.some(isMergedMap);
  const isEmpty = written !== undefined && Object.keys(written).length === 0;
  return isEmpty && [...elsewhere, ...rulesOn(before, surface)].some((rules) => typeof rules === "string");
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
