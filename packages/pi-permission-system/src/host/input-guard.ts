/**
 * pi runs the input object itself, and lets any later handler edit it. No handler can come last, so the
 * keys that were assessed are made to call back when they are set. A throw from there blocks the call.
 */
type Input = Record<string, unknown>;

interface GuardState {
  readonly values: Map<string, unknown>;
  recheck(): void;
}

const GUARD = Symbol("assessed input");

type Guarded = Input & { readonly [GUARD]: GuardState };

export function guardInput(input: Input, keys: readonly string[], recheck: () => void): void {
  // The input cannot be guarded if another extension froze it, and need not be if it already is.
  if (!Object.isExtensible(input) || Object.hasOwn(input, GUARD)) return;
  const values = new Map<string, unknown>();
  Object.defineProperty(input, GUARD, { value: { values, recheck } satisfies GuardState });
  for (const key of keys) {
    const own = Object.getOwnPropertyDescriptor(input, key);
    // A key that is not configurable is already guarded by a second copy of the gate.
    if (values.has(key) || own?.configurable === false) continue;
    const value = input[key];
    values.set(key, value);
    if (isRecord(value)) guardInput(value, [...Object.keys(value), "path"], recheck);
    const { get, set } = SHARED.get(key) ?? accessorsOf(key);
    Object.defineProperty(input, key, {
      get,
      set,
      enumerable: own !== undefined,
      configurable: own === undefined,
    });
  }
}

function accessorsOf(key: string): PropertyDescriptor {
  return {
    get(this: Guarded): unknown {
      return this[GUARD].values.get(key);
    },
    set(this: Guarded, next: unknown): void {
      const { values, recheck } = this[GUARD];
      const assessed = values.get(key);
      if (next === assessed) return;
      values.set(key, next);
      try {
        recheck();
      } catch (error) {
        // The old value is restored, so that the assessed call runs even if the handler catches the error.
        values.set(key, assessed);
        throw error;
      }
      // A key that was absent becomes enumerable, as it would have without the guard.
      Object.defineProperty(this, key, { enumerable: true, configurable: false });
      if (isRecord(next)) guardInput(next, ["path"], recheck);
    },
  };
}

// V8 keeps accessors with its long-lived objects. One that closed over a call would hold all of that call
// until the next full collection, so they find their state through `this`, and the usual ones are shared.
const SHARED = new Map(["command", "cwd", "path"].map((key) => [key, accessorsOf(key)]));

function isRecord(value: unknown): value is Input {
  return typeof value === "object" && value !== null;
}
