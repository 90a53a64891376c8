/** The mode of one session: where it starts, how it follows the session's ancestors, and what the agent is told. */
import { writeAtomically } from "../config/state.ts";
import type { Layout } from "../host/host.ts";
import { isMode, MODE_LIST, type Mode, stricterMode } from "./mode.ts";
import { type ModeSource, modeFile, refreshed, savedMode } from "./saved.ts";

export interface ModeOptions {
  readonly sessionId: string;
  /** The value of `--permission-mode`, as the user gave it. One that names no mode means plan mode. */
  readonly modeFlag?: string | undefined;
  /** The file of the session that this one is a fork of. */
  readonly forkedFrom?: string | undefined;
  /** Tells the user why the mode may not be what they expect. */
  warn?(message: string): void;
}

export interface SessionModes {
  current(): Mode;
  /** Call this only for a human. It throws if the mode is looser than that of the session's parent. */
  set(mode: Mode): void;
  /** Text for the agent, if plan mode has begun or ended since it was last told. `remind` repeats that it is on. */
  news(options?: { readonly remind?: boolean }): string | undefined;
  /** Call this when the session is about to be reloaded or replaced, so that the next one is not silently looser. */
  handOver(): void;
}

interface HandOver {
  readonly sessionId: string;
  readonly mode: Mode;
  readonly knowsOfPlan: boolean;
}

// A reload loads this module again, so the state is kept in a global.
const HAND_OVER: unique symbol = Symbol.for("@pi-permissions/gate:mode");
const globals: typeof globalThis & { [HAND_OVER]?: HandOver | undefined } = globalThis;

const PLAN_IS_ON =
  "[pi-permission-system] Plan mode is on. Explore by reading, searching and read-only commands, and then present a " +
  "plan to the user. Whatever may change something is refused: edits, redirects, builds, tests and other tools. " +
  "Only the user can end plan mode.";
const PLAN_HAS_ENDED = "[pi-permission-system] The user has ended plan mode, so you may make changes again.";

/** `inherited` is undefined unless the session is a subagent. `sources` gives what its own subagents inherit. */
export function openModes(
  options: ModeOptions & { readonly mode?: Mode | undefined },
  layout: Layout,
  inherited: readonly ModeSource[] | undefined,
): SessionModes & { sources(): ModeSource[] } {
  const { sessionId, warn } = options;
  const file = modeFile(layout, sessionId);
  const saved = savedMode(file) ?? savedByOrigin(options.forkedFrom, layout);
  const previous = inherited ? undefined : globals[HAND_OVER];
  if (previous) globals[HAND_OVER] = undefined;
  const isReload = previous?.sessionId === sessionId;
  const flag = options.modeFlag ?? options.mode;

  let ancestors = inherited ?? [];
  const limit = (): Mode => {
    ancestors = ancestors.map(refreshed);
    if (ancestors.length > 0) return ancestors.map(({ mode }) => mode).reduce(stricterMode);
    return inherited ? "normal" : "yolo";
  };
  const firstMode = (): Mode => {
    if (isReload) return previous.mode;
    const resumed = stricterMode(saved ?? "normal", "normal");
    if (previous) {
      const keepsYolo = flag === "yolo" && resumed === "normal";
      return keepsYolo ? previous.mode : stricterMode(previous.mode, resumed);
    }
    // A subagent with no mode of its own adds no limit to its parent's.
    if (flag === undefined) return inherited && resumed === "normal" ? "yolo" : resumed;
    if (isMode(flag)) return flag;
    warn?.(
      `--permission-mode must be one of ${MODE_LIST}, not "${flag}". The session is in plan mode instead.`,
    );
    return "plan";
  };
  let own = firstMode();
  let knowsOfPlan = isReload ? previous.knowsOfPlan : saved === "plan";
  const current = (): Mode => stricterMode(own, limit());

  const save = (): void => {
    try {
      writeAtomically(file, own);
    } catch (error) {
      warn?.(
        `The mode could not be saved, so running subagents and a later resume will not have it: ${error}`,
      );
    }
  };
  // Only plan and careful mode are resumed, so most sessions need no file.
  const onDisk = savedMode(file);
  if (onDisk ? onDisk !== own : own === "plan" || own === "careful") save();

  return {
    current,
    sources: () => [...ancestors, { mode: ancestors.length > 0 ? own : current(), file }],
    set(mode) {
      const most = limit();
      if (stricterMode(mode, most) !== mode)
        throw new Error(`A subagent's mode cannot be looser than its parent's, which is ${most}.`);
      own = mode;
      save();
    },
    news({ remind = false } = {}) {
      const [knew, isPlan] = [knowsOfPlan, current() === "plan"];
      knowsOfPlan = isPlan;
      if (isPlan) return remind || !knew ? PLAN_IS_ON : undefined;
      return knew ? PLAN_HAS_ENDED : undefined;
    },
    handOver() {
      if (!inherited) globals[HAND_OVER] = { sessionId, mode: own, knowsOfPlan };
    },
  };
}

/** pi names a session's file `<time>_<id>.jsonl`. */
function savedByOrigin(sessionFile: string | undefined, layout: Layout): Mode | undefined {
  const id = /Z_([^/\\]+)\.jsonl$/.exec(sessionFile ?? "")?.[1];
  return id === undefined ? undefined : savedMode(modeFile(layout, id));
}
