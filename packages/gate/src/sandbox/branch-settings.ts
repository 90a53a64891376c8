/**
 * Git keeps each branch's upstream in the repository's config, and replaces that file to change it. So the file is
 * writable for a line in which nothing but git's work on branches can write. Git's own lock then keeps the edits that
 * the user makes meanwhile, and nothing has to be taken back.
 */
import { basename, join } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import type { Assessment } from "../assessment.ts";
import { tryToList } from "../disk.ts";
import { findRepository } from "../git/repository.ts";
import type { Draft } from "./draft.ts";
import { writesFile } from "./git-files.ts";

/** The work on branches writes no file with a name of the agent's choice in these parts of a repository. */
const UNTOUCHED = ["hooks", "info", "lfs", "modules", "objects"];

/** Call this last, because it lifts a protection. */
export function openBranchSettings(draft: Draft, { containment, accesses }: Assessment): void {
  const directory = containment?.kind === "contained" ? containment.gitTracksIn : undefined;
  const repository = directory && findRepository(directory);
  if (!repository || writesFile(accesses, [directory])) return;
  const { top, commonDirectory } = repository;
  // Git refuses to check files out into a directory only if its name is `.git`.
  const isInWorkTree = contains(top, commonDirectory) && basename(commonDirectory) !== ".git";
  const config = join(commonDirectory, "config");
  const isOnlyProtected = draft.at(commonDirectory) === "write" && draft.at(config) === "read";
  if (isOnlyProtected && !isInWorkTree && !mayHoldLink(commonDirectory, UNTOUCHED)) draft.lift(config);
}

/** Git would follow a link that an earlier call has left, and so could move a branch's log onto the config. */
function mayHoldLink(directory: string, skipped: readonly string[] = []): boolean {
  const entries = tryToList(directory);
  if (typeof entries === "string") return true;
  return entries
    .filter(({ name }) => !skipped.includes(name))
    .some((one) => one.isSymbolicLink() || (one.isDirectory() && mayHoldLink(join(directory, one.name))));
}
