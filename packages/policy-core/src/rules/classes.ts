/** The patterns that stand for a class of commands or of paths, and not for their text. */
import type { CommandAccess, Place } from "../access.ts";

export const CONTAINED = "@contained";

/** Seen commands are those whose whole effect is known. Each of their patterns matches by one field. */
export const SEEN: ReadonlyMap<string, keyof CommandAccess> = new Map([
  ["@read-only", "readOnly"],
  ["@file-changes", "changesOnlyFiles"],
  ["@git-local", "gitLocal"],
]);

export const COMMAND_CLASSES: readonly string[] = [...SEEN.keys(), CONTAINED];

const PLACES: readonly string[] = ["@skills", "@worktrees"] satisfies Place[];

export function isPlace(pattern: string): boolean {
  return PLACES.includes(pattern);
}

export function isCommandClass(pattern: string): boolean {
  return pattern.startsWith("@") && COMMAND_CLASSES.includes(pattern);
}
