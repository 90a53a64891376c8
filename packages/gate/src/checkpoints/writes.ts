/** Reads from an assessment whether its call may change the project's files, and which ones it names. */
import type { Access, PathAccess } from "@pi-permissions/policy-core";
import type { CheckpointRequest } from "@pi-permissions/recovery";
import { mayWriteUnnamedFiles } from "../access/changes.ts";
import type { Assessment } from "../assessment.ts";

export interface Writes extends Pick<CheckpointRequest, "paths" | "onlyPaths"> {
  readonly paths: readonly string[];
}

/** Returns undefined if the call is known to change nothing in the project. */
export function writesOf({ subject, accesses, reliesOnCheckpoint = [] }: Assessment): Writes | undefined {
  const named = accesses.filter(isWriteInProject).map(({ path }) => path.real);
  const paths = [...new Set([...reliesOnCheckpoint, ...named])];
  // A file tool changes nothing but its path.
  const onlyPaths = subject.kind === "file";
  const mayWrite = paths.length > 0 || (!onlyPaths && accesses.some(mayWriteUnnamedFiles));
  return mayWrite ? { paths, onlyPaths } : undefined;
}

function isWriteInProject(access: Access): access is PathAccess {
  return access.kind === "path" && access.direction !== "read" && !access.path.outside;
}
