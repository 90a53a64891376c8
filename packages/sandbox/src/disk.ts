import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";

/** What a look at the disk gives, or nothing if the thing is gone or may not be seen. */
export function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** The real path of something that may not exist. */
export function realPath(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? resolve(path);
}

/** The directories above an absolute path, the nearest first. */
export const parentsOf = (path: string): string[] =>
  path === dirname(path) ? [] : [dirname(path), ...parentsOf(dirname(path))];
