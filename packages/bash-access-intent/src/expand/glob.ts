import { existsSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import { type DirectoryEntry, encodePath } from "@pi-permissions/path-canon";
import type { Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { generalise, unknownWords } from "../partial.ts";
import { variableOf } from "../state/state.ts";
import { asBytes } from "../syntax/escapes.ts";
import { directoryOf, type Expander } from "./expander.ts";
import { chargeLookup, entriesOf } from "./listing.ts";
import { compilePattern, literalOf, matches, type Pattern } from "./pattern.ts";
import { isOn } from "./variables.ts";

interface Match {
  readonly path: string;
  /** Whether the path goes through a link or `..`, and so may lead outside the directory being searched. */
  readonly mayEscape: boolean;
}

interface GlobSearch {
  readonly expander: Expander;
  readonly from: string;
  /** Whether some directory could not be resolved or listed, so that matches may be missing. */
  isIncomplete: boolean;
}

/** A glob costs about as much as looking at this many entries, even in an empty directory. */
const ENTRIES_PER_GLOB = 40;

/**
 * The names on disk that a pattern matches. If there are too many, a few partial words stand for them.
 * Returns undefined if the pattern starts from an unknown directory.
 */
export function glob(expander: Expander, pattern: string, source: string): Word[] | undefined {
  const from = pattern.startsWith("/") ? "/" : directoryOf(expander).real;
  if (from === undefined) return undefined;
  if (expander.budget.entries <= 0) return [unknownWords(source)];
  expander.budget.entries -= ENTRIES_PER_GLOB;
  const search: GlobSearch = { expander, from, isIncomplete: false };
  const segments = pattern.split("/");
  const literals = segments.map((segment) => literalOf(compilePattern(segment)));
  const fixed = Math.max(0, literals.indexOf(undefined));
  const start = [...literals.slice(0, fixed), ""].join("/");
  let found: Match[] = [{ path: start, mayEscape: false }];
  for (let index = fixed; index < segments.length && found.length > 0; index++) {
    found = descend(search, found, segments[index] ?? "", index === segments.length - 1);
  }
  const paths = found.map(({ path }) => path).filter((path) => path !== "");
  const most = expander.budget.steps > 0 ? BUDGETS.words : BUDGETS.alternatives;
  const words = paths.length > most ? summarise(found, start, source) : paths.sort();
  return expander.budget.entries > 0 && !search.isIncomplete ? words : [...words, unknownWords(source)];
}

function descend(search: GlobSearch, found: readonly Match[], segment: string, isLast: boolean): Match[] {
  if (segment === "**" && isOn(search.expander, "globstar")) return everythingIn(search, found, isLast);
  const pattern = compilePattern(segment);
  const name = literalOf(pattern);
  const slash = isLast ? "" : "/";
  if (name !== undefined) {
    const extended = found.map(({ path, mayEscape }) => ({
      path: path + name + slash,
      mayEscape: mayEscape || name === "..",
    }));
    return isLast ? extended.flatMap((match) => ifPresent(search, match)) : extended;
  }
  const accepts = nameTest(search.expander, segment, pattern);
  // Before bash 5.2, `.*` also matches `..`.
  const mayGoUp = segment.startsWith(".") && accepts("..") && !isOn(search.expander, "globskipdots", isLast);
  const goesUp = mayGoUp && search.expander.choose([false, true], () => true);
  return found.flatMap(({ path, mayEscape }) => {
    const entries = list(search, path).filter(
      (entry) => accepts(entry.name) && (isLast || leadsToDirectory(search, path, entry)),
    );
    const inside = entries.map((entry) => ({
      path: path + entry.name + slash,
      mayEscape: mayEscape || entry.isSymbolicLink(),
    }));
    return goesUp ? [{ path: `${path}..${slash}`, mayEscape: true }, ...inside] : inside;
  });
}

const NOT_ASCII = /[\u0080-\uffff]/;
const IN_C_LOCALE = [false, true];

function nameTest(expander: Expander, segment: string, pattern: Pattern): (name: string) => boolean {
  const seesHidden =
    pattern.atoms[0] === "." || (pattern.isApproximate && /[(|]\\?\./.test(segment)) || showsHidden(expander);
  const folded = isOn(expander, "nocaseglob") ? compilePattern(segment.toLowerCase()) : undefined;
  const bytewise = NOT_ASCII.test(segment) ? compilePattern(asBytes(segment)) : pattern;
  // Bash compares bytes if the name or the pattern is not UTF-8, and always in the C locale.
  const matchesBytes = (name: string): boolean =>
    NOT_ASCII.test(name) &&
    matches(bytewise, asBytes(name)) &&
    (!(name + segment).isWellFormed() || expander.choose(IN_C_LOCALE, () => true));
  return (name) =>
    (seesHidden || !name.startsWith(".")) &&
    (matches(pattern, name) ||
      matchesBytes(name) ||
      (folded !== undefined && matches(folded, name.toLowerCase())));
}

function showsHidden(expander: Expander): boolean {
  const ignores = variableOf(expander.state, "GLOBIGNORE").values.some((value) => value?.length);
  return ignores || isOn(expander, "dotglob");
}

/** `**` goes through every directory, but stops at a link to one. */
function everythingIn(search: GlobSearch, roots: readonly Match[], withFiles: boolean): Match[] {
  const seesHidden = showsHidden(search.expander);
  const found = [...roots];
  const pending = [...roots];
  for (const { path, mayEscape } of pending) {
    for (const entry of list(search, path).filter(({ name }) => seesHidden || !name.startsWith("."))) {
      const match = { path: path + entry.name, mayEscape: mayEscape || entry.isSymbolicLink() };
      const asDirectory = { ...match, path: `${match.path}/` };
      if (entry.isDirectory()) pending.push(asDirectory);
      if (withFiles) found.push(match);
      else if (leadsToDirectory(search, path, entry)) found.push(asDirectory);
    }
  }
  return found;
}

function list(search: GlobSearch, directory: string): DirectoryEntry[] {
  const { budget, options, created, mayGainAccess } = search.expander;
  if (budget.entries <= 0) return [];
  const { kind, path } = options.paths.resolve(directory || ".", search.from);
  search.isIncomplete ||= kind === "unresolved";
  if (kind === "unresolved") return [];
  const entries = entriesOf(budget, path);
  // Bash cannot list a forbidden directory either, unless it has more rights than this process.
  search.isIncomplete ||= entries === "unknown" || (entries === "forbidden" && mayGainAccess);
  budget.entries -= created.size;
  const made = [...created].filter((file) => dirname(file) === path);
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

function leadsToDirectory({ expander, from }: GlobSearch, directory: string, entry: DirectoryEntry): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  const target = expander.options.paths.resolve(directory + entry.name, from);
  return target.kind === "resolved" ? target.entry === "directory" : existsSync(encodePath(target.path));
}

function ifPresent(search: GlobSearch, match: Match): Match[] {
  if (!chargeLookup(search.expander.budget)) return [];
  const { paths } = search.expander.options;
  const own = paths.resolve(match.path, search.from, { follow: false });
  if (own.kind === "unresolved") return [{ ...match, mayEscape: true }];
  if (own.entry === "missing" || (match.path.endsWith("/") && own.entry !== "directory")) return [];
  return [
    { ...match, mayEscape: match.mayEscape || paths.resolve(match.path, search.from).path !== own.path },
  ];
}

/**
 * Shortens a long list of matches. Rules mostly match on extensions, so the files with a common extension become
 * one partial word, and those with a rare one keep their names.
 */
function summarise(found: readonly Match[], start: string, source: string): Word[] {
  const groups = Map.groupBy(found, ({ path, mayEscape }) =>
    mayEscape ? "may escape" : extname(path) || hiddenName(path),
  );
  const words: Word[] = [];
  for (const [ending, group] of [...groups].sort(([, left], [, right]) => left.length - right.length)) {
    const paths = group.map(({ path }) => path);
    if (words.length >= BUDGETS.words) return [...words, unknownWords(source)];
    if (paths.length <= BUDGETS.words / 10) words.push(...paths.sort());
    else if (ending === "may escape") words.push(unknownWords(source));
    else {
      const rests = paths.map((path) => path.slice(start.length));
      const { prefix, suffix } = generalise(rests, source);
      words.push({ sources: [source], prefix: start + prefix, suffix, gap: "listing", splits: true });
    }
  }
  return words;
}

function hiddenName(path: string): string {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return name.startsWith(".") ? name : "";
}
