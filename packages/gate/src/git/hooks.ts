/** Finds the hooks that git has in a directory, and whether a command line may add others. */
import { accessSync, constants } from "node:fs";
import { join } from "node:path";
import type { Analysis, PathUse, RepositoryUse } from "@pi-permissions/bash-access-intent";
import { contains, type Paths } from "@pi-permissions/path-canon";
import { DIRECTIONS } from "../access/uses.ts";
import { attempt, childrenOf, exists, textOf } from "../disk.ts";
import type { Environment } from "../host/host.ts";
import { sharedFilesRunNothing } from "./harmless-config.ts";
import { findRepository, type Repository } from "./repository.ts";
import { type GitConfig, pathFrom, possibleValues, readGitConfig } from "./settings.ts";

export interface GitSurroundings {
  readonly paths: Paths;
  readonly env?: Environment | undefined;
}

/** The hooks that git may run on this machine, also in a repository that receives a push. */
const HOOKS =
  `pre-commit prepare-commit-msg commit-msg post-commit pre-merge-commit post-merge pre-rebase post-rewrite
  post-checkout pre-push applypatch-msg pre-applypatch post-applypatch reference-transaction post-index-change pre-auto-gc
  sendemail-validate pre-receive update proc-receive post-receive post-update push-to-checkout`.split(/\s+/);

/** What git finds when it runs in one directory. */
export interface Setup {
  readonly repository: Repository | undefined;
  readonly config: GitConfig;
  /** The names of the hooks that are installed. */
  readonly installed: readonly string[];
  /** Why there may be other hooks by the time the command runs. */
  readonly unknownHooks: string | undefined;
}

export function setupsIn(analysis: Analysis, where: GitSurroundings): (directory: string) => Setup {
  const setups = new Map<string, Setup>();
  return (directory) => {
    const setup = setups.get(directory) ?? setupIn(directory, analysis, where);
    setups.set(directory, setup);
    return setup;
  };
}

/** A push writes to the repository that receives it, but installs no hook there. */
export function withoutPushes({ commands, paths, unresolved }: Analysis): Analysis {
  return {
    commands: commands.filter(({ repository }) => !repository?.pushesTo),
    paths: paths.filter(
      ({ command = -1, target }) =>
        !(commands[command]?.repository?.pushesTo && target.kind === "known" && target.entry === "directory"),
    ),
    unresolved,
  };
}

function setupIn(directory: string, analysis: Analysis, where: GitSurroundings): Setup {
  const { paths, env = {} } = where;
  const repository = findRepository(directory);
  const config = readGitConfig(repository, paths.home, env);
  const top = repository?.top ?? directory;
  const gitDirectory = repository?.commonDirectory ?? join(directory, ".git");
  const places = [
    ...possibleValues(config, "core.hookspath").map((value) => value ?? join(gitDirectory, "hooks")),
    ...(repository ? [] : templateHooks(config, where)),
  ].map((value) => pathFrom(top, value, paths.home));
  const known = places.filter((place) => place !== undefined);
  const installed = [...known.flatMap(hooksIn), ...configuredHooks(config)];
  const setup = { repository, config, installed };
  if (config.unreadable !== undefined)
    return { ...setup, unknownHooks: `the hooks that ${config.unreadable} may name` };
  if (known.length < places.length || env.GIT_DIR || env.GIT_COMMON_DIR)
    return { ...setup, unknownHooks: "hooks that could not be looked up" };
  if (!(repository && exists(directory)) && mayMakeRepository(analysis, directory))
    return { ...setup, unknownHooks: "the hooks of a repository that this line may create" };
  const sources = [
    ...known,
    ...known.flatMap(linksIn),
    ...config.files,
    join(gitDirectory, "commondir"),
    ...Object.keys(PENDING_STEPS).map((name) => join(repository?.gitDirectory ?? gitDirectory, name)),
  ];
  const real = sources.map((path) => paths.resolve(path).path);
  // If the work tree holds the home directory, the user's config lies in it without being the project's.
  const isInTree = (path: string): boolean =>
    contains(top, path) && !contains(gitDirectory, path) && !contains(top, paths.home);
  return { ...setup, unknownHooks: addedByLine(analysis, real, real.some(isInTree)) };
}

