/** Sends requests as fast as the server can take them, so that a model is not blamed for the wait in a queue. */
import { setTimeout } from "node:timers/promises";
import { causeOf, type FailureCause, type Result } from "../model.ts";

interface Limits {
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
}

export interface Answer<Item> {
  readonly item: Item;
  readonly result: Result;
}

const MOST_AT_ONCE = 4;
/** The share of the time limit that a batch is planned to use, since some replies are slower than others. */
const PLANNED_SHARE = 0.7;
/** Together these outlast a limit on requests per minute. */
const RATE_LIMIT_WAITS_MS = [1000, 4000, 15_000, 45_000];
/** The failures that other requests can bring about. */
const LOAD_FAILURES: readonly FailureCause[] = ["time-out", "rate limit", "provider error", "cut off"];

const failedBy = ({ kind, reason }: Result, causes: readonly FailureCause[]): boolean =>
  kind === "failure" && causes.includes(causeOf(reason));

/**
 * Yields the answers batch by batch. A request that fails among others is sent again, and from then on each goes
 * alone. It ends early on an abort, or on a rate limit that waiting does not lift.
 */
export async function* askInBatches<Item>(
  items: readonly Item[],
  ask: (item: Item) => Promise<Result>,
  { timeoutMs, signal }: Limits,
): AsyncGenerator<Answer<Item>[]> {
  const waiting = [...items];
  let [size, most, hasWorked] = [1, MOST_AT_ONCE, false];
  while (waiting.length > 0 && !signal?.aborted) {
    const started = performance.now();
    const isAlone = size === 1;
    // A server that has refused every request so far is not worth waiting for.
    const waits = isAlone && hasWorked ? RATE_LIMIT_WAITS_MS : [];
    const answers = await Promise.all(
      waiting
        .splice(0, size)
        .map(async (item) => ({ item, result: await retry(() => ask(item), waits, signal) })),
    );
    const again = isAlone ? [] : answers.filter(({ result }) => failedBy(result, LOAD_FAILURES));
    waiting.unshift(...again.map(({ item }) => item));
    yield answers.filter((answer) => !again.includes(answer) && answer.result.kind !== "withdrawn");
    if (waits.length > 0 && answers.some(({ result }) => failedBy(result, ["rate limit"]))) return;

    if (again.length > 0) most = 1;
    hasWorked ||= answers.some(({ result }) => result.kind === "judgment");
    // This many would be answered in time even by a server that takes them one by one.
    const inTime = Math.floor((size * PLANNED_SHARE * timeoutMs) / (performance.now() - started));
    size = hasWorked ? Math.max(1, Math.min(inTime, most, items.length - waiting.length)) : 1;
  }
}

async function retry(
  ask: () => Promise<Result>,
  waitsMs: readonly number[],
  signal: AbortSignal | undefined,
): Promise<Result> {
  let result = await ask();
  for (const wait of waitsMs) {
    if (!failedBy(result, ["rate limit"])) break;
    // After an abort the next request is withdrawn without being sent.
    await setTimeout(wait, undefined, { signal }).catch(() => {});
    result = await ask();
  }
  return result;
}
