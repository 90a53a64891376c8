import type { Result } from "./model.ts";

const FAILURES_BEFORE_PAUSE = 3;
const PAUSE_MINUTES = 5;

/** A model that is not being asked, because it keeps failing. */
export interface Pause {
  readonly model: string;
  /** How many requests in a row have failed. */
  readonly failures: number;
  /** Why the last one failed. */
  readonly reason: string;
  /** When the model gets its next try, in milliseconds since 1970. */
  readonly until: number;
}

export interface FailureCounter {
  /** Undefined if this model may be asked. */
  pauseOf(model: string): Pause | undefined;
  note(model: string, result: Pick<Result, "kind" | "reason">, time?: number): void;
}

/** Pauses a model that keeps failing, so that it does not delay every dialog. One try follows each pause. */
export function countFailures(warn: (message: string) => void = () => {}): FailureCounter {
  let streak: Pause = { model: "", failures: 0, reason: "", until: 0 };
  return {
    pauseOf: (model) => (model === streak.model && Date.now() < streak.until ? streak : undefined),
    note(model, { kind, reason }, time = Date.now()) {
      if (kind !== "failure" && kind !== "judgment") return;
      const earlier = model === streak.model ? streak.failures : 0;
      const failures = kind === "failure" ? earlier + 1 : 0;
      const until = failures >= FAILURES_BEFORE_PAUSE ? time + PAUSE_MINUTES * 60_000 : 0;
      streak = { model, failures, reason, until };
      if (failures === FAILURES_BEFORE_PAUSE) {
        warn(
          `The Judge is ${describePause(streak)}. It will try ${model} again every ${PAUSE_MINUTES} minutes.`,
        );
      }
    },
  };
}

export function describePause({ failures, reason }: Pause): string {
  return `paused after ${failures} failures in a row (${reason})`;
}
