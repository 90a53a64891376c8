/** Reads from the disk that never throw. */
import { type Dirent, readdirSync, realpathSync } from "node:fs";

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

export function childrenOf(directory: string): Dirent[] {
  return attempt(() => readdirSync(directory, { withFileTypes: true })) ?? [];
}
