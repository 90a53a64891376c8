/** `undo`, and `undo --list`. */
import type { Checkpoint, History, UndoPlan, UndoResult } from "@pi-permissions/recovery";
import { counted } from "../../common/wording.ts";
import { findProject, type Project } from "../checkpoints.ts";
import { type CommandIo, requireHuman } from "../io.ts";
import {
  cut,
  EXIT,
  type Line,
  localTime,
  quiet,
  type Report,
  section,
  strong,
  UsageError,
} from "../report.ts";

export interface UndoOptions {
  readonly id?: string | undefined;
  readonly turn?: boolean | undefined;
  readonly list?: boolean | undefined;
  readonly limit: number;
  readonly force?: boolean | undefined;
  readonly yes?: boolean | undefined;
}

/** A list shows this many files of each checkpoint, unless it is about one checkpoint. */
const LISTED_FILES = 10;
const NOTHING_UNDONE = "Nothing was undone.";

export async function undo(io: CommandIo, { id, turn, force, yes }: UndoOptions): Promise<Report> {
  if (id !== undefined && turn) throw new UsageError("Give either an id or --turn.");
  requireHuman(io, "undo its own calls");
  const project = await findProject(io, id);
  const plan = await project.checkpoints.planUndo({ id, force, turn: turn ? (io.turn ?? true) : undefined });
  const ids = plan.checkpoints.map((checkpoint) => checkpoint.id);
  const steps = plan.steps.map(({ path, action, directory }) => ({ path, action, directory }));
  const json = { project: project.gate.cwd, checkpoints: ids, steps, leftAlone: plan.leftAlone };
  const notDone = (lines: Line[]): Report => ({ code: EXIT.failed, json: { ...json, undo: null }, lines });
  if (ids.length === 0) return notDone([[whyNothing(project, turn)]]);

  const again = [io.name, "undo", id, turn && "--turn"].filter(Boolean).join(" ");
  const calls = [...project.heading, ...plan.checkpoints.map(titleOf)];
  const details = [...calls, ...stepLines(plan.steps, PLANNED), ...leftAloneLines(plan, again)];
  const refusal = await confirmPlan(io, plan, { details, again, yes });
  if (refusal) return notDone(refusal);

  const result = await project.checkpoints.undo(plan);
  return {
    code: result.leftAlone.length > 0 ? EXIT.failed : EXIT.ok,
    json: { ...json, steps: result.done, leftAlone: result.leftAlone, undo: result.id },
    lines: [
      ...calls,
      ...stepLines(result.done, DONE),
      ...leftAloneLines(result, again),
      ...section([[summaryOf(result, io)]]),
    ],
  };
}

/** Resolves to what to tell the user if the plan is not to be carried out. `again` is the command as it was typed. */
async function confirmPlan(
  io: CommandIo,
  { steps, leftAlone, force }: UndoPlan,
  { details, again, yes }: { details: readonly Line[]; again: string; yes: boolean | undefined },
): Promise<Line[] | undefined> {
  // A plan with no steps is carried out too. That marks its calls as undone, so the next undo reaches earlier ones.
  if (steps.length === 0)
    return leftAlone.some(({ forceable }) => forceable) ? [...details, [], [NOTHING_UNDONE]] : undefined;
  if (yes) return undefined;
  if (io.confirm) return (await io.confirm("Undo these changes?", details)) ? undefined : [[NOTHING_UNDONE]];
  return [...details, [], [`${NOTHING_UNDONE} To do it: ${again}${force ? " --force" : ""} --yes`]];
}

function summaryOf({ id, done, leftAlone }: UndoResult, io: CommandIo): string {
  if (done.length > 0) return `Undone. To take the undo back: ${io.name} undo ${id}`;
  return leftAlone.length > 0 ? NOTHING_UNDONE : "These files are already as they were before.";
}

