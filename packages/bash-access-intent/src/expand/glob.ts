import { type Dirent, existsSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import type { Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { blur, unknownWords } from "../partial.ts";
import { variableOf } from "../state/state.ts";
import { directoryOf, type Expander } from "./expander.ts";
import { entriesOf, mayLook } from "./listing.ts";
import { compilePattern, literalOf, matches, type Pattern } from "./pattern.ts";
import { isOn } from "./variables.ts";

interface Match {
  /** As bash would spell it. */
  readonly path: string;
  /** Whether a link or `..` is on the way, so that it may be elsewhere than its spelling suggests. */
  readonly strays: boolean;
}

type Entry = Pick<Dirent, "name" | "isSymbolicLink" | "isDirectory">;

interface Search {
  readonly expander: Expander;
  readonly from: string;
  /** Whether it met a directory of which it cannot be told where it leads. */
  isBlind: boolean;
}

/**
 * The names on disk that a pattern matches. Too many are summed up in words that split.
 * Returns nothing if the pattern starts from a directory that is not known.
 */
export function glob(expander: Expander, pattern: string, source: string): Word[] | undefined {
  const from = pattern.startsWith("/") ? "/" : directoryOf(expander).real;
  if (from === undefined) return undefined;
  const search: Search = { expander, from, isBlind: false };
  const segments = pattern.split("/");
  const literals = segments.map((segment) => literalOf(compilePattern(segment)));
  const fixed = Math.max(0, literals.indexOf(undefined));
  const start = [...literals.slice(0, fixed), ""].join("/");
  let found: Match[] = [{ path: start, strays: false }];
  for (let index = fixed; index < segments.length && found.length > 0; index++) {
    found = descend(search, found, segments[index] ?? "", index === segments.length - 1);
  }
  const paths = found.map(({ path }) => path).filter((path) => path !== "");
  const most = expander.budget.steps > 0 ? BUDGETS.words : BUDGETS.alternatives;
  const words = paths.length > most ? summarise(found, start, source) : paths.sort();
  return expander.budget.entries > 0 && !search.isBlind ? words : [...words, unknownWords(source)];
}

function descend(search: Search, found: readonly Match[], segment: string, isLast: boolean): Match[] {
  if (segment === "**" && isOn(search.expander, "globstar")) return everythingIn(search, found, isLast);
  const pattern = compilePattern(segment);
  const name = literalOf(pattern);
  const slash = isLast ? "" : "/";
  if (name !== undefined) {
    const extended = found.map(({ path, strays }) => ({
      path: path + name + slash,
      strays: strays || name === "..",
    }));
    return isLast ? extended.flatMap((match) => ifPresent(search, match)) : extended;
  }
  const accepts = nameTest(search.expander, segment, pattern);
  // Before bash 5.2, `.*` also matches `..`.
  const mayClimb = segment.startsWith(".") && accepts("..") && !isOn(search.expander, "globskipdots", isLast);
  const climbs = mayClimb && search.expander.choose([false, true], () => true);
  return found.flatMap(({ path, strays }) => {
    const entries = list(search, path).filter(
      (entry) => accepts(entry.name) && (isLast || leadsToDirectory(search, path, entry)),
    );
    const inside = entries.map((entry) => ({
      path: path + entry.name + slash,
      strays: strays || entry.isSymbolicLink(),
    }));
    return climbs ? [{ path: `${path}..${slash}`, strays: true }, ...inside] : inside;
  });
}

function nameTest(expander: Expander, segment: string, pattern: Pattern): (name: string) => boolean {
  const seesHidden =
    pattern.atoms[0] === "." || (pattern.isLoose && /[(|]\\?\./.test(segment)) || showsHidden(expander);
  const folded = isOn(expander, "nocaseglob") ? compilePattern(segment.toLowerCase()) : undefined;
  return (name) =>
    (seesHidden || !name.startsWith(".")) &&
    (matches(pattern, name) || (folded !== undefined && matches(folded, name.toLowerCase())));
}

function showsHidden(expander: Expander): boolean {
  const ignores = variableOf(expander.state, "GLOBIGNORE").values.some((value) => value?.length);
  return ignores || isOn(expander, "dotglob");
}

/** `**` goes through every directory, but stops at a link to one. */
function everythingIn(search: Search, roots: readonly Match[], withFiles: boolean): Match[] {
  const seesHidden = showsHidden(search.expander);
  const found = [...roots];
  const pending = [...roots];
  for (const { path, strays } of pending) {
    for (const entry of list(search, path).filter(({ name }) => seesHidden || !name.startsWith("."))) {
      const match = { path: path + entry.name, strays: strays || entry.isSymbolicLink() };
      const asDirectory = { ...match, path: `${match.path}/` };
      if (entry.isDirectory()) pending.push(asDirectory);
      if (withFiles) found.push(match);
      else if (leadsToDirectory(search, path, entry)) found.push(asDirectory);
    }
  }
  return found;
}

function list(search: Search, directory: string): Entry[] {
  const { budget, options, created } = search.expander;
  if (budget.entries <= 0) return [];
  const { kind, path } = options.paths.resolve(directory || ".", search.from);
  search.isBlind ||= kind === "unresolved";
  if (kind === "unresolved") return [];
  budget.entries -= created.size;
  const made = [...created].filter((file) => dirname(file) === path);
  // Any of those may be a link, so each is taken for one.
  return [
    ...entriesOf(budget, path),
    ...made.map((file) => ({ name: basename(file), isSymbolicLink: () => true, isDirectory: () => false })),
  ];
}

function leadsToDirectory({ expander, from }: Search, directory: string, entry: Entry): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  const target = expander.options.paths.resolve(directory + entry.name, from);
  return target.kind === "resolved" ? target.entry === "directory" : existsSync(target.path);
}

function ifPresent(search: Search, match: Match): Match[] {
  if (!mayLook(search.expander.budget)) return [];
  const { paths } = search.expander.options;
  const own = paths.resolve(match.path, search.from, { follow: false });
  if (own.kind === "unresolved") return [{ ...match, strays: true }];
  if (own.entry === "missing" || (match.path.endsWith("/") && own.entry !== "directory")) return [];
  return [{ ...match, strays: match.strays || paths.resolve(match.path, search.from).path !== own.path }];
}

/** Rules mostly go by a file's ending. So each common ending becomes one word, and the odd files stay known. */
function summarise(found: readonly Match[], start: string, source: string): Word[] {
  const groups = Map.groupBy(found, ({ path, strays }) =>
    strays ? "strays" : extname(path) || hiddenName(path),
  );
  const words: Word[] = [];
  for (const [ending, group] of [...groups].sort(([, left], [, right]) => left.length - right.length)) {
    const paths = group.map(({ path }) => path);
    if (words.length >= BUDGETS.words) return [...words, unknownWords(source)];
    if (paths.length <= BUDGETS.words / 10) words.push(...paths.sort());
    else if (ending === "strays") words.push(unknownWords(source));
    else {
      const rests = paths.map((path) => path.slice(start.length));
      const { prefix, suffix } = blur(rests, source);
      words.push({ sources: [source], prefix: start + prefix, suffix, gap: "listing", splits: true });
    }
  }
  return words;
}

function hiddenName(path: string): string {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return name.startsWith(".") ? name : "";
}
