/** The state that the checks of one call share. */
import { lstatSync, realpathSync, type Stats } from "node:fs";
import { join, relative } from "node:path";
import { contains, type DirectoryEntry, encodePath, listDirectory } from "@pi-permissions/path-canon";
import { type Git, openGit, type Repository } from "../git.ts";
import type { Basis, Cause, LossCall, LossOptions } from "./loss.ts";

export interface Scan extends LossOptions {
  readonly project: string;
  readonly checked: string[];
  /** The files that are left to the checkpoint. */
  readonly covered: Set<string>;
  coveredBytes: number;
  /** How many more directory entries may be visited before the check gives up. */
  steps: number;
  /** Computes a value once for the call. */
  once<T>(key: string, compute: () => T): T;
}

export interface Found {
  readonly why: string;
  readonly basis: Basis;
}

/** One question about a call. Either its answer is known at once, or `run` needs git or a walk to find it. */
export type Check = Cause &
  (Found | { readonly run: () => Promise<Found | undefined>; readonly ifItFails?: Basis | undefined });

const MAX_STEPS = 500_000;

export function createScan({ cwd }: LossCall, options: LossOptions): Scan {
  const values = new Map<string, unknown>();
  return {
    ...options,
    project: cwd,
    checked: [],
    covered: new Set(),
    coveredBytes: 0,
    steps: MAX_STEPS,
    once<T>(key: string, compute: () => T): T {
      if (!values.has(key)) values.set(key, compute());
      return values.get(key) as T;
    },
  };
}

export function gitOf(repository: Repository, scan: Scan): Promise<Git> {
  return scan.once(`git ${repository.top}`, () => openGit(repository, scan));
}

export function displayPath(path: string, { project }: Scan): string {
  return contains(project, path) ? relative(project, path) || "." : path;
}

/** Undefined if nothing is there. It throws if that cannot be told. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(encodePath(path), { throwIfNoEntry: false });
  } catch (error) {
    if (/^(?:ENOTDIR|ENAMETOOLONG|ELOOP)$/.test((error as NodeJS.ErrnoException).code ?? ""))
      return undefined;
    throw error;
  }
}

export function realPathOf(path: string): string | undefined {
  try {
    return path.isWellFormed() ? realpathSync.native(path) : path;
  } catch {
    return undefined;
  }
}

/** Lists a directory in order, and counts its entries against the limit, also those that are not wanted. */
export function childrenOf(
  directory: string,
  scan: Scan,
  isWanted: (entry: DirectoryEntry) => boolean = () => true,
): [path: string, entry: DirectoryEntry][] {
  scan.signal?.throwIfAborted();
  const entries = listDirectory(directory);
  scan.steps -= entries.length;
  if (scan.steps < 0) throw new Error(`there are too many files under ${displayPath(directory, scan)}`);
  return entries
    .filter(isWanted)
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((entry) => [join(directory, entry.name), entry]);
}
