/** How the benchmarks take times and sum them up. */
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";

/** In milliseconds. */
export async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The longest time for which the work keeps the event loop from running, in whole milliseconds. */
export async function longestStallIn(work: () => Promise<unknown>): Promise<number> {
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  // The monitor records a stall only between two of its own ticks.
  await sleep(5);
  await work();
  await sleep(5);
  stalls.disable();
  return Math.round(stalls.max / 1e6);
}

/**
 * The results of each trial, one for each round. The trials take turns, and the order changes with each round, so that
 * a change in the machine's load falls on all alike.
 */
export async function interleaved<Trial, Result>(
  rounds: number,
  trials: readonly Trial[],
  run: (trial: Trial) => Promise<Result>,
): Promise<Result[][]> {
  const all = trials.map((trial) => ({ trial, results: [] as Result[] }));
  for (let round = 0; round < rounds; round++)
    for (const { trial, results } of round % 2 ? all.toReversed() : all) results.push(await run(trial));
  return all.map(({ results }) => results);
}

export function quantile(values: readonly number[], share: number): number {
  const index = Math.min(values.length - 1, Math.floor(values.length * share));
  return values.toSorted((a, b) => a - b)[index] ?? Number.NaN;
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

/** A number, because `console.table` puts a text in quotes. */
export function rounded(value: number, decimals: number): number {
  return Number(value.toFixed(decimals));
}
