/** `globalThis` is the only thing that sessions, other extensions and a reloaded gate have in common. */

export function globalKey(name: string): symbol {
  return Symbol.for(`@gotgenes/pi-permission-system:${name}`);
}

/** The value with this name in this process. The first caller creates it. */
export function sharedGlobal<T>(name: string, create: () => T): T {
  const globals = globalThis as Record<symbol, unknown>;
  globals[globalKey(name)] ??= create();
  return globals[globalKey(name)] as T;
}
