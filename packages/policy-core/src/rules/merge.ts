import type { Permission, RuleValue } from "../config/schema.ts";
import type { Origin, Rule, Scope } from "../verdict.ts";
import { dependsOnDirectory, patternKey } from "./base-directory.ts";
import { mergeMaps, type RuleMap } from "./restated.ts";
import { groupBy } from "./search.ts";
import { directed, pathKindOf } from "./surface.ts";
import type { PathContext } from "./table.ts";

/** The rules of one file. */
export interface Layer {
  readonly scope: Scope;
  readonly permission: Permission;
  readonly file?: string | undefined;
  /** Where its relative path patterns start, and what `{cwd}` stands for. The default is the project. */
  readonly directory?: string | undefined;
  /** Orders the files of one scope: a higher rank merges later. Versions of one file share a rank. Defaults to 0. */
  readonly rank?: number | undefined;
  /** Finds the position of `[surface]` or `[surface, pattern]` in the file. */
  readonly locate?: ((path: readonly string[]) => { line: number; offset: number } | undefined) | undefined;
  /** Defaults to `trusted`. */
  readonly trust?: Trust | undefined;
  /** @deprecated Use `trust`. If both are given, the stricter applies. */
  readonly standing?: Trust | undefined;
}

/**
 * A `tighten-only` layer can only make verdicts stricter. So can a `faulty` one, which also makes every allow
 * ask a human. Either kind is merged with the trusted layers, except those of its own scope and rank.
 */
export type Trust = "trusted" | "tighten-only" | "faulty";

export function trustOf({ trust, standing }: Layer): Trust {
  if (trust === "faulty" || standing === "faulty") return "faulty";
  return trust === undefined || trust === "trusted" ? (standing ?? "trusted") : trust;
}

/** The rules under one surface key, by pattern and in order. `bare` means an action in place of a map. */
export interface Section {
  readonly bare: boolean;
  readonly rules: RuleMap;
}

/**
 * Rules by surface key, in order. `path` and `external_directory` appear under each of their directions.
 * There is a `path_load` only if a layer names it. In each layer, its rules follow those for reading.
 */
export type Sections = ReadonlyMap<string, readonly Rule[]>;

const SCOPES: readonly Origin[] = ["global", "project", "agent", "project-agent"];

/** The merging of one layer. Each map holds the sections by surface key. */
export interface MergeStep {
  readonly layer: Layer;
  readonly earlier: ReadonlyMap<string, Section>;
  readonly own: ReadonlyMap<string, Section>;
  readonly merged: ReadonlyMap<string, Section>;
}

/** Two maps merge, as `mergeMaps` says. If either is a bare action, the later wins. */
export function merge(
  layers: readonly Layer[],
  context: PathContext,
  onStep?: (step: MergeStep) => void,
): Sections {
  let merged = new Map<string, Section>();
  const namesLoading = layers.some(({ permission }) => Object.hasOwn(permission, "path_load"));
  for (const layer of layers.toSorted((a, b) => SCOPES.indexOf(a.scope) - SCOPES.indexOf(b.scope))) {
    const [earlier, own] = [merged, withDirections(sectionsOf(layer))];
    const reading = namesLoading && own.get("path_read");
    if (reading) own.set("path_load", followedBy(reading, own.get("path_load")));
    merged = new Map(earlier);
    for (const [surface, section] of own) {
      const before = earlier.get(surface);
      if (!before || before.bare || section.bare) merged.set(surface, section);
      else merged.set(surface, { bare: false, rules: mergeMaps(before.rules, section.rules, context) });
    }
    onStep?.({ layer, earlier, own, merged });
  }
  return new Map([...merged].map(([surface, { rules }]) => [surface, [...rules.values()]]));
}

/** The allows that say `unlessDenied` or `unordered`. They take no part in merging, so they displace no other rule. */
export function savedGrants(layer: Layer): Rule[] {
  return unmergedRules(layer).filter(({ action }) => action === "allow");
}

/** The asks and then the denies that say `unordered`, so that the last match is the strictest. */
export function unorderedRestrictions(layers: readonly Layer[]): Rule[] {
  const rules = layers.flatMap(unmergedRules);
  return ["ask", "deny"].flatMap((action) => rules.filter((rule) => rule.action === action));
}

