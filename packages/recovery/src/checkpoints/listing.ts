/** Lists the files that git could not restore. It reads none of them. */
import { join, posix, relative, sep } from "node:path";
import { contains, listDirectory, yieldIfDue } from "@pi-permissions/path-canon";
import {
  findRepository,
  type Git,
  joinNul,
  openGit,
  type Repository,
  repositoryAt,
  splitNul,
} from "../git.ts";
import { type DiskView, isWithin } from "./disk-view.ts";
import { type GitIndex, type IndexCache, readIndex } from "./git-index.ts";
import type { Settings } from "./options.ts";

export interface Listing {
  /** Changed and untracked files, links and directories. Some may be missing from the disk. */
  readonly paths: Set<string>;
  /** What was left out with everything beneath it, and why. */
  readonly skipped: Map<string, string>;
  /** Outer repositories come before those inside them. */
  readonly repositories: ListedRepository[];
}

export interface ListedRepository extends Repository {
  readonly index: GitIndex;
  /** These convert between a path in the project and a name in the repository. */
  nameOf(path: string): string;
  pathOf(name: string): string;
}

export interface ListingContext {
  readonly settings: Settings;
  readonly indexes: IndexCache;
  readonly disk: DiskView;
}

export const IGNORED = "git ignores it";
const TOO_MANY = "there are too many uncommitted files";
const MOST_REPOSITORIES = 64;
const MOST_PATHSPECS = 100;

const STATUS = [
  "status",
  "--porcelain",
  "-z",
  "--untracked-files=no",
  "--ignore-submodules=all",
  "--no-renames",
];

/** `roots` are the paths to look at, each with everything beneath it. */
export async function listUncommitted(roots: readonly string[], context: ListingContext): Promise<Listing> {
  const { project } = context.settings;
  const listing: Listing = { paths: new Set(), skipped: new Map(), repositories: [] };
  const holders = new Map(roots.map((root) => [root, findRepository(join(project, root))]));
  for (const group of Map.groupBy(roots, (root) => holders.get(root)?.top).values()) {
    const repository = holders.get(group[0] ?? "");
    if (repository) await listRepository(repository, group, listing, context);
    else await walk(group, async () => new Set(), listing, context);
  }
  return listing;
}

/** Whether git would ignore the directory if it were untracked, as a home directory's repository does with projects. */
export async function isIgnored(
  directory: string,
  repository: Repository,
  settings: Settings,
): Promise<boolean> {
  const name = relative(repository.top, directory).replaceAll(sep, "/");
  return name !== "" && (await ignoredAmong([name], await openGit(repository, settings))).length > 0;
}

async function ignoredAmong(names: readonly string[], git: Git): Promise<string[]> {
  // The leading `./` keeps a name that starts with a colon from being read as pathspec magic.
  const input = joinNul(names.map((name) => `./${name}`));
  const output = await git.run(["check-ignore", "--no-index", "-z", "--stdin"], { input, accepts: 1 });
  return splitNul(output).map((name) => name.slice("./".length));
}

