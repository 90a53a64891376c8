import { randomBytes } from "node:crypto";
import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { changesSince } from "./changes.ts";
import { viewDisk } from "./disk-view.ts";
import { type Checkpoint, FORMAT_VERSION, type Header, isSameState } from "./format.ts";
import {
  checkpointsToUndo,
  finishInterrupted,
  type History,
  historyOf,
  readRecords,
  type UndoTarget,
  withoutChangesOfOthers,
} from "./history.ts";
import { CHECKPOINT_LIMITS, type CheckpointOptions, type Settings } from "./options.ts";
import { type LeftAlone, planUndo, type UndoPlan, type UndoStep } from "./plan.ts";
import { prune } from "./prune.ts";
import { restore } from "./restore.ts";
import {
  type CheckpointContext,
  coversPath,
  coversProject,
  holds,
  pathInProject,
  takeSnapshot,
} from "./snapshot.ts";
import { openStore } from "./store.ts";

export interface CheckpointRequest {
  /** Says what the call is, for the list of checkpoints. It is stored, so mask any secret in it. */
  readonly label: string;
  /** The same for every call since the user's last message. */
  readonly turn?: string | undefined;
  /** The real paths that the call is known to change. Outside a repository, only these are covered. */
  readonly paths?: readonly string[] | undefined;
  /** Set this if the call can change nothing but `paths`. It is quicker, and changes elsewhere are not recorded. */
  readonly onlyPaths?: boolean | undefined;
}

/** A checkpoint whose call has not ended yet. */
export interface StartedCheckpoint {
  readonly id: string;
  /** Whether an undo could bring back what is at this real path now, with everything beneath it. */
  holds(path: string): boolean;
  /**
   * Call this when the call has ended, or will not run. Nothing is kept of a call that changed no file.
   * `label` replaces the one in the request.
   */
  finish(label?: string): Promise<Checkpoint | undefined>;
}

export interface UndoResult {
  /** The checkpoint of the undo itself. Undoing that one takes the undo back. */
  readonly id: string;
  readonly done: readonly UndoStep[];
  readonly leftAlone: readonly LeftAlone[];
}

/** Each method rejects with a message for the user. */
export interface Checkpoints {
  /** Saves the files that git could not restore. If the promise rejects, the call has no checkpoint. */
  start(request: CheckpointRequest): Promise<StartedCheckpoint>;
  /**
   * Whether a checkpoint would cover the whole project, or with `onlyPaths` each of the paths. It stores nothing, and
   * does not look at the limits on size.
   */
  wouldCover(request: Pick<CheckpointRequest, "paths" | "onlyPaths">): Promise<boolean>;
  /** With `since`, in milliseconds since the epoch, only the checkpoints that were finished from then on are read. */
  list(options?: { readonly since?: number | undefined }): Promise<History>;
  /** Says what an undo would do. It has no checkpoints if there is nothing to undo. */
  planUndo(target?: UndoTarget & { readonly force?: boolean | undefined }): Promise<UndoPlan>;
  /** Carries out a plan. A file that has changed since the plan was made is left alone, also if the plan is forced. */
  undo(plan: UndoPlan): Promise<UndoResult>;
}

/**
 * The key of the global set of running calls. All sessions of this process share the set, so that none mistakes
 * another's running call for an interrupted one.
 */
const RUNNING: unique symbol = Symbol.for("@pi-permissions/recovery:running");