/** Puts `rules` after all others. As within a layer, the rules that name `path_load` follow those for reading. */
export function withRulesLast(sections: Sections, rules: readonly Rule[]): Sections {
  const byKey = groupBy(
    rules.flatMap((rule) => keysOf(rule.surface).map((key) => ({ key, rule }))),
    ({ key }) => key,
  );
  const added = (key: string): Rule[] => byKey.get(key)?.map(({ rule }) => rule) ?? [];
  const extended = new Map(sections);
  for (const key of byKey.keys()) extended.set(key, [...(sections.get(key) ?? []), ...added(key)]);
  if (!extended.has("path_load")) return extended;
  const loading = sections.get("path_load") ?? sections.get("path_read") ?? [];
  const own = loading.filter(({ surface }) => surface === "path_load");
  return extended.set("path_load", [...loading, ...added("path_read"), ...own, ...added("path_load")]);
}

function keysOf(surface: string): string[] {
  const kind = pathKindOf(surface);
  return kind === surface ? directed(kind, "both") : [surface];
}

function unmergedRules(layer: Layer): Rule[] {
  return Object.entries(layer.permission).flatMap(([surface, rules]) =>
    Object.entries(typeof rules === "string" ? {} : rules).flatMap(([pattern, value]) =>
      isUnmerged(value) ? { ...ruleOf(layer, [surface, pattern], value), ...value } : [],
    ),
  );
}

function isUnmerged(
  value: RuleValue,
): value is Extract<RuleValue, { unlessDenied: true } | { unordered: true }> {
  return typeof value === "object" && ("unlessDenied" in value || "unordered" in value);
}

function sectionsOf(layer: Layer): Map<string, Section> {
  const sections = new Map<string, Section>();
  for (const [surface, value] of inFileOrder(layer, [], layer.permission)) {
    if (typeof value === "string") {
      sections.set(surface, { bare: true, rules: new Map([["*", ruleOf(layer, [surface], value)]]) });
      continue;
    }
    const entries = inFileOrder(layer, [surface], value);
    const rules = entries
      .filter(([, value]) => !isUnmerged(value))
      .map(([pattern, value]) => ruleOf(layer, [surface, pattern], value))
      .map((rule) => [patternKey(rule), rule] as const);
    if (rules.length > 0 || entries.length === 0)
      sections.set(surface, { bare: false, rules: new Map(rules) });
  }
  return sections;
}

/** JavaScript lists an object's integer keys first, so this restores the order that they had in the file. */
function inFileOrder<T>({ locate }: Layer, path: string[], object: Record<string, T>): [string, T][] {
  const entries = Object.entries(object);
  if (!locate || !/^\d+$/.test(entries[0]?.[0] ?? "")) return entries;
  const offset = (key: string): number => locate([...path, key])?.offset ?? 0;
  return entries.sort(([a], [b]) => offset(a) - offset(b));
}

function ruleOf(layer: Layer, path: readonly [string, string?], value: RuleValue): Rule {
  const [surface, pattern = "*"] = path;
  const reason = typeof value === "object" && "reason" in value ? value.reason : undefined;
  const line = layer.locate?.(path as readonly string[])?.line;
  return {
    surface,
    pattern,
    action: typeof value === "string" ? value : value.action,
    origin: layer.scope,
    ...(layer.directory !== undefined &&
      dependsOnDirectory(surface, pattern) && { directory: layer.directory }),
    ...(reason !== undefined && { reason }),
    ...(layer.file !== undefined && { file: layer.file }),
    ...(line !== undefined && { line }),
  };
}

function withDirections(sections: ReadonlyMap<string, Section>): Map<string, Section> {
  const expanded = new Map<string, Section>();
  for (const [surface, section] of sections) {
    const kind = pathKindOf(surface);
    if (kind === surface) {
      for (const name of directed(kind, "both")) expanded.set(name, followedBy(section, sections.get(name)));
    } else if (!expanded.has(surface)) {
      expanded.set(surface, section);
    }
  }
  return expanded;
}

function followedBy(shared: Section, own: Section | undefined): Section {
  if (!own) return shared;
  const kept = [...shared.rules].filter(([pattern]) => !own.rules.has(pattern));
  return { bare: false, rules: new Map([...kept, ...own.rules]) };
}
