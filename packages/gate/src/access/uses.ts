/** What each way of using a path means to the policy. */
import type { PathUse, Use } from "@pi-permissions/bash-access-intent";
import {
  type Access,
  type Direction,
  decide,
  type PathAccess,
  type PathName,
} from "@pi-permissions/policy-core";
import type { CallContext } from "./context.ts";
import type { ChangeExtent } from "./protected.ts";

export const DIRECTIONS: Readonly<Record<Use, Direction>> = {
  inspect: "read",
  read: "read",
  write: "write",
  overwrite: "write",
  delete: "write",
  edit: "both",
  move: "both",
  unknown: "both",
  mention: "both",
};

export function pathAccess({ use, span, nameOnly }: PathUse, path: PathName): PathAccess {
  // Inspecting a directory may list it. Inspecting a file shows no more than listing its directory would.
  const isNameOnly = use === "inspect" && (nameOnly === true || !path.directory);
  return { kind: "path", span, direction: DIRECTIONS[use], path, ...(isNameOnly && { nameOnly: true }) };
}

/** Whether a use affects the files inside a directory. A move does, because their rules no longer match afterwards. */
export function reachesContents({ use, recursive }: PathUse): boolean {
  return use === "move" || (recursive && (use === "read" || use === "delete" || use === "edit"));
}

export function changeOf({ use, recursive }: PathUse): ChangeExtent | undefined {
  if (DIRECTIONS[use] === "read") return undefined;
  if (use === "move" || (use === "delete" && recursive)) return "removes-tree";
  return recursive && use !== "unknown" ? "writes-tree" : "entry";
}

export function isDenied(path: PathName, direction: Direction, { policy }: CallContext): boolean {
  return decide(policy, [{ kind: "path", direction, path }]).action === "deny";
}

/** The command may reach a denied file without naming it. It may never open the file, so this only asks. */
export function reachesDenied(span: Access["span"], value: string, why: string): Access {
  return { kind: "caution", caution: "reaches-denied", span, value, why };
}
