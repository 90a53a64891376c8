import { expandHome } from "@pi-permissions/path-canon";
import {
  type Action,
  catchAll,
  createPolicy,
  type Grant,
  lookup,
  needsUnlessDenied,
  overlappingRules,
  type Permission,
  type Policy,
  type Rule,
} from "@pi-permissions/policy-core";
import { own } from "../../own.ts";
import type { ConfigLocation } from "../location.ts";
import { layerOf, type ParsedFile, parseText } from "../parse.ts";
import { removeValue, setValue } from "./json.ts";

/** The file in which a grant is saved, and the other files that affect its meaning. */
export interface GrantTarget {
  readonly location: ConfigLocation;
  /** Every other policy file, those of agents that are not running too. */
  readonly others: readonly ParsedFile[];
  readonly cwd: string;
  readonly home: string;
  /** Set for a project's local config. It merges after the team's, so a plain allow would lift a deny added there later. */
  readonly isLocal?: boolean;
}

/**
 * Adds an allow that takes effect and lifts no deny.
 *
 * The last match wins, so a plain allow has to follow every ask that it overlaps and precede every deny. Across
 * scopes there may be no such position: a project's rules follow the global ones, and a restated pattern keeps
 * its old position. So a plain allow is written only if it overlaps nothing but a default. Otherwise the allow is
 * written with `unlessDenied`, which lets every deny win wherever it is. So is every wildcard on `bash`, because
 * only that form leaves out destructive commands, and every grant on `irreversible`, because only that form leaves
 * out the losses that git finds.
 */
export function addGrant(text: string, grant: Grant, target: GrantTarget): string {
  const { surface, pattern } = grant;
  const { location } = target;
  if (surface === "irreversible" && pattern.includes("*"))
    throw new Error("a grant on irreversible must name one exact command, with no wildcard");
  const path = ["permission", surface, pattern];
  const before = parseText(location, text);
  const written = own(before.config.permission, surface);
  const existing = typeof written === "string" ? own({ "*": written }, pattern) : own(written, pattern);
  if (actionOf(existing) === "deny") throw new Error(`it denies ${surface} ${JSON.stringify(pattern)}`);
  if (isUnlessDenied(existing)) return text;

  const mapped = withMap(text, surface, before, target);
  const plain = setValue(mapped, path, "allow");
  const works = takesEffect(grant, parseText(location, plain), target);
  // In place of an ask for one exact value, an allow hides no more than the ask did.
  const isExact = existing !== undefined && !/[*?]/.test(pattern) && surface !== "irreversible";
  if (works && (isExact || (!target.isLocal && isSafe(grant, before, target)))) return plain;
  const key = typeof written === "string" && pattern === "*" ? secondKey(pattern) : freeKey(pattern, written);
  const conditional = setValue(mapped, ["permission", surface, key], { action: "allow", unlessDenied: true });
  if (takesEffect(grant, parseText(location, conditional), target)) return conditional;
  throw new Error(`${surface} ${JSON.stringify(pattern)} is denied`);
}

/** `**` matches what `*` does, so a rule that the file already has for the pattern can stay. */
export function secondKey(pattern: string): string {
  return pattern.replace("*", () => "**");
}

/** The first spelling of the pattern that holds no other rule than a grant. An exact pattern has only one. */
function freeKey(pattern: string, rules: Rules | undefined): string {
  const existing = typeof rules === "object" ? own(rules, pattern) : undefined;
  const isFree = existing === undefined || isUnlessDenied(existing) || !pattern.includes("*");
  return isFree ? pattern : freeKey(secondKey(pattern), rules);
}

/** Removes an allow. If a wider allow would then apply, the rule becomes an ask instead. */
export function dropGrant(text: string, grant: Grant, target: GrantTarget): string {
  const { surface, pattern } = grant;
  const written = own(parseText(target.location, text).config.permission, surface);
  const path = ["permission", surface, pattern];
  if (typeof written !== "object") {
    return written === "allow" && pattern === "*" ? setValue(text, path.slice(0, -1), "ask") : text;
  }
  const existing = own(written, pattern);
  // A map that holds only an `unlessDenied` allow takes no part in merging. An empty map would, so it is removed.
  if (isUnmerged(existing) && actionOf(existing) === "allow")
    return removeValue(text, Object.keys(written).length > 1 ? path : path.slice(0, -1));
  if (existing !== "allow") {
    const key = secondKey(pattern);
    return isUnlessDenied(own(written, key)) ? dropGrant(text, { surface, pattern: key }, target) : text;
  }
  const removed = removeValue(text, path);
  return takesEffect(grant, parseText(target.location, removed), target)
    ? setValue(text, path, "ask")
    : removed;
}

type Rules = Permission[string];
export type RuleValue = Exclude<Rules, string>[string];

export function actionOf(value: RuleValue | undefined): Action | undefined {
  return typeof value === "object" ? value.action : value;
}

function isUnlessDenied(value: RuleValue | undefined): boolean {
  return typeof value === "object" && "unlessDenied" in value;
}

/** Whether the rule takes no part in merging. */
export function isUnmerged(value: RuleValue | undefined): boolean {
  return isUnlessDenied(value) || (typeof value === "object" && "unordered" in value);
}

export function isMergedMap(rules: Rules): boolean {
  const values = typeof rules === "string" ? undefined : Object.values(rules);
  return values !== undefined && (values.length === 0 || !values.every(isUnmerged));
}

function entriesOf(rules: Rules): [string, RuleValue][] {
  return typeof rules === "string" ? [["*", rules]] : Object.entries(rules);
}

