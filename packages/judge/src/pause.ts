import type { Result } from "./model.ts";

const FAILURES_BEFORE_PAUSE = 3;
const PAUSE_MINUTES = 5;

export interface Pause {
  /** Why this model is paused, or undefined if it may be asked. */
  reason(model: string): string | undefined;
  note(model: string, result: Result): void;
}

/** Pauses a model that keeps failing, so that it does not delay every dialog. One try follows each pause. */
export function createPause(warn: (message: string) => void): Pause {
  let streak = { model: "", failures: 0, until: 0, last: "" };
  const describe = (): string => `paused after ${streak.failures} failures in a row (${streak.last})`;
  return {
    reason: (model) => (model === streak.model && Date.now() < streak.until ? describe() : undefined),
    note(model, { kind, reason }) {
      if (kind !== "failure" && kind !== "judgment") return;
      const earlier = model === streak.model ? streak.failures : 0;
      const failures = kind === "failure" ? earlier + 1 : 0;
      const until = failures >= FAILURES_BEFORE_PAUSE ? Date.now() + PAUSE_MINUTES * 60_000 : 0;
      streak = { model, failures, until, last: reason };
      if (failures === FAILURES_BEFORE_PAUSE) {
        warn(`The Judge is ${describe()}. It will try ${model} again every ${PAUSE_MINUTES} minutes.`);
      }
    },
  };
}
