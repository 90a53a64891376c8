/** The directories that are inside the project for a subagent. */
import { dirname, join, relative, resolve } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { canonical, childrenOf, textOf } from "../disk.ts";
import { findRepository, type Repository } from "../git/repository.ts";

/** The parent's project comes first, then its counterpart in each worktree that one of `directories` is in. */
export function projectRoots(project: string, directories: readonly string[]): string[] {
  const repository = directories.length > 0 ? findRepository(project) : undefined;
  if (!repository) return [project];
  const inWorktrees = directories.flatMap((directory) => {
    const other = findRepository(directory);
    if (!other || other.top === repository.top || !isWorktreeOf(repository, other)) return [];
    const counterpart = join(other.top, relative(repository.top, project));
    return contains(counterpart, directory) ? [counterpart] : [directory, counterpart];
  });
  return [...new Set([project, ...inWorktrees])];
}

/** Anybody can write a `.git` file that names the repository, so the repository has to name that file too. */
function isWorktreeOf({ commonDirectory }: Repository, other: Repository): boolean {
  if (other.commonDirectory !== commonDirectory) return false;
  const entry = join(other.top, ".git");
  const records = join(commonDirectory, "worktrees");
  return (
    entry === commonDirectory ||
    childrenOf(records).some(({ name }) => {
      const recorded = textOf(join(records, name, "gitdir"))?.trimEnd();
      return recorded !== undefined && canonical(dirname(resolve(records, name, recorded))) === other.top;
    })
  );
}
