/** Finds the programs that a repository's hooks and git's config add to a git command. */
import { join } from "node:path";
import type { Analysis, Command, RepositoryUse } from "@pi-permissions/bash-access-intent";
import { exists } from "../disk.ts";
import {
  type GitSurroundings,
  hookOf,
  pendingStepOf,
  runsOnReceiving,
  type Setup,
  setupOfClone,
  setupsIn,
  withoutPushes,
} from "./hooks.ts";
import { isOverSsh, localTargetsOf, urlsOf } from "./remotes.ts";
import { type GitConfig, isOn, possibleValues } from "./settings.ts";

/** Each field is a phrase for the user, and is undefined if there is no such thing. */
export interface GitPrograms {
  /** A hook that the command may run: `the pre-commit hook`. Hooks that cannot be looked up count as installed. */
  readonly hook?: string | undefined;
  /** A setting that makes the command run another program, such as a filter: `the setting filter.x.clean`. */
  readonly setting?: string | undefined;
  /** As `Command.needsMachine`, where the config is the cause: a signed commit, or a remote over ssh. */
  readonly needsMachine?: string | undefined;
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
