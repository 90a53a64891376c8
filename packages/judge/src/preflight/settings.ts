/** Finds aliases and forced pushes in git's config, which the analysis of a command line cannot see. */
import type { Analysis, Word } from "@pi-permissions/bash-access-intent";
import { entryAt, type Loss, type Scan } from "./files.ts";

export interface GitCall {
  /** The index in `commands`. */
  readonly command: number;
  readonly verb: string;
  readonly args: readonly Word[];
  readonly discards: boolean;
}

/** Each run of git, without its global options. */
export function gitCalls({ commands }: Analysis): GitCall[] {
  return commands.flatMap(({ words, aliases, hazards }, command) => {
    const plain = [words, ...aliases].find(
      ([program, verb]) => program === "git" && typeof verb === "string" && !verb.startsWith("-"),
    );
    const discards = hazards.some(({ kind }) => kind === "discards-changes");
    return plain ? { command, verb: String(plain[1]), args: plain.slice(2), discards } : [];
  });
}

/** Matches a setting that forces, mirrors or deletes on a push, as `git config --list -z` prints it. */
const FORCES_PUSH = /^remote\..*\.(?:mirror(?:$|\n(?!false$))|push\n(?:\+|:.))/i;

export async function lossInSettings(analysis: Analysis, scan: Scan): Promise<Loss> {
  const calls = gitCalls(analysis);
  if (calls.length === 0) return undefined;
  const settings = calls.flatMap(({ verb, args }) => (verb === "config" ? settingIn(args) : []));
  for (const directory of directoriesOf(calls, analysis)) {
    const repository = entryAt(directory) && (await scan.repositoryOf(directory));
    if (repository) settings.push(...repository.settings);
  }
  const names = new Set(settings.map((setting) => setting.split("\n", 1)[0]?.toLowerCase()));
  const isForced = settings.some((setting) => FORCES_PUSH.test(setting));
  for (const { verb } of calls) {
    if (names.has(`alias.${verb.toLowerCase()}`)) return `git ${verb} is an alias, which may do anything`;
    if (verb === "push" && isForced) return "git is set up to force or mirror what it pushes";
  }
  return undefined;
}

/** The setting that a `git config` command in the same call would write. */
function settingIn(args: readonly Word[]): string {
  const [name = "", value = ""] = args
    .slice(-2)
    .map((word) => (typeof word === "string" ? word : word.prefix));
  return `${name}\n${value}`;
}

/** The working directory of each git command, and every directory in its arguments, such as that of `-C`. */
function directoriesOf(calls: readonly GitCall[], { commands, paths }: Analysis): Set<string> {
  const indexes = new Set<number | undefined>(calls.map(({ command }) => command));
  return new Set([
    ...calls.flatMap(({ command }) => commands[command]?.cwd ?? []),
    ...paths.flatMap(({ command, target }) =>
      indexes.has(command) && target.kind === "known" && target.entry === "directory" ? target.real : [],
    ),
  ]);
}
