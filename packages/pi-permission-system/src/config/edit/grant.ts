import { expandHome } from "@pi-permissions/path-canon";
import {
  type Action,
  createPolicy,
  type Grant,
  lookup,
  overlappingRules,
  type Permission,
  type Rule,
} from "@pi-permissions/policy-core";
import type { Slot } from "../slot.ts";
import { layerOf, parseSource, type Source } from "../source.ts";
import { setValue } from "./json.ts";

/** Where a grant is saved, and what else is known. */
export interface Setting {
  readonly slot: Slot;
  /** Every other policy file, those of agents that are not running too. */
  readonly others: readonly Source[];
  readonly home: string;
}

/**
 * Adds an allow that takes effect and lifts no deny.
 *
 * The last match wins, so a plain allow has to follow every ask that it meets and precede every deny. Across
 * scopes no such place may exist: a project's rules follow the global ones, and a restated pattern keeps its
 * old position. So a plain allow is written where it meets nothing but a default, and otherwise the form
 * that yields to every deny wherever it stands.
 */
export function addGrant(text: string, grant: Grant, setting: Setting): string {
  const { surface, pattern } = grant;
  const { slot } = setting;
  const path = ["permission", surface, pattern];
  const before = parseSource(slot, text);
  const written = own(before.config.permission, surface);
  const existing = typeof written === "string" ? own({ "*": written }, pattern) : own(written, pattern);
  if (actionOf(existing) === "deny") throw new Error(`it denies ${surface} ${JSON.stringify(pattern)}`);
  if (actionOf(existing) === "allow" && takesEffect(grant, before, setting)) return text;

  const mapped = typeof written === "string" ? asMap(text, surface, written, before, setting) : text;
  const plain = setValue(mapped, path, "allow");
  const works = takesEffect(grant, parseSource(slot, plain), setting);
  if (works && isSafe(grant, before, setting)) return plain;
  const yielding = setValue(mapped, path, { action: "allow", unlessDenied: true });
  if (takesEffect(grant, parseSource(slot, yielding), setting)) return yielding;
  // An ask for the same pattern was the exception to a deny. An allow in its place hides no more than it did.
  if (works && existing !== undefined) return plain;
  throw new Error(`${surface} ${JSON.stringify(pattern)} is denied`);
}

type Rules = Permission[string];
type Ruling = Exclude<Rules, string>[string];

function own<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

function actionOf(ruling: Ruling | undefined): Action | undefined {
  return typeof ruling === "object" ? ruling.action : ruling;
}

function entriesOf(rules: Rules): [string, Ruling][] {
  return typeof rules === "string" ? [["*", rules]] : Object.entries(rules);
}

/** What a file says under a surface's own key, its family's and its directions'. */
function rulesOn({ config }: Source, surface: string): Rules[] {
  const family = (name: string): string => name.replace(/^(path|external_directory)_(read|write)$/, "$1");
  return Object.entries(config.permission ?? {})
    .filter(([key]) => key === surface || key === family(surface) || family(key) === surface)
    .map(([, rules]) => rules);
}

const SEVERITY: readonly unknown[] = ["allow", "ask", "deny"];

function isLooser(a: Ruling | undefined, b: Ruling | undefined): boolean {
  return SEVERITY.indexOf(actionOf(a) ?? "ask") < SEVERITY.indexOf(actionOf(b) ?? "ask");
}

/** A bare action hides the maps of other scopes and a map merges with them, which must loosen nothing. */
function asMap(text: string, surface: string, action: Action, before: Source, setting: Setting): string {
  const maps = (sources: readonly Source[]): Rules[] =>
    sources.flatMap((source) => rulesOn(source, surface)).filter((rules) => typeof rules !== "string");
  const fallback = entriesOf(own(before.config.permission, "*") ?? {}).at(-1)?.[1];
  if (setting.slot.home === "global" && isLooser(action, fallback) && maps(setting.others).length > 0) {
    throw new Error(
      `turning "${surface}": "${action}" into a map would loosen another scope. Edit it yourself`,
    );
  }
  const hidden = maps(setting.others.filter(({ slot }) => slot.kind === "config" && slot.home === "global"));
  const looser = hidden
    .flatMap(entriesOf)
    .filter(([, ruling]) => typeof ruling === "string" && isLooser(ruling, action));
  const patterns = ["*", ...looser.map(([pattern]) => pattern)];
  return setValue(text, ["permission", surface], Object.fromEntries(patterns.map((key) => [key, action])));
}

function takesEffect({ surface, pattern }: Grant, edited: Source, { others, home }: Setting): boolean {
  const configs = [...others.filter(({ slot }) => slot.kind === "config"), edited];
  const layers = configs.map((source) => layerOf(source));
  // The pattern stands in for the values that it matches.
  return lookup(createPolicy(layers, { home }), surface, expandHome(pattern, home)).action === "allow";
}

function isSafe(grant: Grant, before: Source, { others, home }: Setting): boolean {
  const { surface, pattern } = grant;
  // In a grant, "?" stands for a literal wildcard. In a plain rule it would match any character.
  if (`${surface}${pattern}`.includes("?")) return false;
  // A new map would take the place of a bare action.
  const isNewToProject = before.slot.home === "project" && !own(before.config.permission, surface);
  const displaced = (isNewToProject ? [before, ...others] : others).flatMap((one) => rulesOn(one, surface));
  if (displaced.some((rules) => typeof rules === "string")) return false;

  const isReplaced = (rule: Rule): boolean =>
    rule.file === before.slot.file && rule.surface === surface && rule.pattern === pattern;
  // A targeted ask may follow the allow, or be restated as a deny by a scope that is not known here.
  const isObstacle = (rule: Rule): boolean =>
    rule.action === "deny" || (rule.action === "ask" && rule.pattern !== "*" && !isReplaced(rule));
  return ![before, ...others].some((source) =>
    overlappingRules(createPolicy([layerOf(source)], { home }), grant).some(isObstacle),
  );
}
