/** Shares the event loop between long loops of synchronous work, such as walks of directory trees. */
const SLICE_MS = 10;

interface Waiter {
  readonly signal: AbortSignal | undefined;
  resume(): void;
}

let sliceEnd = 0;
let waiters: Waiter[] = [];

/**
 * Await this at each step of a long loop. It lets the event loop run every few milliseconds, however many loops
 * there are. If the signal has aborted, it rejects. Most calls return no promise, so a loop with very short steps can
 * skip the `await` for those.
 */
export function yieldIfDue(signal?: AbortSignal): Promise<void> | undefined {
  if (performance.now() < sliceEnd && !signal?.aborted) return undefined;
  return new Promise<void>((resume) => {
    if (waiters.push({ signal, resume }) === 1) setImmediate(startSlice);
  }).then(() => signal?.throwIfAborted());
}

/** One loop gets each slice, because otherwise the steps of all of them would add up to one long stall. */
function startSlice(): void {
  const isResumed = ({ signal }: Waiter, index: number): boolean => index === 0 || signal?.aborted === true;
  for (const { resume } of waiters.filter(isResumed)) resume();
  waiters = waiters.filter((waiter, index) => !isResumed(waiter, index));
  sliceEnd = performance.now() + SLICE_MS;
  if (waiters.length > 0) setImmediate(startSlice);
}
