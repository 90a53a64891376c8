/** Completes the analysis's proofs with what only the disk can show: whether git would run other programs. */
import type { Analysis, Command, PathUse } from "@pi-permissions/bash-access-intent";
import { contains } from "@pi-permissions/path-canon";
import { type PathName, pathName } from "@pi-permissions/policy-core";
import { gitProgramsIn } from "../git/programs.ts";
import { findRepository } from "../git/repository.ts";
import { projectRepository, repositoryTrust } from "../git/trust.ts";
import type { CallContext } from "./context.ts";
import { projectProgramsIn } from "./project-programs.ts";

export interface CommandFacts {
  readonly command: Command;
  readonly changesOnlyFiles: boolean;
  readonly gitLocal: boolean;
  /** Whether its whole effect is known. What a wrapper runs is a command of its own. */
  readonly isSeen: boolean;
  /** Whether its name is found on the user's `PATH` outside the project, so that it is the program that it is called. */
  readonly isGenuine: boolean;
  /** What else it may run, such as a hook of git. It completes "it may run …". */
  readonly alsoRuns: string | undefined;
  /** Why it cannot work in a sandbox. It completes "it needs …". */
  readonly needsMachine: string | undefined;
  /** The directories outside the project that it changes because they belong to its repository. */
  readonly writesOutside: readonly PathName[];
}

const SYSTEM_DIRECTORY = /^(?:\/usr)?\/bin\//;

export function factsIn(analysis: Analysis, context: CallContext): (command: Command) => CommandFacts {
  const isTrusted = repositoryTrust(analysis, context.paths);
  const programsOf = gitProgramsIn(analysis, context);
  const inProject = context.sandbox?.kind === "ready" ? projectProgramsIn(context) : undefined;
  return (command) => {
    const { repository } = command;
    const { hook, setting, needsMachine } = programsOf(command);
    const { own, helper } = inProject?.(command) ?? {};
    const alsoRuns =
      command.alsoRuns ??
      hook ??
      setting ??
      (isTrusted(command) ? undefined : "a program that its repository names");
    const writesOutside = repository?.writes ? outsideDirectories(repository.directory, context) : [];
    const isProven = alsoRuns === undefined && writesOutside.length === 0;
    return {
      command,
      ...proofsOf(command, { isProven, isReplaced: command.hijack !== undefined || own !== undefined }),
      alsoRuns: alsoRuns ?? own ?? helper,
      needsMachine: command.needsMachine ?? needsMachine ?? protectedNeed(command, analysis, context),
      writesOutside,
    };
  };
}

/** What git would have to do to files that the sandbox protects. It completes "it needs …". */
function protectedNeed(command: Command, analysis: Analysis, context: CallContext): string | undefined {
  const file = context.blockedCheckouts?.get(command.typed);
  if (file !== undefined) return `to change the protected file ${JSON.stringify(file)}`;
  // The sandbox keeps a placeholder there, so that no command can create the host's directory.
  const writesProject = ({ command: index = -1, use, target }: PathUse): boolean =>
    analysis.commands[index] === command &&
    use === "write" &&
    target.kind === "known" &&
    target.real === context.paths.realCwd;
  const fillsProject = command.repository?.clones && analysis.paths.some(writesProject);
  return fillsProject ? "to find the project's directory empty" : undefined;
}

/** `isProven` says that the disk bears out the analysis, and `isReplaced` that other code may run under its name. */
function proofsOf(
  command: Command,
  { isProven, isReplaced }: { readonly isProven: boolean; readonly isReplaced: boolean },
): Pick<CommandFacts, "changesOnlyFiles" | "gitLocal" | "isGenuine" | "isSeen"> {
  const changesOnlyFiles = command.changesOnlyFiles === true && isProven;
  const gitLocal = command.gitLocal === true && isProven;
  const isGenuine = !isReplaced && isCalledByName(command);
  const isKnown =
    command.readOnly || changesOnlyFiles || gitLocal || (command.role === "transparent" && isGenuine);
  return { changesOnlyFiles, gitLocal, isGenuine, isSeen: isKnown && !isReplaced };
}

function isCalledByName({ words: [program] }: Command): boolean {
  return typeof program === "string" && !program.replace(SYSTEM_DIRECTORY, "").includes("/");
}

/** The project's own repository does not count, even if the project is only a part or a worktree of it. */
function outsideDirectories(directory: string | undefined, { paths }: CallContext): PathName[] {
  const found = directory === undefined ? undefined : findRepository(directory);
  if (!found) return [];
  const { top, commonDirectory } = found;
  const own = projectRepository(paths);
  const isCommonCovered = [own?.commonDirectory, top].some((one) => one && contains(one, commonDirectory));
  const isOwnTop = top === own?.top || paths.projects?.some((project) => contains(top, project));
  return [...(isOwnTop ? [] : [top]), ...(isCommonCovered ? [] : [commonDirectory])]
    .map((real) => pathName(paths, real, { real, directory: true }))
    .filter(({ outside }) => outside);
}
