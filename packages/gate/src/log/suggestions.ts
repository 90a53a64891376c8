/** Chooses which of the prompts in a log a saved rule should remove. */
import { createPolicy, type Grant, lookup } from "@pi-permissions/policy-core";
import type { Gate } from "../gate.ts";

/** The prompts that the same grants would remove. */
interface Prompts {
  /** Empty if no rule can. */
  readonly grants: readonly Grant[];
  /** How many of them a human refused. */
  readonly refused: number;
}

/**
 * The groups among the first `limit` whose grants can be saved together. A group is left out if its grants, with
 * those of the groups before it, would let through a call that was refused in any group.
 */
export function withoutRefusals<Group extends Prompts>(
  groups: readonly Group[],
  limit: number,
  { cwd, home }: Pick<Gate, "cwd" | "home">,
): Group[] {
  const grantable = ({ grants }: Prompts): boolean => grants.length > 0;
  const refusals = groups.filter((group) => grantable(group) && group.refused > 0);
  const allowsRefusal = (grants: readonly Grant[]): boolean => {
    const layers = grants.map(
      ({ surface, pattern }) =>
        ({ scope: "global", permission: { [surface]: { [pattern]: "allow" } } }) as const,
    );
    const policy = createPolicy(layers, { cwd, home });
    // A pattern is looked up as a sample of the values that it matches.
    const isCovered = ({ surface, pattern }: Grant): boolean => {
      const { action, rule } = lookup(policy, surface, pattern);
      return action === "allow" && rule.origin === "global";
    };
    return refusals.some((refusal) => refusal.grants.every(isCovered));
  };
  const chosen: Group[] = [];
  for (const group of groups.slice(0, limit).filter(grantable)) {
    if (group.refused === 0 && !allowsRefusal([...chosen, group].flatMap(({ grants }) => grants)))
      chosen.push(group);
  }
  return chosen;
}
