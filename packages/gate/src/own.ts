/** Looks up a key that comes from outside, so that a name such as `constructor` finds nothing. */
export function own<T>(table: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}
