/**
 * A mount needs something to sit on, so an empty directory stands in for a protected path that does not exist. git does
 * not list empty directories.
 *
 * Removing a placeholder lifts its mount in every sandbox. So each call that relies on one puts an empty directory of
 * its own inside, its claim, and `rmdir` succeeds only for the last call to leave, whichever process owns it.
 */
import { chmodSync, lstatSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { encodePath, listDirectory } from "@pi-permissions/path-canon";

/** The sticky bit tells a placeholder from a directory of the user's. */
const MODE = 0o1755;
const CLAIM = ".sandbox-call-";

export const hasPlaceholderMode = (mode: number): boolean => (mode & 0o5777) === MODE;

function isMissingOrPlaceholder(path: string): boolean {
  const found = lstatSync(encodePath(path), { throwIfNoEntry: false });
  return !found || (found.isDirectory() && hasPlaceholderMode(found.mode));
}

/** Whether a directory is there only for the sandbox's mounts, and holds nothing else. It never throws. */
export function isPlaceholder(path: string): boolean {
  try {
    return (
      isMissingOrPlaceholder(path) && listDirectory(path).every(({ name }) => isPlaceholder(join(path, name)))
    );
  } catch {
    return false;
  }
}

/** A program outside the sandbox may have begun to use the directory. */
const isBlank = (path: string): boolean => listDirectory(path).every(({ name }) => name.startsWith(CLAIM));

function make(path: string): void {
  // The result is empty if the directory was there, and the umask must not change the mode.
  if (mkdirSync(encodePath(path), { recursive: true, mode: MODE })) chmodSync(encodePath(path), MODE);
}

function remove(path: string): void {
  try {
    if (listDirectory(path).every(({ name }) => isMissingOrPlaceholder(join(path, name))))
      rmdirSync(encodePath(path));
    // It has real content now, and so becomes an ordinary directory.
    else if (isMissingOrPlaceholder(path)) chmodSync(encodePath(path), 0o755);
  } catch {
    // Another call still has a claim on it, or has removed it.
  }
}

export interface Placeholders {
  /** Keeps a directory at `path` until the call is released. Says whether there is nothing real in it. */
  claim(call: string, path: string): boolean;
  release(call: string): void;
  /** The calls that have claims. */
  calls(): string[];
}

/** `listFile` always names what is to be removed, for the case that this process is killed. */
export function createPlaceholders(listFile: string): Placeholders {
  const byCall = new Map<string, string[]>();
  const childrenFirst = (paths: string[]): string[] => [...new Set(paths)].sort().reverse();
  const save = (): void => {
    const paths = childrenFirst([...byCall.values()].flat());
    // If a file is emptied and written again, ext4 sends it to the disk at once, which a new file does not cost.
    rmSync(listFile, { force: true });
    if (paths.length > 0) writeFileSync(listFile, encodePath(paths.map((path) => `${path}\0`).join("")));
  };
  return {
    claim(call, path) {
      const chain = [join(path, CLAIM + call)];
      for (let at = path; at !== "/" && isMissingOrPlaceholder(at); at = dirname(at)) chain.unshift(at);
      byCall.set(call, [...(byCall.get(call) ?? []), ...chain]);
      save();
      chain.forEach(make);
      return isBlank(path);
    },
    release(call) {
      const paths = byCall.get(call);
      if (!paths) return;
      childrenFirst(paths).forEach(remove);
      byCall.delete(call);
      try {
        save();
      } catch {
        // The session's directory is gone, and with it the need for a list.
      }
    },
    calls: () => [...byCall.keys()],
  };
}
