/** What a subagent and its parent exchange besides requests. A session can go on without any of it, so nothing here throws. */
import {
  attendedName,
  heartbeatName,
  heartbeats,
  mailbox,
  readJson,
  unnamedChildren,
  writeJson,
} from "./files.ts";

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

/** Tells a subagent that this session's human is answering its request. */
export function reportAttended(directory: string, sessionId: string, requestId: string): void {
  try {
    writeJson(mailbox(directory, sessionId).responses, attendedName(`${requestId}.json`), {});
  } catch {
    // The subagent keeps its time limit, and its question is withdrawn when that passes.
  }
}
