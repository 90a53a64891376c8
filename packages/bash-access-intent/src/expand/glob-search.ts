/** Finds the names on disk that a glob matches. It works in short steps, so that a caller can pause it. */
import { existsSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import { type DirectoryEntry, encodePath, type Paths } from "@pi-permissions/path-canon";
import type { Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { generalise, unknownWords } from "../partial.ts";
import { asBytes } from "../syntax/escapes.ts";
import { chargeLookup, entriesOf } from "./listing.ts";
import { compilePattern, matches } from "./pattern.ts";

/** The part of a glob between two slashes. */
export type Segment =
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "globstar"; readonly seesHidden: boolean }
  | PatternSegment;

interface PatternSegment {
  readonly kind: "pattern";
  readonly text: string;
  readonly seesHidden: boolean;
  readonly ignoresCase: boolean;
  /** Whether it matches `..`. */
  readonly goesUp: boolean;
}

/** All that the matches depend on, apart from the disk. */
export interface GlobQuery {
  readonly source: string;
  readonly from: string;
  readonly segments: readonly Segment[];
  /** More matches than this are summarised. */
  readonly mostWords: number;
  /** How many entries the search may look at. */
  readonly entries: number;
  readonly created: readonly string[];
  readonly mayGainAccess: boolean;
  readonly isInCLocale: boolean;
}

export interface GlobResult {
  readonly words: readonly Word[];
  readonly entriesLeft: number;
  /** Whether there are more matches in the C locale. */
  readonly dependsOnLocale: boolean;
}

/** After each step, it yields how many entries it has looked at so far. */
export type Steps<Result> = Generator<number, Result, void>;

interface Match {
  readonly path: string;
  /** Whether the path goes through a link or `..`, and so may lead outside the directory being searched. */
  readonly mayEscape: boolean;
}

interface GlobSearch {
  readonly query: GlobQuery;
  readonly paths: Paths;
  /** How many more entries it may look at. */
  entries: number;
  /** Whether some directory could not be resolved or listed, so that matches may be missing. */
  isIncomplete: boolean;
  dependsOnLocale: boolean;
  /** What `**` has listed, so that the next segment does not pay for the same directories again. */
  readonly listings: Map<string, DirectoryEntry[]>;
}

const MATCHES_IN_A_STEP = 4096;
const NOT_ASCII = /[\u0080-\uffff]/;

export function* searchGlob(query: GlobQuery, paths: Paths): Steps<GlobResult> {
  const { segments, source, entries } = query;
  const search: GlobSearch = {
    query,
    paths,
    entries,
    isIncomplete: false,
    dependsOnLocale: false,
    listings: new Map(),
  };
  let start = "";
  let fixed = 0;
  for (const segment of segments.slice(0, -1)) {
    if (segment.kind !== "name") break;
    start += `${segment.name}/`;
    fixed++;
  }
  let found: Match[] = [{ path: start, mayEscape: false }];
  for (const [index, segment] of segments.entries())
    if (index >= fixed) found = yield* descend(search, found, segment, index === segments.length - 1);
  const named = found.map(({ path }) => path).filter((path) => path !== "");
  const words = named.length > query.mostWords ? yield* summarise(search, found, start) : named.sort();
  return {
    words: search.entries > 0 && !search.isIncomplete ? words : [...words, unknownWords(source)],
    entriesLeft: search.entries,
    dependsOnLocale: search.dependsOnLocale,
  };
}

function spent({ query, entries }: GlobSearch): number {
  return query.entries - entries;
}

function* descend(
  search: GlobSearch,
  found: readonly Match[],
  segment: Segment,
  isLast: boolean,
): Steps<Match[]> {
  if (segment.kind === "globstar") return yield* everythingIn(search, found, segment.seesHidden, isLast);
  const matchesIn =
    segment.kind === "name" ? byName(search, segment.name, isLast) : byPattern(search, segment, isLast);
  const inner: Match[][] = [];
  for (const match of found) {
    inner.push(matchesIn(match));
    yield spent(search);
  }
  return inner.flat();
}

function byName(search: GlobSearch, name: string, isLast: boolean): (directory: Match) => Match[] {
  return ({ path, mayEscape }) => {
    const match = { path: path + name + (isLast ? "" : "/"), mayEscape: mayEscape || name === ".." };
    return isLast ? ifPresent(search, match) : [match];
  };
}

function byPattern(
  search: GlobSearch,
  segment: PatternSegment,
  isLast: boolean,
): (directory: Match) => Match[] {
  const accepts = nameTest(search, segment);
  const slash = isLast ? "" : "/";
  return ({ path, mayEscape }) => {
    const inside = (search.listings.get(path) ?? list(search, path))
      .filter((entry) => accepts(entry.name) && (isLast || leadsToDirectory(search, path, entry)))
      .map((entry) => ({ path: path + entry.name + slash, mayEscape: mayEscape || entry.isSymbolicLink() }));
    return segment.goesUp ? [{ path: `${path}..${slash}`, mayEscape: true }, ...inside] : inside;
  };
}

function nameTest(
  search: GlobSearch,
  { text, seesHidden, ignoresCase }: PatternSegment,
): (name: string) => boolean {
  const pattern = compilePattern(text);
  const folded = ignoresCase ? compilePattern(text.toLowerCase()) : undefined;
  const bytewise = NOT_ASCII.test(text) ? compilePattern(asBytes(text)) : pattern;
  // Bash compares bytes if the name or the pattern is not UTF-8, and always in the C locale.
  const matchesBytes = (name: string): boolean => {
    if (!NOT_ASCII.test(name) || !matches(bytewise, asBytes(name))) return false;
    if (!(name + text).isWellFormed()) return true;
    search.dependsOnLocale = true;
    return search.query.isInCLocale;
  };
  return (name) =>
    (seesHidden || !name.startsWith(".")) &&
    (matches(pattern, name) ||
      matchesBytes(name) ||
      (folded !== undefined && matches(folded, name.toLowerCase())));
}

/** `**` goes through every directory, but stops at a link to one. */
function* everythingIn(
  search: GlobSearch,
  roots: readonly Match[],
  seesHidden: boolean,
  withFiles: boolean,
): Steps<Match[]> {
  const found = [...roots];
  const pending = [...roots];
  for (const { path, mayEscape } of pending) {
    const entries = list(search, path);
    search.listings.set(path, entries);
    for (const entry of entries.filter(({ name }) => seesHidden || !name.startsWith("."))) {
      const match = { path: path + entry.name, mayEscape: mayEscape || entry.isSymbolicLink() };
      const asDirectory = { ...match, path: `${match.path}/` };
      if (entry.isDirectory()) pending.push(asDirectory);
      if (withFiles) found.push(match);
      else if (leadsToDirectory(search, path, entry)) found.push(asDirectory);
    }
    yield spent(search);
  }
  return found;
}

function list(search: GlobSearch, directory: string): DirectoryEntry[] {
  const { from, created, mayGainAccess } = search.query;
  if (search.entries <= 0) return [];
  const { kind, path } = search.paths.resolve(directory || ".", from);
  search.isIncomplete ||= kind === "unresolved";
  if (kind === "unresolved") return [];
  const entries = entriesOf(search, path);
  // Bash cannot list a forbidden directory either, unless it has more rights than this process.
  search.isIncomplete ||= entries === "unknown" || (entries === "forbidden" && mayGainAccess);
  search.entries -= created.length;
  const made = created.filter((file) => dirname(file) === path);
  // A file that the line has created may be a link, so each is treated as one.
  return [
    ...(typeof entries === "string" ? [] : entries),
    ...made.map((file) => ({
      name: basename(file),
      isSymbolicLink: () => true,
      isDirectory: () => false,
      isFile: () => false,
    })),
  ];
}

function leadsToDirectory({ paths, query }: GlobSearch, directory: string, entry: DirectoryEntry): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  const target = paths.resolve(directory + entry.name, query.from);
  return target.kind === "resolved" ? target.entry === "directory" : existsSync(encodePath(target.path));
}

