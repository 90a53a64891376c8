/** The patterns that stand for a class of commands, and not for their text. */
import type { CommandAccess } from "../access.ts";

export const CONTAINED = "@contained";

/** Seen commands are those whose whole effect is known. Each of their patterns matches by one field. */
export const SEEN: ReadonlyMap<string, keyof CommandAccess> = new Map([
  ["@read-only", "readOnly"],
  ["@file-changes", "changesOnlyFiles"],
  ["@git-local", "gitLocal"],
]);

export const COMMAND_CLASSES: readonly string[] = [...SEEN.keys(), CONTAINED];

export function isCommandClass(pattern: string): boolean {
  return pattern.startsWith("@") && COMMAND_CLASSES.includes(pattern);
}
