/** Lets the calls of one turn share what they read from the disk. */

/** Once nothing has been read for this long, the memory is given back. */
const IDLE_MS = 10_000;

export interface Recent<T> {
  /** The value that was stored under this key with the same stamp. Without a stamp there is none. */
  get(key: string, stamp: string | undefined): T | undefined;
  set(key: string, stamp: string | undefined, value: T, weight?: number): void;
  delete(key: string): void;
}

/** When the weights of the values add up to more than `capacity`, all the values are dropped. */
export function createRecent<T>(capacity: number): Recent<T> {
  const stored = new Map<string, { readonly stamp: string; readonly value: T }>();
  let total = 0;
  let timer: NodeJS.Timeout | undefined;
  const clear = (): void => {
    stored.clear();
    clearTimeout(timer);
    [total, timer] = [0, undefined];
  };
  return {
    get(key, stamp) {
      const known = stored.get(key);
      timer?.refresh();
      return known?.stamp === stamp ? known?.value : undefined;
    },
    set(key, stamp, value, weight = 1) {
      if (stamp === undefined) return;
      if (total + weight > capacity) clear();
      total += weight;
      stored.set(key, { stamp, value });
      timer ??= setTimeout(clear, IDLE_MS).unref();
    },
    delete: (key) => void stored.delete(key),
  };
}
