/** Finds the programs that a repository's hooks and git's config add to a git command. */
import { accessSync, constants } from "node:fs";
import { join } from "node:path";
import type { Analysis, Command, PathUse, RepositoryUse } from "@pi-permissions/bash-access-intent";
import { contains, type Paths } from "@pi-permissions/path-canon";
import { attempt, childrenOf, exists, textOf } from "../disk.ts";
import type { Environment } from "../host/host.ts";
import { sharedFilesRunNothing } from "./git-config.ts";
import { isOverSsh, localTargetsOf, urlsOf } from "./git-remotes.ts";
import { findRepository, type Repository } from "./git-repository.ts";
import { type GitConfig, isOn, pathFrom, possibleValues, readGitConfig } from "./git-settings.ts";
import { DIRECTIONS } from "./uses.ts";

/** Each field is a phrase for the user, and is undefined if there is no such thing. */
export interface GitPrograms {
  /** A hook that the command may run: `the pre-commit hook`. Hooks that cannot be looked up count as installed. */
  readonly hook?: string | undefined;
  /** A setting that makes the command run another program, such as a filter: `the setting filter.x.clean`. */
  readonly setting?: string | undefined;
  /** As `Command.needsMachine`, where the config is the cause: a signed commit, or a remote over ssh. */
  readonly needsMachine?: string | undefined;
}

export interface GitSurroundings {
  readonly paths: Paths;
  readonly env?: Environment | undefined;
}

/**
 * Returns a lookup for the commands of one line, which reads each repository once. `@git-local` holds for a
 * command with `gitLocal` and with neither `hook` nor `setting`. A command that is not git, or that is only a
 * query, has no hook and no setting.
 */
export function gitProgramsIn(analysis: Analysis, where: GitSurroundings): (command: Command) => GitPrograms {
  const setupOf = setupsIn(analysis, where);
  const setupOfTarget = setupsIn(withoutPushes(analysis), where);
  return ({ repository: use }) => {
    if (!use?.hooks && !use?.remotes) return {};
    const { directory, hooks } = use;
    if (directory === undefined) return hooks ? { hook: "the hooks of a repository that is not known" } : {};
    const setup = use.clones ? setupOfClone(analysis, where) : setupOf(directory);
    const needsMachine = needOf(use, setup);
    if (!hooks) return { needsMachine };
    const unknown = use.reconfigured
      ? "the hooks that its options or variables may name"
      : setup.unknownHooks;
    const targets = localTargetsOf(use, setup, where.paths.home);
    const inTarget = targets.some((target) => target === undefined || runsOnReceiving(setupOfTarget(target)))
      ? "the hooks of the repository that it pushes to"
      : undefined;
    const hook = hookOf(hooks, setup) ?? unknown ?? inTarget ?? pendingStepOf(use, setup);
    return { hook, setting: settingOf(use, setup), needsMachine };
  };
}

/** The hooks that git may run on this machine, also in a repository that receives a push. */
const HOOKS =
  `pre-commit prepare-commit-msg commit-msg post-commit pre-merge-commit post-merge pre-rebase post-rewrite
  post-checkout pre-push applypatch-msg pre-applypatch post-applypatch reference-transaction post-index-change pre-auto-gc
  sendemail-validate pre-receive update proc-receive post-receive post-update push-to-checkout`.split(/\s+/);

/** What git finds when it runs in one directory. */
interface Setup {
  readonly repository: Repository | undefined;
  readonly config: GitConfig;
  /** The names of the hooks that are installed. */
  readonly installed: readonly string[];
  /** Why there may be other hooks by the time the command runs. */
  readonly unknownHooks: string | undefined;
}

function setupsIn(analysis: Analysis, where: GitSurroundings): (directory: string) => Setup {
  const setups = new Map<string, Setup>();
  return (directory) => {
    const setup = setups.get(directory) ?? setupIn(directory, analysis, where);
    setups.set(directory, setup);
    return setup;
  };
}

/** A push writes to the repository that receives it, but installs no hook there. */
function withoutPushes({ commands, paths, unresolved }: Analysis): Analysis {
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
function setupOfClone(analysis: Analysis, where: GitSurroundings): Setup {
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

function hookOf(hooks: readonly string[], { installed }: Setup): string | undefined {
  const hook = hooks.includes("*") ? installed[0] : hooks.find((name) => installed.includes(name));
  return hook && `the ${hook} hook`;
}

/** A push to a directory runs git there too, on this machine. */
function runsOnReceiving({ repository, installed, unknownHooks }: Setup): boolean {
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

function pendingStepOf({ changesWorkTree }: RepositoryUse, { repository }: Setup): string | undefined {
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

/** The settings whose value is a program that git's local work may run. */
const PROGRAM_SETTING =
  /^(?:filter\..*\.(?:clean|smudge|process)|merge\..*\.driver|trailer\..*\.(?:cmd|command)|lfs\..*\.(?:clean|smudge|path)|gc\.recentobjectshook)$/s;
/** The filter that `git lfs install` puts in the user's config is a program on the `PATH`, like git itself. */
const GIT_LFS = /^git[- ]lfs (?:clean|smudge|filter-process)(?: --skip)?(?: --)?(?: %f)?$/;
/** The settings that choose a merge strategy. Git runs `git-merge-<name>` for one that is not its own. */
const STRATEGY_SETTING = /^(?:pull\.(?:twohead|octopus)|branch\..*\.mergeoptions)$/s;

function settingOf(use: RepositoryUse, { config, repository }: Setup): string | undefined {
  const hasModules = repository !== undefined && exists(join(repository.commonDirectory, "modules"));
  const runsProgram = (name: string, value: string): boolean => {
    // A push leaves the work tree alone, so it runs no filter and no merge driver.
    if (use.pushesTo) return hasModules && pushesSubmodules(name, value);
    if (PROGRAM_SETTING.test(name)) return value !== "" && !GIT_LFS.test(value);
    if (name === "core.fsmonitor") return !/^(?:true|false|yes|no|on|off|[01]|)$/i.test(value);
    if (!use.changesWorkTree) return false;
    if (STRATEGY_SETTING.test(name))
      return !/^(?:ort|recursive|octopus|(?:--(?:no-)?(?:ff|ff-only|commit|edit|squash) ?)*)$/.test(value);
    if (name === "merge.verifysignatures") return isOn(value) && use.merges !== undefined;
    // Each submodule has hooks and settings of its own.
    return name === "submodule.recurse" && isOn(value) && hasModules;
  };
  const name = config.settings.find(({ name, value }) => runsProgram(name, value))?.name;
  return name && `the setting ${name}`;
}

function pushesSubmodules(name: string, value: string): boolean {
  return ["push.recursesubmodules", "submodule.recurse"].includes(name) && isOn(value) && value !== "check";
}

const SIGNING_SETTINGS = { commit: ["commit.gpgsign"], tag: ["tag.gpgsign", "tag.forcesignannotated"] };

function signingSetting({ maySign }: RepositoryUse, config: GitConfig): string | undefined {
  const names = maySign ? SIGNING_SETTINGS[maySign] : [];
  return names.find((name) => possibleValues(config, name).some((value) => isOn(value ?? "")));
}

function needOf(use: RepositoryUse, { config, repository }: Setup): string | undefined {
  // The config of a repository that the line creates can be written in the sandbox.
  if (use.configures === "settings" && repository && exists(use.directory ?? ""))
    return "to change git's config";
  if (signingSetting(use, config)) return "the user's signing key";
  return use.remotes && urlsOf(use.remotes, config).some(isOverSsh) ? "the user's ssh keys" : undefined;
}
