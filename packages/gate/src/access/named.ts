import type { CallContext } from "./context.ts";

const namesByPolicy = new WeakMap<object, ReadonlySet<string>>();

/** Whether any rule has this surface or pattern. A call spends nothing on what no rule asks about. */
export function isNamed(name: string, { config: { policy } }: CallContext): boolean {
  let names = namesByPolicy.get(policy);
  if (!names) {
    names = new Set(policy.rules.flatMap(({ surface, pattern }) => [surface, pattern]));
    namesByPolicy.set(policy, names);
  }
  return names.has(name);
}
