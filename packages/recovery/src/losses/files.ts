/** Finds the content at some paths that git could not give back. */
import type { Stats } from "node:fs";
import { dirname, join } from "node:path";
import { contains, type DirectoryEntry, yieldIfDue } from "@pi-permissions/path-canon";
import { findRepository, type Repository, repositoryAt } from "../git.ts";
import { classify, isToolFolder } from "./output.ts";
import { isHistory, isInGitDirectory, withoutTemporary } from "./places.ts";
import { childrenOf, displayPath, entryAt, gitOf, type Scan } from "./scan.ts";
import { ignoredAs, isTracked, type Status, scopeOf, statusOf, wholeOf } from "./status.ts";

/** Something that git does not hold. `unversioned` is a file in no repository, and `history` is part of `.git`. */
export interface Item {
  readonly path: string;
  readonly state: "changed" | "staged" | "untracked" | "ignored" | "unversioned" | "history" | "disk";
  readonly size: number;
}

/** What is at some paths. */
export interface Contents {
  readonly items: Item[];
  /** Describes the rest, which is no loss. */
  readonly safe: Set<string>;
}

/** A search stops at this many items. It is more than one checkpoint holds. */
export const MOST_ITEMS = 20_000;

const COMMITTED = "content that is committed in git";
const OUTPUT = "ignored files that look like build output";

type Kind = Pick<DirectoryEntry, "isFile" | "isDirectory">;

interface Search extends Contents {
  readonly scan: Scan;
  /** The items that are no loss if they are copies of what git holds. */
  readonly maybeCopies: Map<Item, Repository>;
}

/** Whether anything at this path could be a loss, as far as one look at it tells. */
export function mayHoldContent(path: string, scan: Scan, entry: Stats | undefined = entryAt(path)): boolean {
  if (!entry || withoutTemporary(path, scan).length === 0) return false;
  if (isInGitDirectory(path)) return isHistory(path);
  return entry.isDirectory() || entry.isBlockDevice() || (entry.isFile() && entry.size > 0);
}

/**
 * Looks at real paths, each with everything beneath it. A file is held only if git lists it under exactly this
 * name, so a difference in spelling counts as a loss. Git is asked once about `related`, which must hold the paths.
 */
export async function contentsAt(
  paths: readonly string[],
  scan: Scan,
  related: readonly string[] = paths,
): Promise<Contents> {
  const search: Search = { items: [], safe: new Set(), maybeCopies: new Map(), scan };
  const statuses = new Map<string, Promise<Status>>();
  const statusIn = (repository: Repository): Promise<Status> => {
    const known = statuses.get(repository.top) ?? statusOf(repository, scopeOf(repository, related), scan);
    statuses.set(repository.top, known);
    return known;
  };
  const seen = new Set<string>();
  for (const given of paths) {
    await yieldIfDue(scan.signal);
    for (const path of withoutTemporary(given, scan)) {
      if (!seen.has(path)) await visitRoot(path, statusIn, search);
      seen.add(path);
    }
  }
  const copies = await copiesAmong(search);
  if (copies.size > 0) search.safe.add(OUTPUT);
  return { items: search.items.filter((item) => !copies.has(item)), safe: search.safe };
}

async function visitRoot(
  path: string,
  statusIn: (repository: Repository) => Promise<Status>,
  search: Search,
): Promise<void> {
  const { scan, items, safe } = search;
  const entry = entryAt(path);
  if (!entry || !mayHoldContent(path, scan, entry)) return;
  if (entry.isBlockDevice()) return void items.push({ path, state: "disk", size: 0 });
  if (isHistory(path)) return void items.push({ path, state: "history", size: 0 });
  const outer = scan.once(`repository ${dirname(path)}`, () => findRepository(dirname(path)));
  const repository = entry.isDirectory() && repositoryAt(path) ? undefined : outer;
  const status = repository && (await statusIn(repository));
  if (isInToolFolder(path, status, scan)) safe.add(OUTPUT);
  else await visit(path, entry, status, search);
}

/** A folder above the project says nothing of the project's own files. */
function isInToolFolder(path: string, status: Status | undefined, scan: Scan): boolean {
  if (status && isTracked(path, status)) return false;
  for (let above = dirname(path); !contains(above, scan.project); above = dirname(above)) {
    if (dirname(above) === above || above === status?.repository.top) break;
    if (isDisposable(above, status, scan)) return true;
  }
  return false;
}

