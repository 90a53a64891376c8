/**
 * A session's mode on disk, for its running subagents and for a later resume. It is kept with the gate's state, which
 * is protected, because the agent could edit pi's session file.
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../config/state.ts";
import { stateDirectoryOf } from "../config/state-directory.ts";
import { attempt } from "../disk.ts";
import type { Layout } from "../host/host.ts";
import { isMode, type Mode, stricterMode } from "./mode.ts";

/** A session's mode at the time when it started a subagent, and the file that holds any later one. */
export interface ModeSource {
  readonly mode: Mode;
  readonly file: string;
}

export function modeFile(layout: Layout, sessionId: string): string {
  return join(stateDirectoryOf(layout), "modes", digest(sessionId));
}

/** Returns undefined if no mode was saved. A file that cannot be understood means plan mode. */
export function savedMode(file: string): Mode | undefined {
  if (!existsSync(file)) return undefined;
  const text = attempt(() => readFileSync(file, "utf8"));
  return isMode(text) ? text : "plan";
}

/** The source as it is now. A file can keep yolo mode on, but never switch it on. */
export function refreshed({ mode, file }: ModeSource): ModeSource {
  return { file, mode: stricterMode(savedMode(file) ?? mode, mode === "yolo" ? "yolo" : "normal") };
}
