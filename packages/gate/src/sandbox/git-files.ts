/** Git runs what its config and hooks say, outside the sandbox too, so no command may change them. */
import { basename, dirname, join, resolve } from "node:path";
import { contains, expandHome } from "@pi-permissions/path-canon";
import type { Access } from "@pi-permissions/policy-core";
import type { Guard } from "@pi-permissions/sandbox";
import type { CallContext } from "../access/context.ts";
import type { Assessment } from "../assessment.ts";
import { childrenOf, exists, isDirectory, textOf } from "../disk.ts";
import { sharedFilesRunNothing, worktreeConfigRunsNothing } from "../git/harmless-config.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { isInclude, possibleUserConfigs, settingsIn } from "../git/settings.ts";
import { projectsOf } from "../projects.ts";
import type { Approved } from "./approved.ts";
import type { Draft } from "./draft.ts";

/** Git follows includes this deep. */
const MAX_INCLUDES = 10;

/**
 * The directories in which the call may write to a repository: where git writes, and where the line names a path in
 * `.git`, if a human approved that or no unknown program runs.
 */
export function gitWritesOf({ containment }: Assessment, { paths, writes, isSeen }: Approved): string[] {
  const named = writes
    .map(({ path }) => path.real)
    .filter((real) => isSeen || paths.some((one) => one.real === real));
  return [
    ...(containment?.kind === "contained" ? containment.gitWritesIn : []),
    ...named.flatMap((path) => /^(.*?)\/\.git(?:\/|$)/.exec(path)?.[1] ?? []),
  ];
}

/** Whether a line writes a path that is not in `except`. The directory in which git runs counts as written. */
export function writesFile(accesses: readonly Access[], except: readonly string[]): boolean {
  return accesses.some((access) => {
    if (access.kind === "partial-path") return access.direction !== "read";
    return access.kind === "path" && access.direction !== "read" && !except.includes(access.path.real);
  });
}

/**
 * Protects the repositories that hold the projects, and those at `entries`, and returns them. The rest of a
 * repository is writable only if it holds, or lies in, one of the directories `writesIn`.
 */
export function protectRepositories(
  draft: Draft,
  context: CallContext,
  entries: readonly string[],
  writesIn: readonly string[],
): Repository[] {
  const projects = projectsOf(context.paths);
  const starts = new Set([...projects, ...entries.map((entry) => dirname(entry)), ...writesIn]);
  const found = [...starts].flatMap((directory) => findRepository(directory) ?? []);
  const repositories = [...new Map(found.map((one) => [one.top, one])).values()];
  const written = repositories
    .filter(({ top }) => writesIn.some((directory) => contains(top, directory) || contains(directory, top)))
    .filter(
      ({ top }) => draft.at(top) === "write" || projects.some((one) => findRepository(one)?.top === top),
    )
    .flatMap(directoriesOf);
  for (const directory of repositories.flatMap(directoriesOf)) {
    if (!written.some((one) => contains(one, directory) || contains(directory, one)))
      draft.limit(directory, "read");
    else if (draft.at(directory) === "read" && written.includes(directory)) draft.set(directory, "write");
  }

  const hooksPaths = possibleUserConfigs(context.paths.home, context.env).flatMap((file) =>
    protectConfig(draft, file, context),
  );
  for (const { top, gitDirectory, commonDirectory } of repositories) {
    const entry = join(top, ".git");
    if (isDirectory(entry)) draft.follow(entry);
    else draft.protect(entry);
    if (gitDirectory !== commonDirectory) draft.protect(join(gitDirectory, "commondir"));
    const own = protectGitDirectory(draft, commonDirectory, context);
    for (const path of [...hooksPaths, ...own]) protectHooks(draft, resolve(top, path));
  }
  return repositories;
}

function directoriesOf({ gitDirectory, commonDirectory }: Repository): string[] {
  return [commonDirectory, gitDirectory];
}

/** Covers its worktrees and submodules too. Returns the values of `core.hooksPath` in its own configs. */
function protectGitDirectory(draft: Draft, directory: string, context: CallContext): string[] {
  const worktrees = directoriesIn(join(directory, "worktrees"));
  // This file would make git take the config and the hooks from another directory.
  draft.protect(join(directory, "commondir"));
  worktreeGuards(directory).forEach(draft.guard);
  protectHooks(draft, join(directory, "hooks"));
  for (const module of modulesIn(join(directory, "modules"))) protectGitDirectory(draft, module, context);
  const configs = [directory, ...worktrees].map((each) => join(each, "config.worktree"));
  return [join(directory, "config"), ...configs].flatMap((file) => protectConfig(draft, file, context));
}

/**
 * The record of each worktree has to lead back to its repository. A mount would keep `git worktree remove` and `prune`
 * from deleting the record.
 */
export function worktreeGuards(commonDirectory: string): Guard[] {
  return directoriesIn(join(commonDirectory, "worktrees")).map((record) => {
    const path = join(record, "commondir");
    const text = textOf(path) ?? "";
    return { kind: "text", path, text: text.trimEnd() === commonDirectory ? text : "../..\n" };
  });
}

function directoriesIn(directory: string): string[] {
  const entries = exists(directory) ? childrenOf(directory) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(directory, name));
}

/** A submodule's name may hold slashes. */
function modulesIn(directory: string): string[] {
  return directoriesIn(directory).flatMap((each) => (exists(join(each, "config")) ? each : modulesIn(each)));
}

function protectHooks(draft: Draft, directory: string): void {
  // Husky's hooks are in `.husky/_`, and each runs the script of its name in `.husky`.
  draft.protectDirectory(basename(directory) === "_" ? dirname(directory) : directory);
  for (const hook of childrenOf(directory))
    if (hook.isSymbolicLink()) draft.protect(join(directory, hook.name));
}

/** Covers the files that it includes, whatever their condition. Returns the values of `core.hooksPath`. */
function protectConfig(draft: Draft, file: string, context: CallContext, depth = 0): string[] {
  draft.protect(file);
  const settings = depth > MAX_INCLUDES ? [] : (settingsIn(file) ?? []);
  const pathsOf = (isWanted: (name: string) => boolean): string[] =>
    settings.flatMap(([name, value]) =>
      value && isWanted(name) ? expandHome(value, context.paths.home) : [],
    );
  const included = pathsOf(isInclude).map((path) => resolve(dirname(file), path));
  return [
    ...pathsOf((name) => name === "core.hookspath"),
    ...included.flatMap((path) => protectConfig(draft, path, context, depth + 1)),
  ];
}

/**
 * A command may create a repository, but not one that runs something when git next looks at it. Returns guards that
 * take away whatever could. `isWritable` says what the command could write.
 */
export function guardsOfNewRepository(entry: string, isWritable: (path: string) => boolean): Guard[] {
  const repository = findRepository(dirname(entry));
  if (repository?.top !== dirname(entry)) return [];
  const { gitDirectory, commonDirectory } = repository;
  const missing = (path: string): Guard => ({ kind: "missing", path });
  // A later git command would get to write to the repository that the entry points at.
  if (![gitDirectory, commonDirectory].every(isWritable)) return [missing(entry)];
  const hooks = join(commonDirectory, "hooks");
  const planted = [
    ...childrenOf(hooks).flatMap(({ name }) => (name.endsWith(".sample") ? [] : join(hooks, name))),
    ...(sharedFilesRunNothing(repository) ? [] : [join(commonDirectory, "config")]),
    ...(worktreeConfigRunsNothing(repository) ? [] : [join(gitDirectory, "config.worktree")]),
  ];
  return planted.map(missing);
}