/** The file's rules under the surface's key and related keys, such as `path` for `path_read` and the reverse. */
export function rulesOn({ config }: ParsedFile, surface: string): Rules[] {
  const family = (name: string): string =>
    name.replace(/^(path|external_directory)_(read|write|load)$/, "$1");
  return Object.entries(config.permission ?? {})
    .filter(([key]) => key === surface || key === family(surface) || family(key) === surface)
    .map(([, rules]) => rules);
}

const SEVERITY: readonly unknown[] = ["allow", "ask", "deny"];

export function isLooser(a: RuleValue, b: RuleValue): boolean {
  return SEVERITY.indexOf(actionOf(a)) < SEVERITY.indexOf(actionOf(b));
}

/** Makes the surface a map that can take one more entry, and that says what it said before. */
export function withMap(text: string, surface: string, before: ParsedFile, target: GrantTarget): string {
  const written = own(before.config.permission, surface);
  if (typeof written === "string") return asMap(text, surface, written, before, target);
  // An empty map overrides a bare action of an earlier scope, but a map with only an `unlessDenied` allow does not.
  const isEmpty = written !== undefined && Object.keys(written).length === 0;
  if (!isEmpty || target.location.scope === "global" || !hasBareAction(target.others, surface)) return text;
  return setValue(text, ["permission", surface, "*"], catchAll(policyWith(before, target), surface).action);
}

function hasBareAction(files: readonly ParsedFile[], surface: string): boolean {
  return files.some((parsed) => rulesOn(parsed, surface).some((rules) => typeof rules === "string"));
}

/** Turns a bare action into a map. A map merges with those of other scopes, so this checks that no verdict changes. */
function asMap(
  text: string,
  surface: string,
  action: Action,
  before: ParsedFile,
  target: GrantTarget,
): string {
  const maps = (files: readonly ParsedFile[]): Rules[] =>
    files.flatMap((parsed) => rulesOn(parsed, surface)).filter(isMergedMap);
  const defaults = [before, ...target.others].flatMap((parsed) => rulesOn(parsed, "*")).flatMap(entriesOf);
  const isDefault = action === "ask" && !defaults.some(([, value]) => isLooser(action, value));
  // Merging would move the other map's own "*" to the front.
  const mergesAlike = (rules: Rules): boolean => isDefault && Object.keys(rules).indexOf("*") < 1;
  const { scope, rank = 0 } = target.location;
  const isEarlier = ({ location }: ParsedFile): boolean =>
    location.kind === "config" &&
    (location.scope === scope ? (location.rank ?? 0) < rank : scope === "project");
  const earlier = target.others.filter(isEarlier);
  const later = target.others.filter((other) => !isEarlier(other));
  // The new "*" takes the position of the first earlier "*", so the rules after that have to be overridden again.
  const hidden = maps(earlier);
  const first = hidden.findIndex((rules) => Object.keys(rules).includes("*"));
  const isUncovered = ([, value]: [string, RuleValue]): boolean =>
    actionOf(value) !== action && !isUnmerged(value);
  const uncovered = (first < 0 ? [] : hidden.slice(first)).flatMap(entriesOf).filter(isUncovered);
  // A pattern from a file above the project may name other paths when it is repeated here.
  const fromAbove = maps(earlier.filter(({ location }) => location.directory !== undefined)).flatMap(
    entriesOf,
  );
  const canRepeat = ([pattern]: [string, RuleValue]): boolean =>
    !fromAbove.some(([other]) => other === pattern) || surface === "bash" || /^[*~/]/.test(pattern);
  // A later "*" would move in front of the rules between, and a later rule would meet the earlier ones again.
  const hasCatchAll = new Set(maps(later).map((rules) => Object.keys(rules).includes("*")));
  const isReordered = hasCatchAll.size > (hidden.length > 0 ? 0 : 1);
  if (isReordered || !maps(later).every(mergesAlike) || !uncovered.every(canRepeat)) {
    throw new Error(
      `turning "${surface}": "${action}" into a map would change another scope's rules. Edit it yourself`,
    );
  }
  const patterns = ["*", ...uncovered.map(([pattern]) => pattern)];
  return setValue(text, ["permission", surface], Object.fromEntries(patterns.map((key) => [key, action])));
}

export function policyWith(parsed: ParsedFile, { others, cwd, home }: GrantTarget): Policy {
  const configs = [...others.filter(({ location }) => location.kind === "config"), parsed];
  return createPolicy(
    configs.map((config) => layerOf(config)),
    { cwd, home },
  );
}

/** Whether the edited file allows the grant. The pattern is looked up as a sample of the values that it matches. */
function takesEffect({ surface, pattern }: Grant, edited: ParsedFile, target: GrantTarget): boolean {
  return lookup(policyWith(edited, target), surface, expandHome(pattern, target.home)).action === "allow";
}

function isSafe(grant: Grant, before: ParsedFile, { others, cwd, home }: GrantTarget): boolean {
  const { surface, pattern } = grant;
  if (needsUnlessDenied(grant)) return false;
  // A new map would take the place of a bare action.
  const isNewToProject = before.location.scope === "project" && !own(before.config.permission, surface);
  if (hasBareAction(isNewToProject ? [before, ...others] : others, surface)) return false;

  const isReplaced = (rule: Rule): boolean =>
    rule.file === before.location.file && rule.surface === surface && rule.pattern === pattern;
  // A targeted ask may follow the allow, or be restated as a deny by a scope that is not known here.
  const isObstacle = (rule: Rule): boolean =>
    rule.action === "deny" || (rule.action === "ask" && rule.pattern !== "*" && !isReplaced(rule));
  return ![before, ...others].some((parsed) =>
    overlappingRules(createPolicy([layerOf(parsed)], { cwd, home }), grant).some(isObstacle),
  );
}
