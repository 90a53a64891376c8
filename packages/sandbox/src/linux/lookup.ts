/** Follows a path as far as bubblewrap will be able to. */
import { lstatSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { encodePath } from "@pi-permissions/path-canon";
import { hasPlaceholderMode } from "./placeholders.ts";

/** Where a lookup ended: at the path itself, or at the first of its parents that is no directory or is `closed`. */
export interface Found {
  readonly path: string;
  readonly kind: "directory" | "placeholder" | "closed" | "file" | "link" | "missing";
}

/** In a user namespace root has no power over other users' files, so it may find a directory closed there. */
function isClosedToRoot({ uid, gid, mode }: Stats): boolean {
  if (process.getuid?.() !== 0) return false;
  if (uid === 0) return !(mode & 0o100);
  return !(mode & (process.getgroups?.().includes(gid) ? 0o010 : 0o001));
}

function examine(path: string): Found {
  let stats: Stats | undefined;
  try {
    stats = lstatSync(encodePath(path), { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EACCES") return { path: dirname(path), kind: "closed" };
    throw error;
  }
  if (!stats) return { path, kind: "missing" };
  if (!stats.isDirectory()) return { path, kind: stats.isSymbolicLink() ? "link" : "file" };
  if (isClosedToRoot(stats)) return { path, kind: "closed" };
  return { path, kind: hasPlaceholderMode(stats.mode) ? "placeholder" : "directory" };
}

/** It remembers what it has seen, so make one for each call. */
export function createLookup(): (path: string) => Found {
  const seen = new Map<string, Found>([["/", { path: "/", kind: "directory" }]]);
  return function lookUp(path): Found {
    let found = seen.get(path);
    if (!found) {
      const parent = lookUp(dirname(path));
      found = parent.kind === "directory" || parent.kind === "placeholder" ? examine(path) : parent;
      seen.set(path, found);
    }
    return found;
  };
}
