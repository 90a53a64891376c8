/** Reads from the disk that never throw. */
import { lstatSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import { type DirectoryEntry, encodePath, listDirectory } from "@pi-permissions/path-canon";

/** The action's result, or undefined if it throws. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The real path, or the path as it is if it does not exist. */
export function canonical(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}

/** For a symbolic link, this describes its target. */
export function statOf(path: string): Stats | undefined {
  return attempt(() => statSync(encodePath(path), { throwIfNoEntry: false }));
}

/** For a symbolic link, this describes the link itself. */
export function lstatOf(path: string): Stats | undefined {
  return attempt(() => lstatSync(encodePath(path), { throwIfNoEntry: false }));
}

/** A symbolic link exists even if its target does not. */
export function exists(path: string): boolean {
  return lstatOf(path) !== undefined;
}

export function isDirectory(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

/** The text of a regular file of modest size. Reading anything else, such as a FIFO, could hang. */
export function textOf(file: string, mostBytes: number = 2 ** 20): string | undefined {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size > mostBytes) return undefined;
  return attempt(() => readFileSync(encodePath(file), "utf8"));
}

/** The path, and then each directory above it. */
export function withAncestors(path: string): string[] {
  const all: string[] = [];
  for (let next = path; next !== all.at(-1); next = dirname(next)) all.push(next);
  return all;
}

/** A directory's entries, or the error code if it cannot be listed. A directory that does not exist has none. */
export function tryToList(directory: string): DirectoryEntry[] | string {
  try {
    return listDirectory(directory);
  } catch (error) {
    const { code = String(error) } = error as NodeJS.ErrnoException;
    return code === "ENOENT" || code === "ENOTDIR" ? [] : code;
  }
}

/** For a directory whose entries only the host reads. If the gate cannot list it, the host cannot either. */
export function childrenOf(directory: string): DirectoryEntry[] {
  return attempt(() => listDirectory(directory)) ?? [];
}
