/** The rules of one surface, compiled and indexed. */

import { expandHome, type Flavour } from "@pi-permissions/path-canon";
import { joinHost, splitHost } from "../host-name.ts";
import { hasDotDot } from "../path-name.ts";
import type { Rule } from "../verdict.ts";
import { isRelative, type SplitPattern, startingFrom, startsWithCwd } from "./base-directory.ts";
import { isCommandClass, isPlace } from "./classes.ts";
import { compile, covers, isCatchAll, matches, overlaps, type Pattern, type Template } from "./pattern.ts";
import { type Indexed, type Search, searchByContent, searchByStart } from "./search.ts";
import { type MatchMode, pathKindOf } from "./surface.ts";

export interface TableEntry {
  readonly rule: Rule;
  /** Its position in the table. The matching entry with the highest rank wins. */
  readonly rank: number;
  readonly catchAll: boolean;
  /** The pattern as it was written and with the home directory filled in. */
  readonly patterns: readonly Pattern[];
  /** The pattern with the real directory filled in, if its directory is reached through a link. */
  readonly linked?: Pattern | undefined;
}

export interface Table {
  readonly entries: readonly TableEntry[];
  /** The entries that may match any of these values, highest rank first. */
  candidates(values: readonly string[]): readonly TableEntry[];
  /** The same for values that start with any of these texts. */
  candidatesStarting(starts: readonly string[]): readonly TableEntry[];
}

/** What is needed to turn a path pattern as written into the patterns that are matched. */
export interface PathContext {
  readonly home: string;
  /** The project's directory. */
  readonly cwd?: string | undefined;
  readonly flavour: Flavour;
  /** Real paths, by their spelling in a rule. */
  readonly links: ReadonlyMap<string, string>;
}

/** Up to this many rules, trying each is quicker than an index. */
const MAX_UNINDEXED = 24;

export function createTable(rules: readonly Rule[], mode: MatchMode, context: PathContext): Table {
  const entries = rules
    .map((rule, rank) => ({
      rule,
      rank,
      catchAll: isCatchAll(rule.pattern),
      ...(mode === "path"
        ? pathPatterns(rule, rules, context)
        : mode === "host"
          ? hostPatterns(rule)
          : textPatterns(rule, context)),
    }))
    .reverse();
  return {
    entries,
    candidates: indexed(entries, searchByContent),
    candidatesStarting: indexed(entries, searchByStart),
  };
}

function indexed(
  entries: readonly TableEntry[],
  build: (items: Indexed<TableEntry>[]) => Search<TableEntry>,
): Table["candidates"] {
  if (entries.length <= MAX_UNINDEXED) return () => entries;
  const itemsOf = (item: TableEntry): Indexed<TableEntry>[] =>
    isCommandClass(item.rule.pattern) || isPlace(item.rule.pattern)
      ? [{ item, pattern: undefined }]
      : spellings(item).map((pattern) => ({ item, pattern: pattern }));
  let search: Search<TableEntry> | undefined;
  return (texts) => {
    search ??= build(entries.flatMap(itemsOf));
    return [...new Set(search(texts))].sort((a, b) => b.rank - a.rank);
  };
}

/** The grant for `rm -r *` is written `rm -r ?`. It must not cover `rm -r .`, so grants are `narrow`. */
function isGrant({ origin, action, unlessDenied, unordered }: Rule): boolean {
  return origin === "session" || unlessDenied === true || (unordered === true && action === "allow");
}

function textPatterns(rule: Rule, { home }: PathContext): Pick<TableEntry, "patterns"> {
  const texts = new Set([rule.pattern, expandHome(rule.pattern, home)]);
  return { patterns: [...texts].map((text) => compile(text, isGrant(rule))) };
}

/** Values are matched as `host:port`, so a pattern with no port gets one that matches any. */
function hostPatterns(rule: Rule): Pick<TableEntry, "patterns"> {
  const { host, port = "*" } = splitHost(rule.pattern);
  return { patterns: [compile(joinHost(host, port), isGrant(rule))] };
}

type PathPatterns = Pick<TableEntry, "patterns" | "linked">;

/** The pattern with its directory filled in, if it starts with `{cwd}` or is relative to another than the project. */
function splitOf(
  { pattern, directory, action }: Rule,
  { cwd, flavour }: PathContext,
): SplitPattern | undefined {
  if (startsWithCwd(pattern)) return startingFrom(directory ?? cwd ?? process.cwd(), pattern, flavour);
  if (directory === undefined || (action === "allow" && hasDotDot(pattern))) return undefined;
  return startingFrom(directory, pattern, flavour);
}

