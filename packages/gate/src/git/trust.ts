/**
 * Git runs the programs that a repository's config names, so no git command counts as read-only in a repository
 * that the agent could have configured.
 */
import { basename, dirname, join, sep } from "node:path";
import type { Analysis, Command, PathUse } from "@pi-permissions/bash-access-intent";
import { contains, type Paths } from "@pi-permissions/path-canon";
import { DIRECTIONS } from "../access/uses.ts";
import { exists } from "../disk.ts";
import { mainProjectOf } from "../projects.ts";
import { sharedFilesRunNothing, worktreeConfigRunsNothing } from "./harmless-config.ts";
import { findRepository, isWellFormed, type Repository } from "./repository.ts";

/** Each directory costs lookups on the disk, and is compared with every path of the line. */
const MAX_DIRECTORIES = 250;

/** Past `MAX_DIRECTORIES`, a command's repository counts as unknown, so it is neither read-only nor filtered. */
export function withinDirectoryBudget(analysis: Analysis): Analysis {
  if (analysis.commands.length <= MAX_DIRECTORIES) return analysis;
  const known = new Set<string>();
  const commands = analysis.commands.map((command): Command => {
    const { directory, shows } = command.repository ?? {};
    if (directory !== undefined && known.size < MAX_DIRECTORIES) known.add(directory);
    if (directory === undefined || known.has(directory)) return command;
    const unfiltered = shows && ({ pathspecs: [], format: "other" } as const);
    return { ...command, repository: { ...command.repository, directory: undefined, shows: unfiltered } };
  });
  return { ...analysis, commands };
}

/** Clears `readOnly` on each command whose repository could make it run code. */
export function withoutUntrustedProofs(analysis: Analysis, paths: Paths): Analysis {
  if (!analysis.commands.some(({ readOnly, repository }) => readOnly && repository)) return analysis;
  const isTrusted = repositoryTrust(analysis, paths);
  const commands = analysis.commands.map((command) =>
    !command.readOnly || isTrusted(command) ? command : { ...command, readOnly: false },
  );
  return { ...analysis, commands };
}

/** Returns a test of whether a command of the line uses no repository that the agent could have configured. */
export function repositoryTrust(analysis: Analysis, paths: Paths): (command: Command) => boolean {
  const trustByDirectory = new Map<string, boolean>();
  return ({ repository }) => {
    if (!repository) return true;
    const { directory } = repository;
    if (directory === undefined) return false;
    const trusted =
      trustByDirectory.get(directory) ?? isTrustedIn(directory, projectRepository(paths), analysis);
    trustByDirectory.set(directory, trusted);
    return trusted;
  };
}

/**
 * The user's own repository. If its git directory is an ordinary directory of the project and not in `.git`, the
 * agent may have written it, so it does not count.
 */
export function projectRepository(paths: Paths): Repository | undefined {
  const project = mainProjectOf(paths);
  const found = findRepository(project);
  if (!found || found.isBare) return undefined;
  const { commonDirectory, gitDirectory } = found;
  const isOrdinary = contains(project, commonDirectory) && !commonDirectory.split(sep).includes(".git");
  return contains(commonDirectory, gitDirectory) && !isOrdinary ? found : undefined;
}

function isTrustedIn(directory: string, own: Repository | undefined, analysis: Analysis): boolean {
  const found = findRepository(directory);
  // The repositories of the project's submodules lie inside its own.
  const isOwn = found && own && contains(own.commonDirectory, found.commonDirectory);
  if (found) {
    if (!isWellFormed(found) || !worktreeConfigRunsNothing(found)) return false;
    if (!isOwn && (found.isBare || !sharedFilesRunNothing(found))) return false;
  }
  if (found && analysis.paths.some((use) => redirects(use, found))) return false;
  // Git looks at `.git` first, so nothing else that the line writes here can take its place.
  if (isOwn && directory === found.top) return true;
  // A command that creates the missing directory may also put a repository in it.
  const mayMake = ({ readOnly, cwd }: Command): boolean => !readOnly && cwd !== directory;
  if (!exists(directory) && analysis.commands.some(mayMake)) return false;
  return !analysis.paths.some((use) => mayConfigure(use, directory, isOwn ? undefined : found));
}

/** Whether a use writes the file that makes git take its config and hooks from another directory. */
function redirects({ use, target }: PathUse, { gitDirectory }: Repository): boolean {
  return (
    DIRECTIONS[use] !== "read" && target.kind === "known" && target.real === join(gitDirectory, "commondir")
  );
}

/** Whether a use may make a repository at or above `directory`, or change the settings of the `other` repository. */
function mayConfigure(use: PathUse, directory: string, other: Repository | undefined): boolean {
  const { target, recursive } = use;
  if (DIRECTIONS[use.use] === "read" || use.use === "delete" || use.use === "mention") return false;
  if (target.kind === "partial")
    return target.root === undefined || contains(target.root, directory) || contains(directory, target.root);
  const { real } = target;
  if (other && [other.gitDirectory, other.commonDirectory].some((each) => contains(each, real))) return true;
  if (contains(real, directory)) return recursive;
  const parent = basename(dirname(real)) === ".git" ? dirname(dirname(real)) : dirname(real);
  return /^(?:head|objects|refs|commondir|\.git)$/i.test(basename(real)) && contains(parent, directory);
}
