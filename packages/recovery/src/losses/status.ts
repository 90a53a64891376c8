/** What git says of the files in a work tree. */
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { contains, yieldIfDue } from "@pi-permissions/path-canon";
import { type Repository, repositoryAt } from "../git.ts";
import { entryAt, gitOf, type Scan } from "./scan.ts";

/** The status of all or part of a work tree. Every path is absolute. */
export interface Status {
  readonly repository: Repository;
  /** The names of the tracked files, by their directory. One set of all the paths is slow to fill. */
  readonly tracked: ReadonlyMap<string, ReadonlySet<string>>;
  /** Different from the index, or marked so that git does not check it (such as `assume-unchanged`). */
  readonly changed: ReadonlySet<string>;
  /** The same as in the index, but not as in the last commit. */
  readonly staged: ReadonlySet<string>;
  /** A directory in these sets stands for what is in it. */
  readonly untracked: ReadonlySet<string>;
  readonly ignored: ReadonlySet<string>;
  /** The submodules that are checked out. */
  readonly submodules: readonly Repository[];
}

/** Git's pathspecs, and the directory that they start from. Without any, it is the whole work tree. */
export interface Scope {
  readonly from: string;
  readonly pathspecs: readonly string[];
}

/** Submodules are skipped as they have their own config, and rename detection as it may fetch objects. */
const STATUS = [
  ...["status", "--porcelain", "-z", "--untracked-files=normal", "--ignored=matching"],
  ...["--ignore-submodules=all", "--no-renames"],
];

const MOST_PATHSPECS = 100;

export function wholeOf({ top }: Repository): Scope {
  return { from: top, pathspecs: [] };
}

/** The scope of those of the real paths that are in the repository, so that the cost follows them and not the tree. */
export function scopeOf(repository: Repository, paths: readonly string[]): Scope {
  const { top } = repository;
  if (paths.some((path) => contains(path, top))) return wholeOf(repository);
  let own = [...new Set(paths)].filter((path) => contains(top, path));
  // Their directories stand for too many paths, and for a name that is not UTF-8, which cannot be an argument.
  while (own.length > MOST_PATHSPECS || !own.every((path) => path.isWellFormed())) {
    own = [...new Set(own.map(dirname))];
    if (own.includes(top)) return wholeOf(repository);
  }
  return { from: top, pathspecs: own.map((path) => `:(literal)${nameIn(repository, path)}`) };
}

export function nameIn({ top }: Repository, path: string): string {
  return relative(top, path).replaceAll(sep, "/");
}

export function statusOf(repository: Repository, scope: Scope, scan: Scan): Promise<Status> {
  const from = scope.pathspecs.length > 0 ? scope.from : repository.top;
  return scan.once(JSON.stringify(["status", from, scope.pathspecs]), async () => {
    const git = await gitOf(repository, scan);
    const list = (args: readonly string[]): Promise<string[]> =>
      git.list([...args, "--", ...scope.pathspecs], { from });
    const [{ unchecked, ...index }, changes] = await Promise.all([
      list(["ls-files", "-z", "-v", "--stage", "--full-name"]).then((all) =>
        parseIndex(repository, all, scan),
      ),
      list(STATUS).then((all) => parseChanges(repository, all, scan)),
    ]);
    for (const path of unchecked) changes.changed.add(path);
    return { repository, ...index, ...changes };
  });
}

/** `unchecked` holds the files on disk that git is told not to check. */
async function parseIndex({ top }: Repository, entries: readonly string[], { signal }: Scan) {
  const tracked = new Map<string, Set<string>>();
  const submodules: Repository[] = [];
  const unchecked: string[] = [];
  let [directory, names] = ["/", new Set<string>()];
  // An entry of the index is a tag, a mode, an id and a stage, then a tab and the name.
  for (const entry of entries) {
    const name = entry.slice(entry.indexOf("\t") + 1);
    const slash = name.lastIndexOf("/") + 1;
    if (slash !== directory.length || !name.startsWith(directory)) {
      directory = name.slice(0, slash);
      const path = resolve(top, directory);
      names = tracked.get(path) ?? new Set();
      tracked.set(path, names);
    }
    const submodule = entry.startsWith("160000", "H ".length) && repositoryAt(join(top, name));
    if (submodule) submodules.push(submodule);
    else names.add(name.slice(slash));
    if (!entry.startsWith("H") && entryAt(join(top, name))?.isFile()) unchecked.push(join(top, name));
    const pause = yieldIfDue(signal);
    if (pause) await pause;
  }
  return { tracked, submodules, unchecked };
}

async function parseChanges({ top }: Repository, entries: readonly string[], { signal }: Scan) {
  const set = (): Set<string> => new Set();
  const [changed, staged, untracked, ignored] = [set(), set(), set(), set()];
  const byCode = new Map([
    ["??", untracked],
    ["!!", ignored],
  ]);
  for (const entry of entries) {
    await yieldIfDue(signal);
    const code = entry.slice(0, 2);
    if (/^[D ]+$/.test(code)) continue;
    (byCode.get(code) ?? (/[ D]$/.test(code) ? staged : changed)).add(resolve(top, entry.slice(3)));
  }
  return { changed, staged, untracked, ignored };
}

export function isTracked(path: string, { tracked }: Status): boolean {
  return tracked.get(dirname(path))?.has(basename(path)) === true;
}

/** The path, or the directory above it, that an ignore rule matches. */
export function ignoredAs(path: string, { ignored }: Status): string | undefined {
  for (let at = path; dirname(at) !== at; at = dirname(at)) if (ignored.has(at)) return at;
  return undefined;
}
