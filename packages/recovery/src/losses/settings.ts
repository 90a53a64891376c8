/** Finds aliases and forced pushes in git's config, which the analysis of a command line cannot see. */
import { join } from "node:path";
import type { Analysis, Command, Word } from "@pi-permissions/bash-access-intent";
import { findRepository, type Repository } from "../git.ts";
import { commonDirectoryOf, textOf } from "./places.ts";
import { type Check, type Found, gitOf, type Scan } from "./scan.ts";
import { isKnown } from "./site.ts";

/** Matches a setting that forces, mirrors or deletes on a push, as `git config --list -z` prints it. */
const FORCES_PUSH = /^remote\.(.*)\.(?:mirror(?:$|\n(?!false$))|push\n(?:\+|:.))/i;

export function checksOfSettings({ commands }: Analysis, scan: Scan): Check[] {
  const calls = commands.map(argumentsOfGit);
  const written = calls.flatMap(([verb, ...args]) => (verb === "config" ? settingIn(args) : []));
  return commands.flatMap(({ repository: use, span, hazards }, command) => {
    const [verb, ...args] = calls[command] ?? [];
    const pushes =
      verb === "push" && hazards.length === 0 && !args.includes("--dry-run") && !args.includes("-n");
    if (!isKnown(verb) || !(pushes || scan.includePossible)) return [];
    const repository = use?.directory === undefined ? undefined : findRepository(use.directory);
    if (!scan.includePossible && written.length === 0 && !(repository && mayForce(repository))) return [];
    const run = async (): Promise<Found | undefined> => {
      const settings = [...written, ...(repository ? (await gitOf(repository, scan)).settings : [])];
      if (pushes && isForced(settings, args))
        return { basis: "evidence", why: "git is set up to force or mirror what it pushes" };
      const isAlias = settings.some((one) => one.toLowerCase().startsWith(`alias.${verb.toLowerCase()}\n`));
      return isAlias
        ? { basis: "possible", why: `git ${verb} is an alias, which may do anything` }
        : undefined;
    };
    return { command, span, run };
  });
}

/** The words of a git command from its subcommand on. Any other command has none. */
function argumentsOfGit({ words, aliases }: Command): readonly Word[] {
  const plain = [words, ...aliases].find(
    ([program, verb]) => program === "git" && isKnown(verb) && !verb.startsWith("-"),
  );
  return plain?.slice(1) ?? [];
}

/** The setting that a `git config` command in the same call would write. */
function settingIn(args: readonly Word[]): string {
  const [name = "", value = ""] = args.slice(-2).map((word) => (isKnown(word) ? word : word.prefix));
  return `${name}\n${value}`;
}

/** A look at the repository's own file spares an ordinary push a git process. */
function mayForce(repository: Repository): boolean {
  const text = textOf(join(commonDirectoryOf(repository), "config"));
  return text === undefined || /\b(?:mirror|push|include|includeif|worktreeconfig)\b/i.test(text);
}

/** The setting of one remote does not apply to a push that names another. */
function isForced(settings: readonly string[], args: readonly Word[]): boolean {
  const named = args.find(
    (word) => isKnown(word) && settings.some((one) => one.startsWith(`remote.${word}.url\n`)),
  );
  return settings.some((setting) => {
    const remote = FORCES_PUSH.exec(setting)?.[1];
    return remote !== undefined && (named === undefined || named === remote);
  });
}
