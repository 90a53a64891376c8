export type Settled<Value> =
  | { readonly kind: "done"; readonly value: Value }
  | { readonly kind: "failed"; readonly why: string }
  | { readonly kind: "aborted" };

/** A longer delay overflows, and Node would then fire at once. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/**
 * Runs another party's code with a time limit. The promise resolves on time even if that code ignores its
 * signal. It never rejects, and leaves no timer or listener behind.
 */
export function withDeadline<Value>(
  work: (signal: AbortSignal) => Value | Promise<Value>,
  timeoutMs: number,
  signal: AbortSignal | undefined,
): Promise<Settled<Value>> {
  if (signal?.aborted) return Promise.resolve({ kind: "aborted" });
  return new Promise((resolve) => {
    const controller = new AbortController();
    const settle = (settled: Settled<Value>): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      resolve(settled);
    };
    const stop = (settled: Settled<Value>): void => {
      settle(settled);
      controller.abort();
    };
    const onAbort = (): void => stop({ kind: "aborted" });
    const late = { kind: "failed", why: `no answer within ${timeoutMs} ms` } as const;
    const timer = setTimeout(stop, Math.min(timeoutMs, MAX_DELAY_MS), late);
    signal?.addEventListener("abort", onAbort);
    new Promise<Value>((begin) => begin(work(controller.signal))).then(
      (value) => settle({ kind: "done", value }),
      (error: unknown) => settle({ kind: "failed", why: messageOf(error) }),
    );
  });
}

export function messageOf(error: unknown): string {
  try {
    return String(error instanceof Error ? error.message : error);
  } catch {
    return "an error that cannot be shown";
  }
}