function ifPresent(search: GlobSearch, match: Match): Match[] {
  if (!chargeLookup(search)) return [];
  const {
    paths,
    query: { from },
  } = search;
  const own = paths.resolve(match.path, from, { follow: false });
  if (own.kind === "unresolved") return [{ ...match, mayEscape: true }];
  if (own.entry === "missing" || (match.path.endsWith("/") && own.entry !== "directory")) return [];
  return [{ ...match, mayEscape: match.mayEscape || paths.resolve(match.path, from).path !== own.path }];
}

/**
 * Shortens a long list of matches. Rules mostly match on extensions, so the files with a common extension become
 * one partial word, and those with a rare one keep their names.
 */
function* summarise(search: GlobSearch, found: readonly Match[], start: string): Steps<Word[]> {
  const { source } = search.query;
  const groups = new Map<string, string[]>();
  for (const { path, mayEscape } of found) {
    const ending = mayEscape ? "may escape" : extname(path) || hiddenName(path);
    const group = groups.get(ending) ?? [];
    groups.set(ending, group);
    group.push(path);
    yield spent(search);
  }
  const words: Word[] = [];
  for (const [ending, paths] of [...groups].sort(([, left], [, right]) => left.length - right.length)) {
    if (words.length >= BUDGETS.words) return [...words, unknownWords(source)];
    if (paths.length <= BUDGETS.words / 10) words.push(...paths.sort());
    else if (ending === "may escape") words.push(unknownWords(source));
    else words.push(yield* wordFor(search, paths, start));
  }
  return words;
}

/** The partial word that stands for all these paths. */
function* wordFor(search: GlobSearch, paths: readonly string[], start: string): Steps<Word> {
  const { source } = search.query;
  const parts: Word[] = [];
  for (let at = 0; at < paths.length; at += MATCHES_IN_A_STEP) {
    const rests = paths.slice(at, at + MATCHES_IN_A_STEP).map((path) => path.slice(start.length));
    // The last few are left as they are, because the start that they share may reach into the ending.
    parts.push(...(rests.length < MATCHES_IN_A_STEP ? rests : [generalise(rests, source)]));
    yield spent(search);
  }
  const { prefix, suffix } = generalise(parts, source);
  return { sources: [source], prefix: start + prefix, suffix, gap: "listing", splits: true };
}

function hiddenName(path: string): string {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return name.startsWith(".") ? name : "";
}