export function openCheckpoints(options: CheckpointOptions): Checkpoints {
  const project = realpathSync.native(options.project);
  const home = options.env?.HOME ?? homedir();
  const settings: Settings = {
    ...options,
    project,
    containsHome: existsSync(home) && contains(project, realpathSync.native(home)),
    directory: resolve(options.directory),
    isExcluded: options.isExcluded ?? (() => false),
    limits: { ...CHECKPOINT_LIMITS, ...options.limits },
  };
  const store = openStore(settings.directory, settings.project);
  const context: CheckpointContext = { settings, store, indexes: new Map(), hashes: new Map() };
  const globals: typeof globalThis & { [RUNNING]?: Set<string> } = globalThis;
  globals[RUNNING] ??= new Set();
  const running = globals[RUNNING];
  let pruneAt = 0;

  const records = async (): ReturnType<typeof readRecords> => {
    await finishInterrupted(context, (id) => running.has(id));
    return readRecords(store);
  };
  const start = async (
    { label, turn, paths = [], onlyPaths = false }: CheckpointRequest,
    undoes?: string[],
  ): Promise<StartedCheckpoint> => {
    await finishInterrupted(context, (id) => running.has(id));
    // An undo does not prune, because that could drop the very checkpoint that it takes back.
    if (!undoes && store.bytesAdded() >= pruneAt) {
      pruneAt = store.bytesAdded() + settings.limits.projectBytes / 10;
      await prune(store, settings.limits);
    }
    const named = paths
      .filter((path) => contains(settings.project, path))
      .map((path) => pathInProject(path, settings));
    const earlier = store.files("checkpoints").at(-1) ?? "";
    const snapshot = await takeSnapshot(named, undoes ? "undo" : onlyPaths ? "named" : "project", context);
    const header: Header = {
      version: FORMAT_VERSION,
      id: randomBytes(4).toString("hex"),
      time: Date.now(),
      label,
      turn,
      undoes,
    };
    const startedAt = store.putOpen({ ...header, pid: process.pid, saved: [...snapshot.saved] });
    running.add(header.id);

    const finish = async (finalLabel = label): Promise<Checkpoint | undefined> => {
      try {
        const found = await changesSince(snapshot, startedAt, context);
        const meanwhile = await readRecords(
          store,
          store.files("checkpoints").filter((file) => file > earlier),
        );
        const checkpoint = {
          ...header,
          label: finalLabel,
          changes: withoutChangesOfOthers(found, historyOf(meanwhile).checkpoints),
        };
        const isKept = checkpoint.changes.length > 0 || Boolean(undoes?.length);
        if (isKept) store.putCheckpoint(checkpoint);
        store.removeOpen(header.id);
        return isKept ? checkpoint : undefined;
      } finally {
        running.delete(header.id);
      }
    };
    let finishing: Promise<Checkpoint | undefined> | undefined;
    return {
      id: header.id,
      holds: (path) => holds(path, snapshot, settings),
      finish: (finalLabel) => (finishing ??= finish(finalLabel)),
    };
  };

  return {
    start: (request) => start(request),
    async wouldCover({ paths = [], onlyPaths }) {
      if (!onlyPaths) return coversProject(settings);
      return (await Promise.all(paths.map((path) => coversPath(path, settings)))).every(Boolean);
    },
    async list({ since } = {}) {
      if (since === undefined) return historyOf(await records());
      const isRecent = (file: string): boolean =>
        (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= since;
      return historyOf(await readRecords(store, store.files("checkpoints").filter(isRecent)));
    },
    async planUndo({ force = false, ...target } = {}) {
      const plan = await planUndo(checkpointsToUndo(await records(), target), force, context);
      return { ...plan, steps: plan.steps.map(({ change: _, ...step }) => step) };
    },
    async undo(shown) {
      const ids = shown.checkpoints.map(({ id }) => id);
      const paths = shown.steps.map(({ path }) => join(settings.project, path));
      const undoes: string[] = [];
      const own = await start({ label: `undo ${ids.join(" ")}`, paths }, undoes);
      try {
        const { steps, leftAlone } = await safeSteps(shown, own, context);
        const failed = await restore(steps, context);
        // The calls count as undone only if nothing is left to retry or force. Otherwise the next undo picks them
        // again.
        if (failed.length === 0 && !leftAlone.some(({ forceable }) => forceable)) undoes.push(...ids);
        const failedPaths = new Set(failed.map(({ path }) => path));
        const disk = viewDisk(settings);
        const done = steps
          .filter(({ path }) => !failedPaths.has(path))
          // A directory that holds other files has stayed.
          .filter(({ path, action, directory }) => !(action === "remove" && directory && disk.stats(path)))
          .map(({ path, action, directory }) => ({ path, action, directory }));
        return { id: own.id, done, leftAlone: [...leftAlone, ...failed] };
      } finally {
        await own.finish();
      }
    },
  };
}

/**
 * Plans the undo again. A step is kept only if the user was shown it, its file is still as it was then and, unless
 * the undo is forced, the undo's own checkpoint has saved the file's present content.
 */
async function safeSteps(
  shown: UndoPlan,
  own: StartedCheckpoint,
  context: CheckpointContext,
): ReturnType<typeof planUndo> {
  const plan = await planUndo(shown.checkpoints, shown.force, context);
  const wereShown = new Map(shown.steps.map((step) => [step.path, step]));
  const leftAlone = [...plan.leftAlone];
  const steps = plan.steps.filter(({ path, current }) => {
    const isSaved = current.kind !== "file" || own.holds(join(context.settings.project, path));
    const step = wereShown.get(path);
    const isAsShown = step !== undefined && isSameState(step.current, current);
    const why = isAsShown
      ? "what it holds now could not be saved first"
      : "it changed after the plan was shown";
    const isSafe = isAsShown && (isSaved || shown.force);
    if (!isSafe) leftAlone.push({ path, why, forceable: true });
    return isSafe;
  });
  return { ...plan, steps, leftAlone };
}
