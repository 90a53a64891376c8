/** Carries out the steps of an undo. Each file is replaced in one step, and no symbolic link is followed. */
import { chmodSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodePath, yieldIfDue } from "@pi-permissions/path-canon";
import { ancestorsOf, parentOf, viewDisk } from "./disk-view.ts";
import type { Settings } from "./options.ts";
import { type Original, originalsOf } from "./originals.ts";
import type { LeftAlone, PlannedStep } from "./plan.ts";
import type { CheckpointContext } from "./snapshot.ts";

/** The name is fixed, so that running an undo again removes what a killed one left. */
const STAGED = ".pi-permissions-undo.tmp";

/** Returns the steps that failed. One failure does not stop the others. */
export async function restore(
  steps: readonly PlannedStep[],
  context: CheckpointContext,
): Promise<LeftAlone[]> {
  const { settings } = context;
  const failed = new Map<string, string>();
  const attempt = async (path: string, action: () => void): Promise<void> => {
    await yieldIfDue();
    try {
      if (!failed.has(path)) action();
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      failed.set(path, code ? `it could not be written (${code})` : message);
    }
  };
  const directories = steps.filter(({ action, directory }) => directory && action === "restore");

  // The call may have made a directory read-only.
  for (const { path, current } of steps)
    if (current.kind === "directory")
      await attempt(path, () => setDirectoryMode(path, (current.mode ?? 0o755) | 0o700, settings));
  for (const step of steps.toReversed()) await attempt(step.path, () => clear(step, settings));
  for (const { path } of directories) await attempt(path, () => makeDirectory(path, settings));
  const files = steps.filter(({ action, directory }) => !directory && action === "restore");
  for await (const [{ path }, original] of originalsOf(
    files.map(({ change }) => change),
    context,
  ))
    await attempt(path, () => replace(path, original, settings));
  for (const {
    path,
    change: { before },
  } of directories.toReversed())
    if (before.kind === "directory" && before.mode !== undefined)
      await attempt(path, () => setDirectoryMode(path, before.mode ?? 0, settings));
  return [...failed].map(([path, why]) => ({ path, why, forceable: false }));
}

function onDisk(path: string, { project }: Settings): string | Buffer {
  return encodePath(join(project, path));
}

/** Removes what the call made. A file that is only to be replaced stays until its original is ready. */
function clear({ path, action, directory }: PlannedStep, settings: Settings): void {
  const stats = viewDisk(settings).stats(path);
  if (!stats || (action === "restore" && directory === stats.isDirectory())) return;
  try {
    if (stats.isDirectory()) rmdirSync(onDisk(path, settings));
    else rmSync(onDisk(path, settings));
  } catch (error) {
    if (!["ENOTEMPTY", "EEXIST"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    // A directory that holds ignored or newer files stays.
    if (action === "restore") throw new Error("a directory that holds other files is in its place");
  }
}

function makeDirectory(path: string, settings: Settings): void {
  for (const directory of [...ancestorsOf(path).reverse(), path]) {
    const stats = viewDisk(settings).stats(directory);
    if (!stats) mkdirSync(onDisk(directory, settings));
    else if (!stats.isDirectory()) throw new Error(`${directory} is no longer a directory`);
  }
}

function setDirectoryMode(path: string, mode: number, settings: Settings): void {
  if (viewDisk(settings).stats(path)?.isDirectory()) chmodSync(onDisk(path, settings), mode);
}

function replace(path: string, { state, content }: Original, settings: Settings): void {
  if (state.kind === "uncovered") throw new Error(state.why);
  makeDirectory(parentOf(path), settings);
  const staged = onDisk(join(parentOf(path), STAGED), settings);
  rmSync(staged, { force: true });
  try {
    if (state.kind === "link") symlinkSync(encodePath(state.target), staged);
    else if (state.kind === "file" && content) {
      writeFileSync(staged, content, { flag: "wx", mode: 0o600 });
      chmodSync(staged, state.mode);
    }
    renameSync(staged, onDisk(path, settings));
  } finally {
    rmSync(staged, { force: true });
  }
}