function whyNothing({ gate, history }: Project, turn?: boolean): string {
  if (history.checkpoints.length > 0)
    return `There is nothing to undo${turn ? " since your last message" : ""}.`;
  return gate.config.current().settings.checkpoints
    ? "This project has no checkpoints."
    : 'This project has no checkpoints. To take them, set "checkpoints": true in the config.';
}

function titleOf({ id, time, label }: Pick<Checkpoint, "id" | "time" | "label">): Line {
  return [strong(id), quiet(`  ${localTime(time)}  `), cut(label, 100)];
}

const PLANNED = { restore: "restore", remove: "remove" };
const DONE = { restore: "restored", remove: "removed" };

function stepLines(steps: UndoResult["done"], words: typeof PLANNED): Line[] {
  return steps.map(({ action, path, directory }) => fileLine(words[action], path, directory));
}

function fileLine(word: string, path: string, isDirectory: boolean): Line {
  return [quiet(`  ${word.padEnd(9)}`), isDirectory ? `${path}/` : path];
}

function leftAloneLines({ leftAlone }: Pick<UndoPlan, "leftAlone">, again: string): Line[] {
  const forceable = leftAlone.filter((one) => one.forceable).length;
  const lines = leftAlone.map(({ path, why }): Line => [`  ${path}`, quiet(`: ${why}`)]);
  const advice = `To take back ${counted(forceable, "such path")} all the same: ${again} --force`;
  return section([...lines, ...(forceable > 0 ? [[advice]] : [])], "Left alone");
}

export async function listCheckpoints(io: CommandIo, { id, limit }: UndoOptions): Promise<Report> {
  const project = await findProject(io, id);
  const { checkpoints, damaged } = project.history;
  const matching = checkpoints.filter((checkpoint) => id === undefined || checkpoint.id === id);
  if (id !== undefined && matching.length === 0) throw new Error(`This project has no checkpoint "${id}".`);
  const entries = matching.slice(-limit).map(entryOf);
  const shownFiles = id === undefined ? LISTED_FILES : Infinity;

  const linesOf = (entry: Entry): Line[] => {
    const { files, undone, interrupted } = entry;
    const rest = `  and ${files.length - shownFiles} more: ${io.name} undo --list ${entry.id}`;
    return [
      [...titleOf(entry), quiet(`${undone ? "  · undone" : ""}${interrupted ? "  · interrupted" : ""}`)],
      ...files.slice(0, shownFiles).map(({ change, path, directory }) => fileLine(change, path, directory)),
      ...(files.length > shownFiles ? [[quiet(rest)]] : []),
    ];
  };
  const more = `The last ${limit} of ${counted(matching.length, "checkpoint")}. --limit shows more.`;
  return {
    json: { project: project.gate.cwd, checkpoints: entries, damaged },
    lines: [
      ...project.heading,
      ...(entries.length === 0 ? [[whyNothing(project)]] : entries.flatMap(linesOf)),
      ...section(matching.length > limit ? [[quiet(more)]] : []),
      ...section(
        damaged.map((sentence) => [`  ${sentence}`]),
        "Damaged",
      ),
    ],
  };
}

interface Entry extends Pick<Checkpoint, "id" | "time" | "label" | "turn" | "undoes"> {
  readonly undone: boolean;
  readonly interrupted: boolean;
  readonly files: readonly { path: string; change: "created" | "deleted" | "changed"; directory: boolean }[];
}

function entryOf(checkpoint: History["checkpoints"][number]): Entry {
  const { id, time, label, turn, undoes, undone, interrupted = false } = checkpoint;
  const files = checkpoint.changes.map(({ path, before, after }): Entry["files"][number] => ({
    path,
    change: before.kind === "absent" ? "created" : after.kind === "absent" ? "deleted" : "changed",
    directory: (after.kind === "absent" ? before : after).kind === "directory",
  }));
  return { id, time, label, turn, undoes, undone, interrupted, files };
}
