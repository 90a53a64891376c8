/** Lets the event loop run while a glob reads a large tree, although the analysis is synchronous. */
import { yieldIfDue } from "@pi-permissions/path-canon";
import type { LargeGlobs } from "../analysis.ts";
import type { GlobQuery, GlobResult, Steps } from "./glob-search.ts";

const MOST_ENTRIES_AT_ONCE = 10_000;
/** Each large glob costs one more analysis of the line. Any further ones are expanded in one step. */
const MOST_ROUNDS = 16;

/**
 * Calls `work`, which passes its argument to `analyse` as the option `largeGlobs`. If the analysis meets a large
 * glob, that is expanded in steps and `work` is called again, so it must have no effects. It rejects on an abort.
 */
export async function withLargeGlobs<T>(
  work: (largeGlobs: LargeGlobs) => T,
  signal?: AbortSignal,
): Promise<T> {
  const results = new Map<string, unknown>();
  for (let round = 0; ; round++) {
    const waiting: [key: string, steps: Steps<unknown>][] = [];
    const value = work(<Result>(key: string, steps: Steps<Result>): Result | undefined => {
      if (results.has(key)) return results.get(key) as Result;
      if (round === MOST_ROUNDS) return finish(steps);
      waiting.push([key, steps]);
      return undefined;
    });
    // What a later glob is given may depend on the first.
    const [first] = waiting;
    if (!first) return value;
    results.set(first[0], await finishInSteps(first[1], signal));
  }
}

/** Undefined if the search is large and `largeGlobs` has taken it over. */
export function runSearch(
  query: GlobQuery,
  steps: Steps<GlobResult>,
  largeGlobs: LargeGlobs | undefined,
): GlobResult | undefined {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    if (largeGlobs && step.value > MOST_ENTRIES_AT_ONCE) return largeGlobs(JSON.stringify(query), steps);
  }
}

function finish<Result>(steps: Steps<Result>): Result {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

async function finishInSteps<Result>(steps: Steps<Result>, signal: AbortSignal | undefined): Promise<Result> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    const pause = yieldIfDue(signal);
    if (pause) await pause;
  }
}
