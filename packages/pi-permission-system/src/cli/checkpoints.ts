/** Finds the checkpoints that a command is about. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Gate, openGate } from "@pi-permissions/gate";
import { contains } from "@pi-permissions/path-canon";
import type { Checkpoints, History } from "@pi-permissions/recovery";
import { tilde } from "../common/wording.ts";
import type { CommandIo } from "./io.ts";
import { type Line, quiet } from "./report.ts";

export interface Project {
  readonly gate: Gate;
  readonly checkpoints: Checkpoints;
  readonly history: History;
  /** Names the project, if it is not the current directory. */
  readonly heading: readonly Line[];
}

/**
 * In pi, this is the session's project. In a shell it is the nearest directory, from the current one upwards, that has
 * any checkpoint, or the one with this id.
 */
export async function findProject(io: CommandIo, id: string | undefined): Promise<Project> {
  const own = await io.gate();
  const isWanted = ({ history: { checkpoints, damaged } }: Project): boolean =>
    damaged.length > 0 || checkpoints.some((checkpoint) => id === undefined || checkpoint.id === id);
  const here = await projectOf(own, []);
  if (io.sessionOptions || isWanted(here)) return here;
  for (const cwd of directoriesAbove(own.cwd, own.home)) {
    const gate = await openGate({ cwd, home: own.home, projectFiles: "trusted" });
    const project = await projectOf(gate, [[quiet(`In the project ${tilde(cwd, own.home)}:`)]]);
    if (isWanted(project)) return project;
  }
  return here;
}

async function projectOf(gate: Gate, heading: readonly Line[]): Promise<Project> {
  const checkpoints = await gate.checkpoints.open();
  return { gate, checkpoints, history: await checkpoints.list(), heading };
}

/** The search ends at the top of a repository. It stays below the home directory, which holds unrelated projects. */
function directoriesAbove(directory: string, home: string): string[] {
  const above = dirname(directory);
  const isLast = above === directory || existsSync(join(directory, ".git")) || contains(above, home);
  return isLast ? [] : [above, ...directoriesAbove(above, home)];
}
