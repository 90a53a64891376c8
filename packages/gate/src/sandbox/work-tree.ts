/** The rest of the repository, for a project that is a subfolder of one. */
import { basename, join } from "node:path";
import { contains, yieldIfDue } from "@pi-permissions/path-canon";
import { pathName } from "@pi-permissions/policy-core";
import type { CallContext } from "../access/context.ts";
import type { Assessment } from "../assessment.ts";
import { childrenOf, withAncestors } from "../disk.ts";
import { findRepository } from "../git/repository.ts";
import { projectRepository } from "../git/trust.ts";
import { mainProjectOf } from "../projects.ts";
import { type Approved, grantsFor } from "./approved.ts";
import { writesFile } from "./git-files.ts";
import { isSearched } from "./watched-tree.ts";

/** Starting in a subfolder is the way to work in a repository that is too large to search. */
const MAX_DIRECTORIES = 30_000;

/** The top of the work tree above the project, unless it holds the home directory or is too large. */
export async function workTreeAround({ paths }: CallContext): Promise<string | undefined> {
  const top = projectRepository(paths)?.top;
  if (!top || top === mainProjectOf(paths) || contains(top, paths.resolve(paths.home).path)) return undefined;
  const directories = [top];
  for (const directory of directories) {
    await yieldIfDue();
    for (const entry of childrenOf(directory))
      if (entry.isDirectory() && isSearched(entry.name)) directories.push(join(directory, entry.name));
    if (directories.length > MAX_DIRECTORIES) return undefined;
  }
  return top;
}

/** A checkout changes files all over the work tree. If it could write only the project, it would stop half way. */
export function withCheckout(
  approved: Approved,
  { containment, accesses }: Assessment,
  top: string | undefined,
  { paths }: CallContext,
): Approved {
  const directories = containment?.kind === "contained" ? containment.gitChecksOutIn : undefined;
  if (!top || !directories?.some((directory) => findRepository(directory)?.top === top)) return approved;
  // The checkout could put a link in the place of a file, and an unasked write would follow it out of the project.
  if (writesFile(accesses, [...directories, ...approved.paths.map(({ real }) => real)])) return approved;
  const path = pathName(paths, top, { real: top, directory: true });
  return {
    ...approved,
    grants: [...approved.grants, ...grantsFor("external_directory_write", path)],
    writes: [...approved.writes, { path, parent: undefined }],
  };
}

/** The host's directory in each folder above the project, up to `top`. A policy there would apply to the project. */
export function hostDirectoriesUpTo(top: string | undefined, { host, paths }: CallContext): string[] {
  return withAncestors(mainProjectOf(paths))
    .filter((directory) => top !== undefined && contains(top, directory))
    .map((directory) => join(directory, basename(host.layout.project.directory)));
}
