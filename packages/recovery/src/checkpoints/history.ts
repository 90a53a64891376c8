/** Reads the finished checkpoints of a project, and picks those to undo. */
import { isRunning, yieldIfDue } from "@pi-permissions/path-canon";
import { viewDisk } from "./disk-view.ts";
import { type Change, type Checkpoint, isSameState } from "./format.ts";
import type { CheckpointContext } from "./snapshot.ts";
import type { Store, Stored } from "./store.ts";

/** Says what to undo. The default is the last call that changed files and has not been undone. */
export interface UndoTarget {
  /** A checkpoint's id. The id of an undo's own checkpoint reverses that undo. */
  readonly id?: string | undefined;
  /** Every call of this turn. `true` means the turn of the last call. */
  readonly turn?: string | true | undefined;
}

export type ListedCheckpoint = Checkpoint & { readonly undone: boolean };

export interface History {
  /** Oldest first. */
  readonly checkpoints: readonly ListedCheckpoint[];
  /** A sentence for each record that cannot be read. */
  readonly damaged: readonly string[];
}

export async function readRecords(
  store: Store,
  files: readonly string[] = store.files("checkpoints"),
): Promise<Stored<Checkpoint>[]> {
  const records: Stored<Checkpoint>[] = [];
  for (const file of files) {
    records.push(store.readCheckpoint(file));
    await yieldIfDue();
  }
  return records;
}

export function historyOf(records: readonly Stored<Checkpoint>[]): History {
  const checkpoints = records.flatMap((record) => ("value" in record ? [record.value] : []));
  const undone = new Set<string>();
  // An undo counts only if it has not been undone itself.
  for (const { id, undoes = [] } of checkpoints.toReversed())
    if (!undone.has(id)) for (const other of undoes) undone.add(other);
  return {
    checkpoints: checkpoints.map((checkpoint) => ({ ...checkpoint, undone: undone.has(checkpoint.id) })),
    damaged: records.flatMap((record) => ("damage" in record ? [`${record.file} ${record.damage}.`] : [])),
  };
}

/** The checkpoints that the target names, oldest first. Throws if a damaged record could be among them. */
export function checkpointsToUndo(
  records: readonly Stored<Checkpoint>[],
  { id, turn }: UndoTarget,
): Checkpoint[] {
  const { checkpoints } = historyOf(records);
  const calls = checkpoints.filter(({ undoes }) => !undoes);
  const wanted = turn === true ? calls.at(-1)?.turn : turn;
  const remaining = calls.filter(({ undone }) => !undone);
  const chosen =
    id !== undefined
      ? checkpoints.filter((checkpoint) => checkpoint.id === id)
      : wanted === undefined
        ? remaining.slice(-1)
        : remaining.filter((call) => call.turn === wanted);

  const first = records.findIndex((record) => "value" in record && record.value.id === chosen[0]?.id);
  const suspects =
    id === undefined
      ? records.slice(Math.max(0, first - Number(wanted !== undefined)))
      : records.filter(({ file }) => file.endsWith(`-${id}.json`));
  const [damage] = historyOf(suspects).damaged;
  if (damage) throw new Error(`The checkpoint store is damaged: ${damage}`);
  if (id !== undefined && chosen.length === 0) throw new Error(`This project has no checkpoint "${id}".`);
  return chosen;
}

/** Leaves out the changes that another call, in this process or another, has recorded in the meantime. */
export function withoutChangesOfOthers(
  changes: readonly Change[],
  meanwhile: readonly Checkpoint[],
): Change[] {
  const claims = Map.groupBy(
    meanwhile.flatMap((checkpoint) => checkpoint.changes),
    ({ path }) => path,
  );
  return changes.filter(({ path, before, after }) => {
    const [first, last] = [claims.get(path)?.at(0), claims.get(path)?.at(-1)];
    return !(first && last && isSameState(first.before, before) && isSameState(last.after, after));
  });
}

/** Finishes the checkpoints of processes that ended during a call. Only the files that they stored can be compared. */
export async function finishInterrupted(
  { store, settings }: CheckpointContext,
  isOpenHere: (id: string) => boolean,
): Promise<void> {
  for (const file of store.files("open")) {
    const open = store.readOpen(file);
    if (!("value" in open)) continue;
    const { pid, saved, ...header } = open.value;
    if (pid === process.pid ? isOpenHere(header.id) : isRunning(pid)) continue;
    const disk = viewDisk(settings);
    const changes: Change[] = [];
    for (const [path, before] of saved.filter(([, { kind }]) => kind !== "uncovered")) {
      const after = disk.stateOf(path);
      if (!isSameState(before, after)) changes.push({ path, before, after });
      await yieldIfDue();
    }
    const isFinished = store.files("checkpoints").some((one) => one.endsWith(`-${header.id}.json`));
    if (changes.length > 0 && !isFinished) store.putCheckpoint({ ...header, interrupted: true, changes });
    store.removeOpen(header.id);
  }
}
