/**
 * Records the project before a call. Files that git could not restore are stored, and git's index describes the
 * rest.
 */
import { join, relative, sep } from "node:path";
import { contains, yieldIfDue } from "@pi-permissions/path-canon";
import { findRepository } from "../git.ts";
import {
  ancestorsOf,
  type DiskView,
  type HashOf,
  isWithin,
  modeOf,
  sha256,
  stampOf,
  viewDisk,
} from "./disk-view.ts";
import { ABSENT, type FileState } from "./format.ts";
import { decodeName, type IndexCache, type IndexEntry } from "./git-index.ts";
import { IGNORED, isIgnored, type ListedRepository, type Listing, listUncommitted } from "./listing.ts";
import type { Settings } from "./options.ts";
import type { Store } from "./store.ts";

/** What one project's checkpoints share within a process. */
export interface CheckpointContext {
  readonly settings: Settings;
  readonly store: Store;
  readonly indexes: IndexCache;
  /** The hash of each file that was read, so that an unchanged file is not read again. */
  readonly hashes: Map<string, { stamp: string; hash: string }>;
}

export interface Snapshot extends Pick<Listing, "skipped" | "repositories"> {
  /** The paths that were looked at, each with everything beneath it. */
  readonly roots: readonly string[];
  readonly saved: ReadonlyMap<string, FileState>;
  /** The inodes of the saved files, which tell a renamed file from a new one. */
  readonly inodes: ReadonlyMap<string, number>;
  /** The modes of some files and directories that are the same as git's copy. Git keeps only the executable bit. */
  readonly modes: ReadonlyMap<string, number>;
}

/** In a repository with at most this many files, the mode of each is noted. */
const FEW_FILES = 2000;
/** A file that changed this recently could change again without getting a new time stamp. */
const CLOCK_TICK_MS = 2000;

/**
 * A call may change anything in the `project`, or only the `named` paths. An `undo` changes named paths that a
 * checkpoint has covered, so it saves them even if git ignores them now.
 */
export type SnapshotScope = "project" | "named" | "undo";

export async function takeSnapshot(
  named: readonly string[],
  scope: SnapshotScope,
  context: CheckpointContext,
): Promise<Snapshot> {
  const { settings } = context;
  const disk = viewDisk(settings);
  const roots = await rootsFor(named, scope, settings);
  const listing = await listUncommitted(roots, { ...context, disk });
  const isIgnoredNow = (path: string): boolean =>
    [path, ...ancestorsOf(path)].some((one) => listing.skipped.get(one) === IGNORED);
  if (scope === "undo") for (const path of named.filter(isIgnoredNow)) listing.paths.add(path);
  const saved = new Map<string, FileState>();
  const inodes = new Map<string, number>();
  const store = createFileStorer(disk, context);
  // If the limit is reached, the files that the call names are among those that fit.
  const namedSet = new Set(named);
  const isNamed = (path: string): boolean => [path, ...ancestorsOf(path)].some((one) => namedSet.has(one));
  const { true: first = [], false: rest = [] } = Object.groupBy(listing.paths, (path) => `${isNamed(path)}`);
  for (const path of new Set([
    ...first,
    ...rest,
    ...[...listing.paths, ...listing.skipped.keys()].flatMap(ancestorsOf),
  ])) {
    const state = disk.stateOf(path, store);
    saved.set(path, state);
    if (state.kind === "file" || state.kind === "link") inodes.set(path, disk.stats(path)?.ino ?? 0);
    await yieldIfDue();
  }
  return { ...listing, roots, saved, inodes, modes: await modesOf(named, roots, listing, disk) };
}

/** In a repository, the whole project is looked at. Elsewhere only what the call names is. */
async function rootsFor(
  named: readonly string[],
  scope: SnapshotScope,
  settings: Settings,
): Promise<readonly string[]> {
  const all = new Set(named);
  const outermost = [...all].filter(
    (path) => path !== "" && !ancestorsOf(path).some((above) => all.has(above)),
  );
  const isWhole = all.has("") || (scope === "project" && (await isProjectInRepository(settings)));
  if (!isWhole) return outermost;
  return settings.containsHome ? ["", ...outermost] : [""];
}

async function isProjectInRepository(settings: Settings): Promise<boolean> {
  const repository = findRepository(settings.project);
  return repository !== undefined && !(await isIgnored(settings.project, repository, settings));
}

/** Whether a snapshot would look at the whole project, with its untracked files. */
export async function coversProject(settings: Settings): Promise<boolean> {
  return !settings.containsHome && isProjectInRepository(settings);
}

