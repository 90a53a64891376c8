import type { Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { blur, keyOf, spell, unknown } from "../partial.ts";

/** A working directory. */
export interface Directory {
  /** As `$PWD` spells it. */
  readonly logical: Word;
  /** What the kernel resolves a relative path from, if that is known. */
  readonly real: string | undefined;
  /** Whether it is on disk now, and so may hold links. */
  readonly exists: boolean;
}

const SOURCE = "$PWD";

export const ANYWHERE: Directory = { logical: unknown(SOURCE), real: undefined, exists: true };

/** The directories where two branches meet. Returns `left` itself if `right` adds nothing. */
export function joinDirectories(
  left: readonly Directory[],
  right: readonly Directory[],
  widens: boolean,
): readonly Directory[] {
  if (left === right || left.includes(ANYWHERE)) return left;
  const added = right.filter((theirs) => !left.some((ours) => covers(ours, theirs)));
  if (added.length === 0) return left;
  if (widens) return [...left, ANYWHERE];
  const all = [...left, ...added];
  return all.length <= BUDGETS.alternatives ? all : fold(all);
}

function covers({ logical: ours, exists }: Directory, theirs: Directory): boolean {
  if (keyOf(ours) === keyOf(theirs.logical)) return true;
  if (typeof ours === "string" || exists || theirs.exists || ours.gap !== "name" || ours.suffix !== "")
    return false;
  return isConfined(theirs) && spell(theirs.logical).startsWith(ours.prefix);
}

function isConfined({ logical, real }: Directory): boolean {
  return typeof logical === "string"
    ? logical === real
    : logical.gap !== "any" && !logical.suffix.includes("..");
}

/**
 * Each `cd` that may fail doubles the possibilities, and nearly all of them are not on disk. Those become one
 * directory somewhere beneath their common parent.
 */
function fold(all: readonly Directory[]): readonly Directory[] {
  const foldable = all.filter((directory) => !directory.exists && isConfined(directory));
  const kept = all.filter((directory) => !foldable.includes(directory));
  if (kept.length >= BUDGETS.alternatives) return [...kept.slice(0, BUDGETS.alternatives), ANYWHERE];
  const { prefix } = blur(
    foldable.map(({ logical }) => logical),
    SOURCE,
  );
  const parent = prefix.slice(0, prefix.lastIndexOf("/") + 1);
  if (parent === "") return [...kept, ANYWHERE];
  return [
    ...kept,
    { logical: { ...unknown(SOURCE, "name"), prefix: parent }, real: undefined, exists: false },
  ];
}
