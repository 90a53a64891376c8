/**
 * pi runs the input object itself, and lets any later handler edit it. No handler can come last, so the
 * keys that were judged are made to call back when they are set. A throw from there blocks the call.
 */
export function guardInput(
  input: Record<string, unknown>,
  keys: readonly string[],
  recheck: () => void,
): void {
  for (const key of keys) {
    const own = Object.getOwnPropertyDescriptor(input, key);
    // Frozen by another extension, or guarded by a second copy of the gate.
    if (own ? !own.configurable : !Object.isExtensible(input)) continue;
    let value = input[key];
    if (isRecord(value)) guardInput(value, [...new Set([...Object.keys(value), "path"])], recheck);
    Object.defineProperty(input, key, {
      enumerable: own !== undefined,
      configurable: own === undefined,
      get: () => value,
      set(next: unknown) {
        const judged = value;
        if (next === judged) return;
        value = next;
        try {
          recheck();
        } catch (error) {
          // The handler may catch this. Then what runs is what was judged.
          value = judged;
          throw error;
        }
        // A key that was absent now shows, as it would have without the guard.
        Object.defineProperty(input, key, { enumerable: true, configurable: false });
        if (isRecord(next)) guardInput(next, ["path"], recheck);
      },
    });
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
