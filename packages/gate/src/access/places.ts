/** The places outside the project that a rule can name without knowing where they are. */
import type { Access, PathName, Place } from "@pi-permissions/policy-core";
import { mainProjectOf } from "../projects.ts";
import { projectRoots } from "../subagents/boundary.ts";
import type { CallContext } from "./context.ts";
import { isSkillAllowed, skillHolding } from "./infrastructure.ts";
import { isNamed } from "./named.ts";

const HOLDS: Readonly<Record<Place, (path: PathName, context: CallContext) => boolean>> = {
  "@skills": (path, context) => skillHolding(path, context) !== undefined && isSkillAllowed(path, context),
  "@worktrees": ({ real }, { paths }) => projectRoots(mainProjectOf(paths), [real]).length > 1,
};

export function withPlace(access: Access, context: CallContext): Access {
  if (access.kind !== "path" || !access.path.outside) return access;
  const place = (Object.keys(HOLDS) as Place[]).find(
    (name) => isNamed(name, context) && HOLDS[name](access.path, context),
  );
  return place ? { ...access, place } : access;
}
