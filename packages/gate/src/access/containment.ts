/** Decides whether a command line runs in the sandbox, and gives the accesses that follow from that. */
import type { RepositoryUse, Span } from "@pi-permissions/bash-access-intent";
import type { Access, CommandAccess, UnsandboxedAccess } from "@pi-permissions/policy-core";
import { findRepository } from "../git/repository.ts";
import type { Placement } from "./call.ts";
import type { CommandFacts } from "./seen.ts";

/** One command of a line, as the analysis and as the policy describe it. */
export interface LineCommand extends CommandFacts {
  readonly access: CommandAccess;
}

export interface Line {
  /** The whole text as one command. */
  readonly whole: CommandAccess;
  readonly commands: readonly LineCommand[];
  /** The parts that may run code which cannot be seen. */
  readonly unresolved: readonly { readonly span: Span }[];
}

/** For a working sandbox. A line leaves it as a whole, if one command has to or if the agent asks for that. */
export function placeLine(
  line: Line,
  asksToLeave: boolean,
): { readonly placement: Placement; readonly accesses: Access[] } {
  if (asksToLeave || line.commands.some(({ needsMachine }) => needsMachine !== undefined))
    return { placement: { kind: "unsandboxed" }, accesses: leavingAccesses(line, asksToLeave) };
  const writers = line.commands.filter(writesToRepository);
  const gitWritesIn = [...new Set(writers.flatMap(({ command }) => command.repository?.directory ?? []))];
  const outside = writers.flatMap(({ writesOutside, access: { span } }) =>
    writesOutside.map((path): Access => ({ kind: "path", direction: "write", span, path })),
  );
  return {
    placement: {
      kind: "contained",
      gitWritesIn,
      gitChecksOutIn: checkoutDirectories(line),
      gitTracksIn: trackingDirectory(line),
    },
    accesses: writers.length > 0 ? [...outside, ...gitWritable(line)] : [],
  };
}

/** Any command may create a repository, so one that does not exist yet needs nothing opened. */
function writesToRepository({ command: { repository } }: LineCommand): boolean {
  const { writes, directory } = repository ?? {};
  return writes === true && (directory === undefined || findRepository(directory) !== undefined);
}

/** Options such as `-c core.hooksPath=…` would make git run any script as its hook. */
function isGit({ command: { repository }, isGenuine }: LineCommand): boolean {
  return repository !== undefined && !repository.reconfigured && isGenuine;
}

/** The whole work tree is writable for such a line, so nothing in it but git's checkouts may write files there. */
function checkoutDirectories({ commands, unresolved }: Line): string[] {
  const isPlain = (one: LineCommand): boolean => {
    const { onlyChecksOut, configures } = one.command.repository ?? {};
    if (one.isSeen) return !one.changesOnlyFiles;
    return (
      isGit(one) && !one.alsoRuns && (onlyChecksOut || configures === "branches" || configures === "nothing")
    );
  };
  if (unresolved.length > 0 || !commands.every(isPlain)) return [];
  return commands.flatMap(({ command: { repository } }) =>
    repository?.onlyChecksOut ? (repository.directory ?? []) : [],
  );
}

/** Git's config is writable for such a line, so it may hold no command that could be made to write any other text there. */
function trackingDirectory({ commands, unresolved }: Line): string | undefined {
  const acting = commands.filter(({ isSeen, command }) => !(isSeen && command.readOnly));
  const uses = acting.map((one) => (isGit(one) && !one.alsoRuns ? one.command.repository : undefined));
  const directory = uses.find((use) => use?.configures === "branches")?.directory;
  const isPlain = (use: RepositoryUse | undefined): boolean =>
    use?.directory === directory && (use?.configures === "branches" || use?.configures === "nothing");
  return unresolved.length === 0 && uses.every(isPlain) ? directory : undefined;
}

/** Every program of a line in which git writes can write `.git`, and so choose what git runs later, outside. */
function gitWritable({ whole, commands, unresolved }: Line): Access[] {
  const other = commands.find((one) => !one.isSeen && !isGit(one))?.access ?? unresolved[0];
  if (!other) return [];
  const why =
    "git writes in this line, so whatever else the line runs can change .git too. Run git in a call of its own";
  return [{ kind: "caution", caution: "git-writable", span: other.span, value: whole.typed, why }];
}

function leavingAccesses({ whole, commands, unresolved }: Line, asksToLeave: boolean): UnsandboxedAccess[] {
  const leaving = (command: CommandAccess, why: string, needsHuman: boolean): UnsandboxedAccess => ({
    ...{ kind: "unsandboxed", span: command.span, command, why },
    ...(needsHuman && { needsHuman }),
  });
  if (asksToLeave) {
    const unseen = commands.filter(({ isSeen, needsMachine }) => !isSeen || needsMachine !== undefined);
    const named = unseen.length > 0 ? unseen.map(({ access }) => access) : [whole];
    return named.map((access) => leaving(access, "the agent asks to run it outside the sandbox", true));
  }
  return commands.flatMap((one) => {
    const { access, needsMachine, isSeen } = one;
    if (needsMachine === undefined)
      return isSeen
        ? []
        : leaving(access, "it would run outside the sandbox with the rest of the line", true);
    const risk = riskOf(one, unresolved);
    const why = `it runs outside the sandbox, because it needs ${needsMachine}`;
    return leaving(access, risk ? `${why}, and ${risk}` : why, risk !== undefined);
  });
}

/** Why more than the command that a rule names may run outside. */
function riskOf({ alsoRuns, isGenuine }: LineCommand, unresolved: Line["unresolved"]): string | undefined {
  if (alsoRuns !== undefined) return `it may run ${alsoRuns}`;
  if (!isGenuine) return "it may not be the program that it is called";
  return unresolved.length > 0 ? "the line holds code that cannot be seen" : undefined;
}