function isDisposable(directory: string, status: Status | undefined, scan: Scan): boolean {
  if (contains(directory, scan.project)) return false;
  const isIgnored = status !== undefined && ignoredAs(directory, status) !== undefined;
  if (!isToolFolder(directory, isIgnored)) return false;
  return isIgnored || ![...(status?.changed ?? [])].some((path) => contains(directory, path));
}

async function visit(path: string, kind: Kind, outer: Status | undefined, search: Search): Promise<void> {
  const { scan, items } = search;
  await yieldIfDue(scan.signal);
  if (items.length >= MOST_ITEMS) return;
  if (kind.isFile()) return visitFile(path, outer, search);
  if (!kind.isDirectory()) return;
  if (isDisposable(path, outer, scan)) return void search.safe.add(OUTPUT);
  const inner = repositoryAt(path);
  // The history of a submodule or a linked worktree is kept elsewhere, so only its files are at stake.
  if (inner?.gitDirectory === join(path, ".git"))
    return void items.push({ path: inner.gitDirectory, state: "history", size: 0 });
  const status = inner ? await statusOf(inner, wholeOf(inner), scan) : outer;
  const committed = status && !changedDirectories(status).has(path) ? status.tracked.get(path) : undefined;
  const isAtStake = (entry: DirectoryEntry): boolean => {
    if (!entry.isFile() || !committed?.has(entry.name)) return !inner || entry.name !== ".git";
    search.safe.add(COMMITTED);
    return false;
  };
  for (const [child, entry] of childrenOf(path, scan, isAtStake)) await visit(child, entry, status, search);
}

const directoriesByStatus = new WeakMap<Status, ReadonlySet<string>>();

/** In any other directory, a tracked file is as it was committed. */
function changedDirectories(status: Status): ReadonlySet<string> {
  const directories =
    directoriesByStatus.get(status) ?? new Set([...status.changed, ...status.staged].map(dirname));
  directoriesByStatus.set(status, directories);
  return directories;
}

function visitFile(path: string, status: Status | undefined, search: Search): void {
  const { scan, items, safe } = search;
  const state = stateOf(path, status);
  if (state === undefined) return void safe.add(COMMITTED);
  const item = { path, state, size: entryAt(path)?.size ?? 0 };
  if (item.size === 0) return;
  const ignored = status && state === "ignored" ? ignoredAs(path, status) : undefined;
  const kind = ignored === undefined ? "data" : classify(path, ignored, scan);
  if (kind === "output") return void safe.add(OUTPUT);
  if (kind === "data-in-output" && status) search.maybeCopies.set(item, status.repository);
  items.push(item);
}

/** Undefined if the file is as it was committed. */
function stateOf(path: string, status: Status | undefined): Item["state"] | undefined {
  if (!status) return "unversioned";
  if (status.changed.has(path)) return "changed";
  if (status.staged.has(path)) return "staged";
  if (isTracked(path, status)) return undefined;
  return ignoredAs(path, status) === undefined ? "untracked" : "ignored";
}

const LARGEST_COPY = 10 * 2 ** 20;

/** A build may copy the project's documents and data, such as `README.md`, into its output. */
async function copiesAmong({ maybeCopies, scan }: Search): Promise<Set<Item>> {
  const copies = new Set<Item>();
  const fits = ({ path, size }: Item): boolean =>
    size <= LARGEST_COPY && path.isWellFormed() && !/[\r\n]/.test(path);
  const candidates = [...maybeCopies.keys()].filter(fits);
  for (const [repository, items] of Map.groupBy(candidates, (item) => maybeCopies.get(item))) {
    if (!repository) continue;
    const git = await gitOf(repository, scan);
    const input = Buffer.from(items.map(({ path }) => `${path}\n`).join(""));
    const ids = await git.run(["hash-object", "--no-filters", "--stdin-paths"], { input });
    const lines = (await git.run(["cat-file", "--batch-check"], { input: ids })).toString().split("\n");
    for (const [at, item] of items.entries()) if (lines[at]?.includes(" blob ")) copies.add(item);
  }
  return copies;
}

/** Notes, for a model that is asked about the call, why these paths are no loss. */
export function noteSafe(path: string, { safe }: Contents, scan: Scan): void {
  scan.checked.push(
    `${displayPath(path, scan)} holds nothing but ${[...safe].join(" and ") || "empty files"}`,
  );
}