/** A clone has only the user's hooks and settings. A relative `core.hooksPath` would run hooks that it downloads. */
export function setupOfClone(analysis: Analysis, where: GitSurroundings): Setup {
  const { paths, env = {} } = where;
  const config = readGitConfig(undefined, paths.home, env);
  const places = [...possibleValues(config, "core.hookspath"), ...templateHooks(config, where)].flatMap(
    (place) => place ?? [],
  );
  const known = places.flatMap((place) => (/^~?\//.test(place) && pathFrom("/", place, paths.home)) || []);
  const sources = [...known, ...known.flatMap(linksIn), ...config.files].map(
    (path) => paths.resolve(path).path,
  );
  const isKnown = known.length === places.length && config.unreadable === undefined;
  return {
    repository: undefined,
    config,
    installed: [...known.flatMap(hooksIn), ...configuredHooks(config)],
    unknownHooks: isKnown ? addedByLine(analysis, sources, false) : "hooks that could not be looked up",
  };
}

/** A new repository gets the hooks of the user's template. */
function templateHooks(config: GitConfig, { env }: GitSurroundings): string[] {
  const templates = [env?.GIT_TEMPLATE_DIR, ...possibleValues(config, "init.templatedir")];
  return templates.flatMap((template) => (template ? `${template}/hooks` : []));
}

/** Git ignores a hook that is not executable. */
function hooksIn(directory: string): string[] {
  const isExecutable = (name: string): boolean =>
    attempt(() => accessSync(`${directory}/${name}`, constants.X_OK) ?? true) ?? false;
  return HOOKS.filter((name) => exists(`${directory}/${name}`) && isExecutable(name));
}

/** A hook that is a symbolic link is installed by writing its target. */
function linksIn(directory: string): string[] {
  return childrenOf(directory).flatMap((entry) =>
    entry.isSymbolicLink() ? `${directory}/${entry.name}` : [],
  );
}

/** Newer versions of git also take hooks from the config, as `hook.<name>.event` with a command. */
function configuredHooks({ settings }: GitConfig): string[] {
  return settings.flatMap(({ name, value }) => {
    const [, subject = "", key] = /^hook\.(.*)\.(event|command)$/s.exec(name) ?? [];
    return [key === "event" ? value : subject].filter((hook) => HOOKS.includes(hook));
  });
}

export function hookOf(hooks: readonly string[], { installed }: Setup): string | undefined {
  const hook = hooks.includes("*") ? installed[0] : hooks.find((name) => installed.includes(name));
  return hook && `the ${hook} hook`;
}

/** A push to a directory runs git there too, on this machine. */
export function runsOnReceiving({ repository, installed, unknownHooks }: Setup): boolean {
  const isRun = (hook: string): boolean => /receive|update|^push-to|^reference|^post-index|-gc$/.test(hook);
  return (
    installed.some(isRun) ||
    unknownHooks !== undefined ||
    (repository !== undefined && !sharedFilesRunNothing(repository))
  );
}

/** The files of an unfinished rebase or cherry-pick, and the text in each that makes `--continue` run a program. */
const PENDING_STEPS: Readonly<Record<string, RegExp>> = {
  "rebase-merge/git-rebase-todo": /^\s*(?:x|exec)\s/m,
  "rebase-merge/strategy": /^(?!(?:ort|recursive)\s*$)/,
  "sequencer/opts": /strategy(?!-)/i,
};

export function pendingStepOf({ changesWorkTree }: RepositoryUse, { repository }: Setup): string | undefined {
  if (!changesWorkTree || !repository) return undefined;
  const runsProgram = ([name, pattern]: [string, RegExp]): boolean => {
    const file = join(repository.gitDirectory, name);
    const text = textOf(file);
    return text === undefined ? exists(file) : pattern.test(text);
  };
  return Object.entries(PENDING_STEPS).some(runsProgram)
    ? "a step of an unfinished rebase or cherry-pick"
    : undefined;
}

/** As `git worktree add` and `git clone` do. A repository that `git init` makes in place has no hooks of its own. */
function mayMakeRepository({ commands }: Analysis, directory: string): boolean {
  return commands.some(
    ({ readOnly, changesOnlyFiles, gitLocal, repository }) =>
      !readOnly && !changesOnlyFiles && !(gitLocal && repository?.directory === directory),
  );
}

/** `sources` are the real paths that hooks and settings come from. A loop can reverse the order of two commands. */
function addedByLine(
  { commands, paths }: Analysis,
  sources: readonly string[],
  areInTree: boolean,
): string | undefined {
  if (paths.some((use) => sources.some((source) => mayWrite(use, source))))
    return "a hook or a setting that this line writes";
  const checksOut = areInTree && commands.some(({ repository }) => repository?.changesWorkTree);
  return checksOut ? "a hook that this line may check out" : undefined;
}

function mayWrite({ use, target, recursive }: PathUse, source: string): boolean {
  if (DIRECTIONS[use] === "read" || use === "mention") return false;
  if (target.kind === "partial") {
    const { root, prefix } = target;
    return (
      root === undefined ||
      contains(source, root) ||
      (contains(root, source) && source.startsWith(join(root, prefix)))
    );
  }
  // A path above the source may become a symbolic link, or a copy of a tree.
  const isReplaced = recursive || target.entry !== "directory";
  return contains(source, target.real) || (isReplaced && contains(target.real, source));
}
