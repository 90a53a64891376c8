/** The rules of one surface, compiled and indexed. */
import { expandHome, type Flavour } from "@pi-permissions/path-canon";
import { holdsDotDot } from "../path-name.ts";
import type { Rule } from "../verdict.ts";
import { compile, covers, isCatchAll, matches, overlaps, type Pattern, type Template } from "./pattern.ts";

export const READ_ONLY = "@read-only";

export interface Entry {
  readonly rule: Rule;
  /** Its place in the table. The highest match wins. */
  readonly rank: number;
  readonly catchAll: boolean;
  /** The pattern as it was written and with the home directory filled in. */
  readonly patterns: readonly Pattern[];
  /** The same, where its directory is reached through a link: as the real directory. */
  readonly linked?: Pattern | undefined;
}

export interface Table {
  readonly entries: readonly Entry[];
  /** The entries that may match any of these values, highest rank first. */
  candidates(values: readonly string[]): readonly Entry[];
}

/** What a pattern's text depends on. */
export interface Locale {
  readonly home: string;
  readonly flavour: Flavour;
  /** Real paths, by their spelling in a rule. */
  readonly links: ReadonlyMap<string, string>;
}

export type Reading = "text" | "path";

/** Up to this many rules, trying each is quicker than an index. */
const FEW = 24;
const LONGEST_KEYED = 256;

export function createTable(rules: readonly Rule[], reading: Reading, locale: Locale): Table {
  const entries = rules
    .map((rule, rank) => ({
      rule,
      rank,
      catchAll: isCatchAll(rule.pattern),
      ...(reading === "path" ? pathPatterns(rule, locale) : textPatterns(rule, locale)),
    }))
    .reverse();
  return { entries, candidates: entries.length > FEW ? indexed(entries) : () => entries };
}

/** A grant for `rm -r *` has to be written `rm -r ?`, and must not cover `rm -r .` for that. */
function isGrant(rule: Rule): boolean {
  return rule.origin === "session" || rule.unlessDenied === true;
}

function textPatterns(rule: Rule, { home }: Locale): Pick<Entry, "patterns"> {
  const texts = new Set([rule.pattern, expandHome(rule.pattern, home)]);
  return { patterns: [...texts].map((text) => compile(text, isGrant(rule))) };
}

function pathPatterns(rule: Rule, locale: Locale): Pick<Entry, "patterns" | "linked"> {
  const { home, flavour, links } = locale;
  const spellings = [home, links.get(home) ?? home].map((directory) =>
    absolute(rule.pattern, directory, flavour),
  );
  const [written = ""] = spellings;
  // `./src/*` also means `src/*`. `./*` does not mean `*`, which would reach outside the project.
  if (/^\.[/\\][^*?/\\]/.test(written)) spellings.push(written.slice(2));
  const directory = rule.action === "allow" && holdsDotDot(written) ? undefined : fixedPart(written, flavour);
  const real = directory === undefined ? undefined : links.get(directory);
  const folded = (text: string): Pattern => compile(fold(text, flavour), isGrant(rule));
  return {
    patterns: [...new Set(spellings)].map(folded),
    linked: real === undefined ? undefined : folded(real + written.slice(directory?.length)),
  };
}

function absolute(pattern: string, home: string, flavour: Flavour): string {
  return flavour.native(expandHome(pattern, home));
}

/** The path that a rule names before its first wildcard, if that is absolute. */
export function namedPath(pattern: string, { home, flavour }: Locale): string | undefined {
  return fixedPart(absolute(pattern, home, flavour), flavour);
}

function fixedPart(pattern: string, flavour: Flavour): string | undefined {
  const wildcard = pattern.search(/[*?]/);
  const slashed = flavour.name === "windows" ? pattern.replaceAll("\\", "/") : pattern;
  const end = wildcard < 0 ? pattern.length : slashed.lastIndexOf("/", wildcard);
  return end > 0 && flavour.path.isAbsolute(pattern) ? pattern.slice(0, end) : undefined;
}

/** Whether a path pattern starts from the project. */
export function isRelative(pattern: string): boolean {
  return !/^(?:[/\\~$*]|\w:)/.test(pattern);
}

/** Paths are compared with forward slashes on every system. */
export function fold(path: string, flavour: Flavour): string {
  return flavour.name === "windows" ? flavour.fold(path).replaceAll("\\", "/") : path;
}

function spellings({ patterns, linked }: Entry): readonly Pattern[] {
  return linked ? [...patterns, linked] : patterns;
}

export function matchesAny(entry: Entry, values: readonly string[]): boolean {
  return spellings(entry).some((pattern) => values.some((value) => matches(pattern, value)));
}

export function overlapsAny(entry: Entry, templates: readonly Template[]): boolean {
  return spellings(entry).some((pattern) => templates.some((template) => overlaps(pattern, template)));
}

export function coversAny(entry: Entry, templates: readonly Template[]): boolean {
  return spellings(entry).some((pattern) => templates.some((template) => covers(pattern, template)));
}

export function lastMatch(table: Table, values: readonly string[]): Entry | undefined {
  return table.candidates(values).find((entry) => matchesAny(entry, values));
}

/**
 * Files each pattern under the rarest three characters that it needs. Unlike an index by first word, this
 * also spreads rules that share a program or a directory, or that start with a star.
 */
function indexed(entries: readonly Entry[]): Table["candidates"] {
  const needs = entries.flatMap((entry) =>
    spellings(entry).map((pattern) => ({ entry, keys: keysOf(pattern) })),
  );
  const uses = new Map<number, number>();
  for (const { keys } of needs) for (const key of keys) uses.set(key, (uses.get(key) ?? 0) + 1);
  const rarer = (a: number, b: number): number => ((uses.get(b) ?? 0) < (uses.get(a) ?? 0) ? b : a);
  const buckets = Map.groupBy(needs, ({ keys }) => (keys.length > 0 ? keys.reduce(rarer) : undefined));
  return (values) => {
    const hit = new Set([buckets.get(undefined)]);
    for (const value of values) {
      for (let at = 0; at + 3 <= value.length; at++) hit.add(buckets.get(keyAt(value, at)));
    }
    const found: Entry[] = [];
    for (const bucket of hit) for (const { entry } of bucket ?? []) found.push(entry);
    return found.sort((a, b) => b.rank - a.rank);
  };
}

function keysOf({ text, openEnded }: Pattern): number[] {
  if (text === READ_ONLY) return [];
  const runs = (openEnded ? text.slice(0, -2) : text).slice(0, LONGEST_KEYED).split(/[*?]/);
  return runs.flatMap((run) => Array.from({ length: run.length - 2 }, (_, at) => keyAt(run, at)));
}

function keyAt(text: string, at: number): number {
  return (text.charCodeAt(at) << 16) ^ (text.charCodeAt(at + 1) << 8) ^ text.charCodeAt(at + 2);
}
