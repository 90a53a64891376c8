/** What a subagent and its parent exchange besides requests. Both are best efforts, so neither throws. */
import { heartbeatName, heartbeats, readJson, unnamedChildren, writeJson } from "./files.ts";

/** What a serving session passes on, for a subagent whose spawner cleaned the environment. */
export function readInheritance(directory: string, parentId: string): string | undefined {
  try {
    const { inheritance } = Object(readJson(heartbeats(directory), heartbeatName(parentId)));
    return typeof inheritance === "string" ? inheritance : undefined;
  } catch {
    // The gate refuses every call of a subagent whose inheritance is damaged.
    return "";
  }
}

/** Tells the serving sessions that they have a subagent whose agent is not known. */
export function reportUnnamed(directory: string, ancestors: readonly string[]): void {
  try {
    const serving = ancestors.find((id) => readInheritance(directory, id) !== undefined);
    if (serving !== undefined) writeJson(unnamedChildren(directory), heartbeatName(serving), {});
  } catch {
    // The subagent has also printed the warning itself.
  }
}