/** Whether a snapshot that names this absolute path would look at it. */
export async function coversPath(path: string, settings: Settings): Promise<boolean> {
  if (!contains(settings.project, path)) return false;
  const above = ancestorsOf(pathInProject(path, settings)).map((one) => join(settings.project, one));
  if ([path, ...above].some((one) => settings.isExcluded(one))) return false;
  const repository = findRepository(path);
  return (
    !repository || !(contains(repository.gitDirectory, path) || (await isIgnored(path, repository, settings)))
  );
}

/** Returns a function that stores each file that it is given, until the limits for one checkpoint are reached. */
function createFileStorer(
  disk: DiskView,
  { settings: { limits }, store, hashes }: CheckpointContext,
): HashOf {
  let [bytes, files] = [0, 0];
  if (hashes.size > 2 * limits.checkpointFiles) hashes.clear();
  return (path, stats) => {
    if (bytes + stats.size > limits.checkpointBytes || files >= limits.checkpointFiles)
      return { why: "there is too much uncommitted work for one checkpoint" };
    bytes += stats.size;
    files++;
    const known = hashes.get(path);
    if (known?.stamp === stampOf(stats) && store.keepObject(known.hash)) return known.hash;
    const content = disk.read(path);
    const hash = sha256(content);
    store.putObject(hash, content);
    if (stats.ctimeMs < Date.now() - CLOCK_TICK_MS) hashes.set(path, { stamp: stampOf(stats), hash });
    return hash;
  };
}

async function modesOf(
  named: readonly string[],
  roots: readonly string[],
  { repositories }: Listing,
  disk: DiskView,
): Promise<Map<string, number>> {
  const tracked = repositories
    .filter(({ index }) => index.size <= FEW_FILES && roots.includes(""))
    .flatMap(({ index, pathOf }) =>
      Array.from({ length: index.size }, (_, at) => pathOf(decodeName(index.rawAt(at).name))),
    )
    .filter((path) => !path.startsWith("../"));
  const modes = new Map<string, number>();
  for (const path of new Set([...named, ...tracked].flatMap((one) => [one, ...ancestorsOf(one)]))) {
    const stats = path === "" ? undefined : disk.stats(path);
    if (stats) modes.set(path, modeOf(stats));
    await yieldIfDue();
  }
  return modes;
}

/** The innermost repository of the snapshot that holds the path. */
function repositoryOf(
  path: string,
  { repositories }: Pick<Listing, "repositories">,
): ListedRepository | undefined {
  return repositories.findLast(({ nameOf }) => !/^(?:\.\.(?:\/|$)|$)/.test(nameOf(path)));
}

export function indexEntryOf(path: string, snapshot: Snapshot): IndexEntry | undefined {
  const repository = repositoryOf(path, snapshot);
  return repository?.index.entryOf(repository.nameOf(path));
}

/** What was at a path before the call. Undefined if the snapshot did not look there. */
export function stateBefore(path: string, snapshot: Snapshot, { project }: Settings): FileState | undefined {
  const saved = snapshot.saved.get(path);
  if (saved) return saved;
  const root = snapshot.roots.findLast((one) => isWithin(one, path));
  if (root === undefined) return undefined;
  if ([path, ...ancestorsOf(path)].some((one) => snapshot.skipped.has(one) && isWithin(root, one)))
    return undefined;
  const repository = repositoryOf(path, snapshot);
  const entry = indexEntryOf(path, snapshot);
  const mode = snapshot.modes.get(path);
  if (repository?.index.hasDirectory(repository.nameOf(path))) return { kind: "directory", mode };
  if (!repository || !entry || entry.mode === "160000") return ABSENT;
  return {
    kind: "git",
    top: relative(project, repository.top),
    gitDirectory: relative(project, repository.gitDirectory),
    blob: entry.blob,
    mode: entry.mode === "120000" ? undefined : (mode ?? Number.parseInt(entry.mode, 8) & 0o777),
    size: entry.size || undefined,
  };
}

/** Whether an undo could bring back what is at this absolute path, with everything beneath it. */
export function holds(absolute: string, snapshot: Snapshot, settings: Settings): boolean {
  if (!contains(settings.project, absolute)) return false;
  const path = pathInProject(absolute, settings);
  const state = path === "" ? { kind: "directory" } : stateBefore(path, snapshot, settings);
  if (state?.kind !== "directory") return state !== undefined && state.kind !== "uncovered";
  const unsaved = [...snapshot.saved].filter(([, { kind }]) => kind === "uncovered").map(([one]) => one);
  return (
    snapshot.roots.some((root) => isWithin(root, path)) &&
    !snapshot.repositories.some(({ gitDirectory }) => contains(absolute, gitDirectory)) &&
    ![...unsaved, ...snapshot.skipped.keys()].some((one) => isWithin(path, one))
  );
}

export function pathInProject(absolute: string, { project }: Settings): string {
  return relative(project, absolute).replaceAll(sep, "/");
}
