import type { Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { display, generalise, keyOf, startOf, unknown } from "../partial.ts";

export interface Directory {
  /** The path as `$PWD` gives it, which may contain links. */
  readonly logical: Word;
  /** What the kernel resolves a relative path from, if that is known. */
  readonly real: string | undefined;
  /** Whether the directory is on disk now, and so may contain links. */
  readonly exists: boolean;
}

const SOURCE = "$PWD";

export const UNKNOWN_DIRECTORY: Directory = { logical: unknown(SOURCE), real: undefined, exists: true };

/** Merges the possible directories of two branches. Returns `left` itself if `right` adds nothing. */
export function joinDirectories(
  left: readonly Directory[],
  right: readonly Directory[],
  widens: boolean,
): readonly Directory[] {
  if (left === right || left.includes(UNKNOWN_DIRECTORY)) return left;
  const added = right.filter((theirs) => !left.some((ours) => covers(ours, theirs)));
  if (added.length === 0) return left;
  if (widens) return [...left, UNKNOWN_DIRECTORY];
  const all = [...left, ...added];
  return all.length <= BUDGETS.alternatives ? all : fold(all);
}

function covers({ logical: ours, exists }: Directory, theirs: Directory): boolean {
  if (keyOf(ours) === keyOf(theirs.logical)) return true;
  if (typeof ours === "string" || exists || theirs.exists || ours.gap !== "name" || ours.suffix !== "")
    return false;
  return isConfined(theirs) && display(theirs.logical).startsWith(ours.prefix);
}

function isConfined({ logical, real }: Directory): boolean {
  return typeof logical === "string"
    ? logical === real
    : logical.gap !== "any" && !logical.suffix.includes("..");
}

/**
 * Each `cd` that may fail doubles the possible directories, and most of them do not exist. This replaces
 * those with one partly known directory below their common parent.
 */
function fold(all: readonly Directory[]): readonly Directory[] {
  const foldable = all.filter((directory) => !directory.exists && isConfined(directory));
  const kept = all.filter((directory) => !foldable.includes(directory));
  if (kept.length >= BUDGETS.alternatives) return [...kept.slice(0, BUDGETS.alternatives), UNKNOWN_DIRECTORY];
  const spellings = foldable.map(({ logical }) => logical);
  const { prefix } = generalise(spellings, SOURCE);
  return [...kept, somewhereBeneath(prefix)];
}

const LONGEST_SPELLING = 512;

/** Keeps a long chain of `cd`s into directories that are not on disk from growing without end. */
export function withBoundedLength(directory: Directory): Directory {
  const { logical, exists } = directory;
  if (display(logical).length <= LONGEST_SPELLING || (exists && typeof logical === "string"))
    return directory;
  return !exists && isConfined(directory)
    ? somewhereBeneath(startOf(logical).slice(0, LONGEST_SPELLING / 2))
    : UNKNOWN_DIRECTORY;
}

function somewhereBeneath(start: string): Directory {
  const parent = start.slice(0, start.lastIndexOf("/") + 1);
  if (parent === "") return UNKNOWN_DIRECTORY;
  return { logical: { ...unknown(SOURCE, "name"), prefix: parent }, real: undefined, exists: false };
}
