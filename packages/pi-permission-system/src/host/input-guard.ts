/**
 * pi runs the input object itself, and lets any later handler edit it. No handler can come last, so the
 * keys that were judged are made to call back when they are set. A throw from there blocks the call.
 */
type Input = Record<string, unknown>;

interface Guard {
  readonly values: Map<string, unknown>;
  recheck(): void;
}

const GUARD = Symbol("judged input");

type Guarded = Input & { readonly [GUARD]: Guard };

export function guardInput(input: Input, keys: readonly string[], recheck: () => void): void {
  // Frozen by another extension, or met before by another way.
  if (!Object.isExtensible(input) || Object.hasOwn(input, GUARD)) return;
  const values = new Map<string, unknown>();
  Object.defineProperty(input, GUARD, { value: { values, recheck } satisfies Guard });
  for (const key of keys) {
    const own = Object.getOwnPropertyDescriptor(input, key);
    // Guarded by a second copy of the gate.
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
      const judged = values.get(key);
      if (next === judged) return;
      values.set(key, next);
      try {
        recheck();
      } catch (error) {
        // The handler may catch this. Then what runs is what was judged.
        values.set(key, judged);
        throw error;
      }
      // A key that was absent now shows, as it would have without the guard.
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