function splitPatterns(
  rule: Rule,
  { start, rest }: SplitPattern,
  { flavour, links }: PathContext,
): PathPatterns {
  const from = (directory: string, text: string): Pattern =>
    compile(fold(text, flavour), isGrant(rule), fold(directory, flavour));
  const fixed = fixedRest(rule, rest, flavour);
  const real = fixed === "" ? undefined : links.get(start + fixed);
  return {
    patterns: [...new Set([start, links.get(start) ?? start])].map((directory) => from(directory, rest)),
    linked: real === undefined ? undefined : from(real, rest.slice(fixed.length)),
  };
}

/** The part of `rest` in which links are followed. As in the project's own files, a relative pattern has none. */
function fixedRest({ pattern, action }: Rule, rest: string, flavour: Flavour): string {
  const isFollowed = !isRelative(pattern) && !(action === "allow" && hasDotDot(rest));
  return (isFollowed && fixedPart(rest, flavour)) || "";
}

/**
 * A deny or an ask with no slash, such as `.env.*`, is about a name, so it also applies in the project when its file
 * is elsewhere. So does an allow that is an exception to such a rule.
 */
function isAboutName(rule: Rule, rules: readonly Rule[]): boolean {
  if (!isRelative(rule.pattern) || /[/\\]|^\.\.?$/.test(rule.pattern)) return false;
  const isExceptionTo = (other: Rule): boolean =>
    other.action !== "allow" &&
    other.directory === rule.directory &&
    matches(compile(other.pattern), rule.pattern);
  return rule.action !== "allow" || rules.some(isExceptionTo);
}

function pathPatterns(rule: Rule, rules: readonly Rule[], context: PathContext): PathPatterns {
  if (isPlace(rule.pattern) && pathKindOf(rule.surface) === "external_directory") return { patterns: [] };
  const split = splitOf(rule, context);
  if (!split) return writtenPatterns(rule, context);
  const { patterns, linked } = splitPatterns(rule, split, context);
  const byName = isAboutName(rule, rules) ? writtenPatterns(rule, context).patterns : [];
  return { patterns: [...byName, ...patterns], linked };
}

function writtenPatterns(rule: Rule, context: PathContext): PathPatterns {
  const { home, flavour, links } = context;
  const spellings = [home, links.get(home) ?? home].map((directory) =>
    absolute(rule.pattern, directory, flavour),
  );
  const [written = ""] = spellings;
  // `./src/*` also means `src/*`. `./*` does not mean `*`, which would reach outside the project.
  if (/^\.[/\\][^*?/\\]/.test(written)) spellings.push(written.slice(2));
  const directory = rule.action === "allow" && hasDotDot(written) ? undefined : fixedPart(written, flavour);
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

/** The absolute paths that a rule names before its first wildcard. */
export function pathsNamedBy(rule: Rule, context: PathContext): string[] {
  const { home, flavour } = context;
  const split = splitOf(rule, context);
  if (split) return [split.start, split.start + fixedRest(rule, split.rest, flavour)];
  const fixed = fixedPart(absolute(rule.pattern, home, flavour), flavour);
  return fixed === undefined ? [] : [fixed];
}

function fixedPart(pattern: string, flavour: Flavour): string | undefined {
  const wildcard = pattern.search(/[*?]/);
  const slashed = flavour.name === "windows" ? pattern.replaceAll("\\", "/") : pattern;
  const end = wildcard < 0 ? pattern.length : slashed.lastIndexOf("/", wildcard);
  return end > 0 && flavour.path.isAbsolute(pattern) ? pattern.slice(0, end) : undefined;
}

/** Paths are compared with forward slashes on every system. */
export function fold(path: string, flavour: Flavour): string {
  return flavour.name === "windows" ? flavour.fold(path).replaceAll("\\", "/") : path;
}

export function spellings({ patterns, linked }: TableEntry): readonly Pattern[] {
  return linked ? [...patterns, linked] : patterns;
}

export function matchesAny(entry: TableEntry, values: readonly string[]): boolean {
  for (const pattern of spellings(entry)) {
    for (const value of values) if (matches(pattern, value)) return true;
  }
  return false;
}

export function overlapsAny(entry: TableEntry, templates: readonly Template[]): boolean {
  return spellings(entry).some((pattern) => templates.some((template) => overlaps(pattern, template)));
}

export function coversAny(entry: TableEntry, templates: readonly Template[]): boolean {
  return spellings(entry).some((pattern) => templates.some((template) => covers(pattern, template)));
}

export function coversAll(entry: TableEntry, templates: readonly Template[]): boolean {
  return templates.every((template) => coversAny(entry, [template]));
}

export function lastMatch(table: Table, values: readonly string[]): TableEntry | undefined {
  return table.candidates(values).find((entry) => matchesAny(entry, values));
}
