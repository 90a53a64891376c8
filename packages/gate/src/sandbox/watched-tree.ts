/** The listings of a directory tree. They are read once, and after that only where something has changed. */
import { accessSync, constants, type Stats } from "node:fs";
import { join } from "node:path";
import { type DirectoryEntry, encodePath, yieldIfDue } from "@pi-permissions/path-canon";
import { attempt, lstatOf, tryToList } from "../disk.ts";
import { isSettled } from "../trees/stamp.ts";
import { isKernelPath } from "./levels.ts";
import { createFlush, watchDirectory } from "./watcher.ts";

/** A listing never changes. A directory that has changed gets a new one. */
export interface Listing {
  readonly path: string;
  /** Undefined if the directory cannot be searched. */
  readonly entries: readonly DirectoryEntry[] | undefined;
}

export interface WatchedTree {
  readonly listings: ReadonlyMap<string, Listing>;
  /** The directories whose listing has changed or gone. The owner takes each out once it has dealt with it. */
  readonly changed: Set<string>;
  /** Takes in every change that was made before this call. */
  refresh(signal: AbortSignal | undefined): Promise<void>;
  close(): void;
}

interface KnownListing extends Listing {
  readonly children: readonly string[];
  /** Undefined if the directory changed so recently that another change could leave its time the same. */
  readonly stamp: string | undefined;
  readonly stopWatching: (() => void) | undefined;
}

/**
 * Only tools fill these. They are known by name alone, because a command could plant a marker such as `pyvenv.cfg`
 * beside a hidden file, and so take it out of the next search.
 */
const NOT_SEARCHED = new Set(
  `.git node_modules bower_components .pnpm-store site-packages __pycache__ .mypy_cache .ruff_cache .tox .nox
  .fingerprint .npm .nvm .pyenv .rustup`.split(/\s+/),
);

const MAX_DIRECTORIES = 200_000;

export function isSearched(name: string): boolean {
  return !NOT_SEARCHED.has(name);
}

/** `skipped` holds the paths of directories that are not searched. */
export function watchTree(root: string, skipped: readonly string[]): WatchedTree {
  const listings = new Map<string, KnownListing>();
  const unwatched = new Set<string>();
  /** The directories to look at, and for each whether everything beneath it may have been replaced. */
  const pending = new Map<string, boolean>();
  const flush = createFlush();
  const changed = new Set<string>();
  let [rootInode, isComplete] = [0, false];

  const expect = (path: string, isDeep: boolean): void => {
    if (!pending.get(path)) pending.set(path, isDeep);
  };
  const forget = (path: string): void => {
    const known = listings.get(path);
    if (!known) return;
    changed.add(path);
    known.stopWatching?.();
    listings.delete(path);
    unwatched.delete(path);
    known.children.forEach(forget);
  };
  const list = (path: string, stats: Stats): KnownListing => {
    // The watch starts first, so that no change falls between it and the listing.
    const stopWatching = watchDirectory(path, stats, (name) => {
      expect(path, name === undefined);
      if (name !== undefined && listings.has(join(path, name))) expect(join(path, name), true);
    });
    const entries = entriesOf(path);
    const children = (entries ?? [])
      .filter((entry) => entry.isDirectory() && isSearched(entry.name))
      .map(({ name }) => join(path, name))
      .filter((child) => !skipped.includes(child) && !isKernelPath(child));
    const stamp = isSettled(stats) ? stampOf(stats) : undefined;
    const listing = { path, entries, children, stamp, stopWatching };

    const old = listings.get(path);
    const kept = new Set(children);
    old?.stopWatching?.();
    for (const child of old?.children ?? []) if (!kept.has(child)) forget(child);
    listings.set(path, listing);
    unwatched[stopWatching ? "delete" : "add"](path);
    changed.add(path);
    return listing;
  };
  const visit = async (path: string, isDeep: boolean, signal: AbortSignal | undefined): Promise<void> => {
    await yieldIfDue(signal);
    const stats = lstatOf(path);
    if (!stats?.isDirectory()) return forget(path);
    if (listings.size > MAX_DIRECTORIES)
      throw new Error(
        `${root} has more than ${MAX_DIRECTORIES} directories to search for denied files. Start in a smaller directory, or narrow the rule that makes this one writable.`,
      );
    const known = listings.get(path);
    const isCurrent = known?.stamp === stampOf(stats);
    if (isCurrent && !isDeep) return;
    for (const child of (isCurrent ? known : list(path, stats)).children) {
      if (isDeep || !listings.has(child)) await visit(child, isDeep, signal);
      // Nothing reports that a watched directory in an unwatched one was replaced.
      else if (unwatched.has(path) && !unwatched.has(child)) expect(child, true);
    }
  };

  return {
    listings,
    changed,
    async refresh(signal) {
      const [isReported, inode] = [await flush(), lstatOf(root)?.ino ?? 0];
      if (!isComplete || !isReported || inode !== rootInode) expect(root, true);
      for (const path of unwatched) expect(path, false);
      // If this refresh is aborted, the next one looks at everything.
      [isComplete, rootInode] = [false, inode];
      // A directory that keeps changing is visited once, so that a busy build cannot hold the plan up.
      const visited = new Map<string, boolean>();
      for (const [path, isDeep] of pending) {
        if (visited.has(path) && (visited.get(path) || !isDeep)) continue;
        visited.set(path, isDeep);
        pending.delete(path);
        if (path === root || listings.has(path)) await visit(path, isDeep, signal);
      }
      isComplete = true;
    },
    close() {
      forget(root);
      isComplete = false;
    },
  };
}

/** Unlike the time of modification, the time of the last change cannot be set back. */
function stampOf({ ino, ctimeMs }: Stats): string {
  return `${ino} ${ctimeMs}`;
}

function entriesOf(path: string): DirectoryEntry[] | undefined {
  const listed = attempt(() => {
    accessSync(encodePath(path), constants.X_OK);
    return tryToList(path);
  });
  return typeof listed === "string" ? undefined : listed;
}
