/** Turns grants into rules that a user can paste under "permission". */
import type { Policy } from "../policy.ts";
import { overlappingRules } from "../query.ts";
import type { Grant } from "../verdict.ts";
import { needsUnlessDenied } from "./wildcard.ts";

/** Rules by their surface and pattern. */
export type GrantRules = Record<string, Record<string, unknown>>;

/** Uses `unlessDenied` where a plain allow would override a deny, or would cover more than the grant does. */
export function rulesForGrants(grants: readonly Grant[], policy: Policy): GrantRules {
  const ruleFor = (grant: Grant): unknown =>
    needsUnlessDenied(grant) || overlappingRules(policy, grant).some(({ action }) => action === "deny")
      ? { action: "allow", unlessDenied: true }
      : "allow";
  // Pasted under the same key, the grant would replace the ask that destructive commands still have to meet.
  const keyFor = ({ surface, pattern }: Grant): string =>
    surface === "bash" && policy.rules.some((rule) => rule.surface === surface && rule.pattern === pattern)
      ? pattern.replace("*", "**")
      : pattern;
  // Pasted in place of `"irreversible": "ask"`, a map without this entry would stop every other loss from asking.
  const asksForAll = policy.rules.some(
    ({ surface, pattern, action }) => surface === "irreversible" && pattern === "*" && action === "ask",
  );
  return Object.fromEntries(
    [...new Set(grants.map(({ surface }) => surface))].map((surface) => [
      surface,
      {
        ...(surface === "irreversible" && asksForAll && { "*": "ask" }),
        ...Object.fromEntries(
          grants.filter((grant) => grant.surface === surface).map((grant) => [keyFor(grant), ruleFor(grant)]),
        ),
      },
    ]),
  );
}
