import { setImmediate as yieldToEventLoop } from "node:timers/promises";

const SLICE_MS = 10;

let sliceEnd = 0;

/** Await this in a long loop of synchronous work. It lets the event loop run every few milliseconds. */
export function yieldIfDue(): Promise<void> | undefined {
  if (performance.now() < sliceEnd) return undefined;
  return yieldToEventLoop().then(() => {
    sliceEnd = performance.now() + SLICE_MS;
  });
}
