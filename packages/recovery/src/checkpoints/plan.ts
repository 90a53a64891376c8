/** Decides what an undo would do to each file. It changes nothing. */
import { yieldIfDue } from "../yield.ts";
import { viewDisk } from "./disk-view.ts";
import { type Change, type Checkpoint, type FileState, isSameState } from "./format.ts";
import { originalsOf } from "./originals.ts";
import type { CheckpointContext } from "./snapshot.ts";

export interface UndoStep {
  /** Relative to the project, with `/` between the names. */
  readonly path: string;
  readonly action: "restore" | "remove";
  readonly directory: boolean;
}

export interface LeftAlone {
  readonly path: string;
  readonly why: string;
  /** Whether `force` would undo it all the same. */
  readonly forceable: boolean;
}

export interface UndoPlan {
  /** The checkpoints to take back, oldest first. */
  readonly checkpoints: readonly Checkpoint[];
  readonly force: boolean;
  readonly steps: readonly UndoStep[];
  readonly leftAlone: readonly LeftAlone[];
}

/** A step, with the change that it reverses and with what is at its path now. */
export interface PlannedStep extends UndoStep {
  readonly change: Change;
  readonly current: FileState;
}

/** Reads every original, so it throws if the store is damaged. */
export async function planUndo(
  checkpoints: readonly Checkpoint[],
  force: boolean,
  context: CheckpointContext,
): Promise<Omit<UndoPlan, "steps"> & { steps: PlannedStep[] }> {
  const all = checkpoints.flatMap(({ changes }) => changes);
  const originals = new Map<Change, FileState>();
  for await (const [change, { state }] of originalsOf(all, context)) originals.set(change, state);
  const doubtful = new Set(
    checkpoints.filter(({ interrupted }) => interrupted).flatMap(({ changes }) => changes),
  );
  const disk = viewDisk(context.settings);

  const [steps, leftAlone]: [PlannedStep[], LeftAlone[]] = [[], []];
  for (const [path, changes] of Map.groupBy(all, (change) => change.path)) {
    await yieldIfDue();
    const [change] = changes as [Change];
    const [original = change.before, current] = [originals.get(change), disk.stateOf(path)];
    if (isSameState(original, current)) continue;
    const obstacle = obstacleTo(original, changes, current);
    const conflict = conflictIn(changes, (one) => originals.get(one) ?? one.before, current, doubtful);
    if (obstacle) leftAlone.push({ path, why: obstacle, forceable: false });
    else if (conflict && !force) leftAlone.push({ path, why: conflict, forceable: true });
    else {
      const action = original.kind === "absent" ? "remove" : "restore";
      const directory = (action === "remove" ? current : original).kind === "directory";
      steps.push({ path, action, directory, change, current });
    }
  }
  return { checkpoints, force, steps: steps.sort((a, b) => (a.path < b.path ? -1 : 1)), leftAlone };
}

/** Why the path cannot be undone at all. */
function obstacleTo(original: FileState, changes: readonly Change[], current: FileState): string | undefined {
  if (original.kind === "uncovered") return original.why;
  const after = changes.at(-1)?.after;
  // The call made a directory whose contents the checkpoint does not cover.
  return after?.kind === "uncovered" && current.kind === "directory" ? after.why : undefined;
}

/** Why undoing the path could lose something that is not the call's work. */
function conflictIn(
  changes: readonly Change[],
  originalOf: (change: Change) => FileState,
  current: FileState,
  doubtful: ReadonlySet<Change>,
): string | undefined {
  const followers = [...changes.slice(1).map(originalOf), current];
  const isUntouched = ({ after }: Change, index: number): boolean => {
    const next = followers[index] ?? current;
    return isSameState(after, next) || (after.kind === "directory" && next.kind === "directory");
  };
  if (!changes.every(isUntouched)) return "it has changed since";
  if (changes.some((change) => doubtful.has(change)))
    return "the call was interrupted, so this change may be yours";
  if (changes.some(({ movedIn }) => movedIn)) return "it was moved here, and may be the only copy";
  return current.kind === "uncovered"
    ? `what it holds now could not be saved first, because ${current.why}`
    : undefined;
}
