import {
  type Action,
  createPolicy,
  deniesLiftedBy,
  type Grant,
  lookup,
  type Permission,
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
  const { slot, others } = setting;
  const path = ["permission", surface, pattern];
  const before = parseSource(slot, text);
  const written = own(before.config.permission, surface);
  const existing = typeof written === "string" ? own({ "*": written }, pattern) : own(written, pattern);
  if (actionOf(existing) === "deny") throw new Error(`it denies ${surface} ${JSON.stringify(pattern)}`);

  const mapped = typeof written === "string" ? asMap(text, surface, written, before, setting) : text;
  const plain = setValue(mapped, path, "allow");
  const works = takesEffect(grant, parseSource(slot, plain), setting);
  // An ask for the same pattern already hides whatever the allow would.
  if (existing !== undefined && works) return typeof existing === "object" ? text : plain;
  if (works && isSafe(grant, before, others, setting.home)) return plain;
  const yielding = setValue(mapped, path, { action: "allow", unlessDenied: true });
  if (takesEffect(grant, parseSource(slot, yielding), setting)) return yielding;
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
  const policy = createPolicy(
    configs.map((source) => layerOf(source)),
    { home },
  );
  // The pattern stands in for the values that it matches.
  return (
    lookup(
      policy,
      surface,
      pattern.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => home),
    ).action === "allow"
  );
}

function isSafe(grant: Grant, before: Source, others: readonly Source[], home: string): boolean {
  // In a grant, "?" stands for a literal wildcard. In a plain rule it would match any character.
  if (`${grant.surface}${grant.pattern}`.includes("?")) return false;
  const isNewToProject = before.slot.home === "project" && !own(before.config.permission, grant.surface);
  const displaced = isNewToProject ? [before, ...others] : others;
  if (displaced.some((source) => rulesOn(source, grant.surface).some((rules) => typeof rules === "string"))) {
    return false;
  }
  return [before, ...others].every((source) => {
    const layer = { ...layerOf(source), permission: obstacles(source) };
    return deniesLiftedBy(createPolicy([layer], { home }), grant).length === 0;
  });
}

/** A file's denies, and as denies its targeted asks, which may follow the allow or be restated as denies. */
function obstacles({ config }: Source): Permission {
  const blocks = ([pattern, ruling]: [string, Ruling]): boolean =>
    actionOf(ruling) === "deny" || (ruling === "ask" && pattern !== "*");
  return Object.fromEntries(
    Object.entries(config.permission ?? {}).map(([surface, rules]) => [
      surface,
      Object.fromEntries(
        entriesOf(rules)
          .filter(blocks)
          .map(([pattern]) => [pattern, "deny" as const]),
      ),
    ]),
  );
}