async function listRepository(
  repository: Repository,
  roots: readonly string[],
  listing: Listing,
  context: ListingContext,
): Promise<void> {
  const { settings, indexes, disk } = context;
  const [project, top] = [settings.project, repository.top].map((path) => path.replaceAll(sep, "/")) as [
    string,
    string,
  ];
  const nameOf = (path: string): string => posix.relative(top, posix.join(project, path));
  const pathOf = (name: string): string => posix.relative(project, posix.join(top, name));
  const inScope = (names: readonly string[]): string[] =>
    names
      .map(pathOf)
      .filter((path) => !/^\.\.(?:\/|$)/.test(path) && roots.some((root) => isWithin(root, path)));
  const git = await openGit(repository, settings);
  const list = async (args: readonly string[], among: readonly string[]): Promise<string[]> => {
    // A name that is not UTF-8 cannot be an argument, so then the whole repository is listed.
    const fits = among.length <= MOST_PATHSPECS && among.every((root) => root.isWellFormed());
    const pathspecs = fits ? among.map((root) => nameOf(root) || ".") : [];
    return among.length === 0
      ? []
      : splitNul(await git.run(["--literal-pathspecs", ...args, "--", ...pathspecs]));
  };
  const listOthers = async (): Promise<{ index: GitIndex; others: string[] }> => {
    const index = await readIndex(repository, git, indexes);
    const hasTracked = (root: string): boolean => nameOf(root) === "" || index.hasDirectory(nameOf(root));
    const untracked = roots.filter((root) => !hasTracked(root) && !index.entryOf(nameOf(root)));
    // Unlike `git status`, this shows empty directories. It shows ignored files too, which `walk` leaves out.
    const found = await list(["ls-files", "-z", "--others", "--directory"], roots.filter(hasTracked));
    return { index, others: [...untracked, ...inScope(found)] };
  };
  const [status, { index, others }] = await Promise.all([list(STATUS, roots), listOthers()]);
  listing.repositories.push({ ...repository, index, nameOf, pathOf });

  const ignored = async (paths: readonly string[]): Promise<Set<string>> => {
    const names = paths
      .filter((path) => disk.stats(path))
      .map(nameOf)
      .filter((name) => !index.entryOf(name));
    return new Set(names.length === 0 ? [] : (await ignoredAmong(names, git)).map(pathOf));
  };
  const changed = inScope(status.map((line) => line.slice("XY ".length)));
  const hidden = inScope([...index.unchecked, ...index.submodules]).filter((path) => disk.stats(path));
  // A home directory holds far too much that is untracked, so there only what the call names is looked at.
  const isWanted = (path: string): boolean =>
    !settings.containsHome || roots.some((root) => root !== "" && isWithin(root, path));
  for (const path of others)
    if (!isWanted(path)) listing.skipped.set(path, "it is untracked in the home directory");
  for (const path of [...changed, ...hidden]) listing.paths.add(path);
  const directories = [...changed, ...hidden].filter((path) => disk.stats(path)?.isDirectory());
  await walk([...directories, ...others.filter(isWanted)], ignored, listing, context);
}

/** Lists untracked paths one level at a time, so that ignored directories are not entered. */
async function walk(
  roots: readonly string[],
  ignoredIn: (paths: readonly string[]) => Promise<Set<string>>,
  listing: Listing,
  context: ListingContext,
): Promise<void> {
  for (let level = [...new Set(roots)]; level.length > 0; ) {
    const ignored = await ignoredIn(level);
    const next: string[][] = [];
    for (const path of level) {
      if (ignored.has(path)) listing.skipped.set(path, IGNORED);
      else next.push(await visit(path, listing, context));
      await yieldIfDue();
    }
    level = next.flat();
  }
}

/** Adds one path to the listing, and returns its children. */
async function visit(path: string, listing: Listing, context: ListingContext): Promise<string[]> {
  const { project, limits, isExcluded, isPlaceholder, directory: store } = context.settings;
  const absolute = join(project, path);
  const skip = (why: string): [] => {
    listing.paths.delete(path);
    listing.skipped.set(path, why);
    return [];
  };
  if (path.split("/").includes(".git")) return skip("it holds a repository's history");
  if (listing.paths.size >= limits.checkpointFiles) return skip(TOO_MANY);
  const isDirectory = context.disk.stats(path)?.isDirectory();
  if (isDirectory && isPlaceholder?.(absolute)) return [];
  if (path !== "") listing.paths.add(path);
  if (!isDirectory) return [];
  if (contains(store, absolute) || isExcluded(absolute))
    return skip("the policy keeps it out of checkpoints");
  try {
    const inner = repositoryAt(absolute);
    if (!inner) return listDirectory(absolute).map(({ name }) => posix.join(path, name));
    if (listing.repositories.length >= MOST_REPOSITORIES) return skip("there are too many repositories");
    await listRepository(inner, [path], listing, context);
    // A submodule's `.git` file points to its history, so it is saved along with the submodule's other files.
    if (context.disk.stats(`${path}/.git`)?.isFile()) listing.paths.add(`${path}/.git`);
    return [];
  } catch (error) {
    return skip(`it cannot be listed: ${(error as Error).message}`);
  }
}
