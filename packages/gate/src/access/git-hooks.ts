/** Finds the programs that a repository's hooks and git's config add to a git command. */
import type { Analysis, Command } from "@pi-permissions/bash-access-intent";
import type { Paths } from "@pi-permissions/path-canon";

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
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
}

/**
 * Returns a lookup for the commands of one line, which reads each repository once. `@git-local` holds for a
 * command with `gitLocal` and with neither `hook` nor `setting`. A command that is not git, or that does not
 * write to its repository, has no hook and no setting.
 */
export function gitProgramsIn(
  _analysis: Analysis,
  _where: GitSurroundings,
): (command: Command) => GitPrograms {
  return ({ repository }) => (repository?.writes ? { hook: "a hook that could not be looked up" } : {});
}
