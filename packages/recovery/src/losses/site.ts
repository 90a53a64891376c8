/** Where a git command runs, and the repositories that it reaches from there. */
import { basename, resolve } from "node:path";
import type { Analysis, Command, Word } from "@pi-permissions/bash-access-intent";
import { findRepository, type Git, type Repository } from "../git.ts";
import { ownDirectories } from "./places.ts";
import { gitOf, realPathOf, type Scan } from "./scan.ts";
import { type Scope, statusOf, wholeOf } from "./status.ts";

export interface Site {
  readonly repository: Repository;
  /** The real directory that git runs in. */
  readonly from: string;
  /** Set if a wrapper runs the command in each submodule, and not in the repository itself. */
  readonly inSubmodules: boolean;
  readonly command: Command;
  readonly analysis: Analysis;
  readonly scan: Scan;
}

export interface Part {
  readonly repository: Repository;
  readonly scope: Scope;
}

export const isKnown = (word: Word | undefined): word is string => typeof word === "string";

export function siteOf(
  directory: string,
  command: Command,
  analysis: Analysis,
  scan: Scan,
): Site | undefined {
  // Git also takes a worktree by the last name of its path.
  const from =
    realPathOf(directory) ?? ownDirectories(scan).find((own) => basename(own) === basename(directory));
  const repository = from === undefined ? undefined : findRepository(from);
  if (from === undefined || !repository) return undefined;
  const inSubmodules = submoduleLoopOf(command, analysis) !== undefined;
  return { repository, from, inSubmodules, command, analysis, scan };
}

/** The wrapper that runs this command in each submodule, if there is one. */
export function submoduleLoopOf(command: Command | undefined, analysis: Analysis): Command | undefined {
  const outer = analysis.commands[command?.wrapper ?? -1];
  return !outer || outer.repository?.runsInSubmodules ? outer : submoduleLoopOf(outer, analysis);
}

/** The value of a setting whose name is in lower case. One that has no value is "true". */
export function settingOf({ settings }: Git, name: string): string | undefined {
  const setting = settings.findLast((one) => one === name || one.startsWith(`${name}\n`));
  return setting === name ? "true" : setting?.slice(name.length + 1);
}

/** The work trees that a command changes, each with the part of it that the pathspecs select. */
export async function partsOf(
  pathspecs: readonly Word[],
  submodules: "kept" | "too" | "only",
  { repository, from, inSubmodules, scan }: Site,
): Promise<Part[]> {
  const elsewhere = settingOf(await gitOf(repository, scan), "core.worktree");
  if (elsewhere !== undefined && realPathOf(resolve(repository.gitDirectory, elsewhere)) !== repository.top)
    throw new Error(`the work tree of ${repository.top} is elsewhere`);
  const named = pathspecs.every((word) => isKnown(word) && word.isWellFormed())
    ? pathspecs.filter(isKnown)
    : [];
  const own = { repository, scope: { from, pathspecs: named } };
  if (inSubmodules) {
    const inner = await submodulesIn({ repository, scope: wholeOf(repository) }, scan);
    return inner.map((part) => ({ ...part, scope: { ...part.scope, pathspecs: named } }));
  }
  const inner = submodules === "kept" ? [] : await submodulesIn(own, scan);
  return submodules === "only" ? inner : [own, ...inner];
}

async function submodulesIn({ repository, scope }: Part, scan: Scan): Promise<Part[]> {
  const parts: Part[] = [];
  for (const submodule of (await statusOf(repository, scope, scan)).submodules) {
    const part = { repository: submodule, scope: wholeOf(submodule) };
    // A link in place of a submodule could lead back to the repository.
    if (realPathOf(submodule.top) === submodule.top) parts.push(part, ...(await submodulesIn(part, scan)));
  }
  return parts;
}
