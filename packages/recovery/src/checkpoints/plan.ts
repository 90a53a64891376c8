/** Decides what an undo would do to each file. It changes nothing. */
import { yieldIfDue } from "@pi-permissions/path-canon";
import { NOT_A_FILE, viewDisk } from "./disk-view.ts";
import { type Change, type Checkpoint, type FileState, isNewFile, isSameState } from "./format.ts";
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
  readonly steps: readonly ShownStep[];
  readonly leftAlone: readonly LeftAlone[];
}

interface ShownStep extends UndoStep {
  /** What was at the path when the plan was made. */
  readonly current: FileState;
}

/** A step, with the change that it reverses. */
export interface PlannedStep extends ShownStep {
  readonly change: Change;
}

/** Reads every original, so it throws if the store is damaged. */
export async function planUndo(
  checkpoints: readonly Checkpoint[],
  force: boolean,
  context: CheckpointContext,
): Promise<Omit<UndoPlan, "steps"> & { steps: PlannedStep[] }> {
  const all = checkpoints.flatMap(({ changes }) => changes);
  const { originals, unrecoverable } = await readOriginals(all, context);
  const doubtful = new Set(
    checkpoints.filter(({ interrupted }) => interrupted).flatMap(({ changes }) => changes),
  );
  const disk = viewDisk(context.settings);
  // A call that deletes a file may have renamed, packed or converted it, and then its new files are the only copy.
  const sources = new Map(
    checkpoints.flatMap(({ changes }) => {
      const lost = changes.find(
        (change) => unrecoverable.has(change) && change.after.kind === "absent" && !disk.stats(change.path),
      );
      return lost ? changes.filter(isNewFile).map((change): [Change, string] => [change, lost.path]) : [];
    }),
  );

  const [steps, leftAlone]: [PlannedStep[], LeftAlone[]] = [[], []];
  for (const [path, changes] of Map.groupBy(all, (change) => change.path)) {
    await yieldIfDue();
    const [change] = changes as [Change];
    const [original = change.before, current] = [originals.get(change), disk.stateOf(path)];
    if (isSameState(original, current)) continue;
    const obstacle = obstacleTo(original, changes, current);
    const conflict = withUnsaved(
      conflictIn(changes, (one) => originals.get(one) ?? one.before, current, { doubtful, sources }),
      current,
    );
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

/** The state from before each change, and the changes whose old content exists nowhere. */
async function readOriginals(
  changes: readonly Change[],
  context: CheckpointContext,
): Promise<{ originals: Map<Change, FileState>; unrecoverable: Set<Change> }> {
  const originals = new Map<Change, FileState>();
  const unrecoverable = new Set<Change>();
  for await (const [change, { state, isInGit }] of originalsOf(changes, context)) {
    originals.set(change, state);
    if (state.kind === "uncovered" && state.why !== NOT_A_FILE && !isInGit) unrecoverable.add(change);
  }
  return { originals, unrecoverable };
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
  { doubtful, sources }: { doubtful: ReadonlySet<Change>; sources: ReadonlyMap<Change, string> },
): string | undefined {
  const followers = [...changes.slice(1).map(originalOf), current];
  const isUntouched = ({ after }: Change, index: number): boolean => {
    const next = followers[index] ?? current;
    return isSameState(after, next) || (after.kind === "directory" && next.kind === "directory");
  };
  const touched = changes.find((change, index) => !isUntouched(change, index))?.after;
  if (touched?.kind === "uncovered" && touched.stamp === "")
    return `it may have changed since, and was not recorded because ${touched.why}`;
  if (touched) return "it has changed since";
  if (changes.some((change) => doubtful.has(change)))
    return "the call was interrupted, so this change may be yours";
  if (changes.some(({ movedIn }) => movedIn)) return "it was moved here, and may be the only copy";
  const source = changes.map((change) => sources.get(change)).find(Boolean);
  return source && `it may be all that is left of ${source}, which cannot be brought back`;
}

/** The user must know before forcing an undo that it could not be taken back. */
function withUnsaved(conflict: string | undefined, current: FileState): string | undefined {
  if (current.kind !== "uncovered") return conflict;
  const unsaved = `what it holds now would be lost for good, because ${current.why}`;
  return conflict ? `${conflict}, and ${unsaved}` : unsaved;
}
