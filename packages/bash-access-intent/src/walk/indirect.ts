/**
 * Finds the commands that a program may start out of the analysis's sight: on another machine, in a
 * container, or from a project's own tools. They become aliases of the program's command, so an ask or deny
 * can match them, but they need no allow and their paths are not reported.
 */
import { posix } from "node:path";
import type { Paths } from "@pi-permissions/path-canon";
import type { Analysis, Command, Word } from "../analysis.ts";
import { keyOf, unknownWords } from "../partial.ts";
import type { Behaviour, Indirect } from "../programs/behaviour.ts";
import { subcommandAliases } from "../programs/subcommands.ts";
import { otherNames } from "../programs/synonyms.ts";
import { NO_OUTPUT } from "../state/output.ts";
import { ARGUMENTS, optionKey, type State, withList, withOption } from "../state/state.ts";
import { addAttributes } from "./assign.ts";
import { type Call, type Context, emptyMachineRecords, type Walk } from "./context.ts";
import { isDestructive } from "./destructive.ts";
import { variableNamingCode } from "./environment.ts";
import { Report } from "./report.ts";
import { runShell, runText } from "./shell.ts";

type Spellings = Pick<
  Command,
  "aliases" | "hazards" | "simplest" | "destructive" | "hosts" | "needsMachine" | "alsoRuns"
>;

/** The aliases and hazards of a call, together with those of the commands that it may stand for. */
export function withIndirectCommands(call: Call, behaviour: Behaviour): Spellings {
  const { aliases, hazards, mayRun = [] } = behaviour;
  const own = [call.words, ...aliases];
  const analyses = mayRun.map((indirect) => analyseApart(call, indirect));
  const commands = analyses.flatMap(({ commands }) => commands);
  const destructive = isDestructive(call, behaviour) || commands.some((one) => one.destructive) || undefined;
  const reach = reachOf(
    call,
    behaviour,
    analyses.flatMap((one, at) => (mayRun[at]?.isScript ? [] : one.commands)),
  );
  const withoutOptions = own.flatMap(subcommandAliases);
  const possible = [
    ...withoutOptions,
    ...[...own, ...withoutOptions].flatMap(otherNames),
    ...commands.flatMap(({ words, aliases }) => [words, ...aliases]),
    ...analyses.flatMap(({ unresolved }) => unresolved.map(({ source }) => [unknownWords(source)])),
  ];
  const added = new Map(possible.map((words) => [keyOfWords(words), words]));
  if (added.size > 0) for (const words of own) added.delete(keyOfWords(words));
  if (added.size === 0) return { aliases, hazards, destructive, ...reach };
  call.context.walk.budget.steps -= possible.reduce((sum, words) => sum + words.length, 0);
  // The other kinds of hazard are about a local repository.
  const losses = commands.flatMap(({ hazards }) => hazards.filter((hazard) => !("directory" in hazard)));
  return {
    aliases: [...aliases, ...added.values()],
    hazards: hazards.length > 0 ? hazards : losses,
    destructive,
    ...reach,
    simplest: own.reduce((a, b) => (b.length < a.length ? b : a)),
  };
}

/**
 * A program that sends commands to another machine has a need of its own, and their hosts are contacted from there.
 * Any other starts them here. A bare name, as in `pnpm docker`, is most likely a script of the project.
 */
function reachOf(
  { state, context }: Call,
  { hosts, needsMachine, codeOption }: Behaviour,
  commands: readonly Command[],
): Partial<Spellings> {
  if (needsMachine !== undefined) {
    const chooser = codeOption ?? variableNamingCode(state, context.walk.options.env);
    return { hosts, needsMachine, alsoRuns: chooser && `a program that ${chooser} chooses` };
  }
  if (commands.length === 0) return { hosts };
  const started = commands.filter(({ words }) => words.length > 1);
  const need = started.find((one) => one.needsMachine)?.needsMachine;
  return {
    hosts: [...(hosts ?? []), ...started.flatMap((one) => one.hosts ?? [])],
    needsMachine: need,
    alsoRuns: need && "a script or a tool of the project",
  };
}

function keyOfWords(words: readonly Word[]): string {
  return JSON.stringify(words.map(keyOf));
}

/** Analyses in a new shell that shares no variable, function or file with this one. */
function analyseApart({ context: outer, span }: Call, indirect: Indirect): Omit<Analysis, "paths"> {
  const walk = separateWalk(outer.walk);
  const context: Context = {
    ...outer,
    walk,
    input: { stream: indirect.stdin, taken: "nothing" },
    frame: undefined,
    scopes: 0,
    captured: false,
    isStatusTested: false,
    stdoutFile: undefined,
    wrapper: undefined,
    mayBePosix: false,
  };
  const isText = "text" in indirect;
  const state = isText ? newState() : withList(newState(), ARGUMENTS, indirect.words);
  runShell(context, state, (shell) => runText(shell, span, isText ? indirect.text : 'exec -- "$@"', state));
  const { commands, unresolved } = walk.report.finish();
  return {
    commands: isText ? commands : commands.filter(({ wrapper }) => wrapper !== undefined),
    unresolved,
  };
}

function separateWalk(walk: Walk): Walk {
  return {
    ...walk,
    options: { paths: emptyDisk(walk.options.paths) },
    report: new Report(),
    ...emptyMachineRecords(),
  };
}

/**
 * A disk on which every path is missing. It keeps the home directory's path, so that a rule such as `rm -rf ~`
 * still matches.
 */
function emptyDisk(paths: Paths): Paths {
  return {
    ...paths,
    resolve: (spelling, from = "/") => ({
      kind: "resolved",
      path: posix.resolve(from, spelling),
      entry: "missing",
    }),
  };
}

/** Local files say nothing about what a glob matches on another machine, so globbing is off, in nested shells too. */
function newState(): State {
  const state: State = {
    directories: [{ logical: "/", real: "/", exists: true }],
    variables: undefined,
    functions: undefined,
    hijackers: [],
    exported: [],
    output: NO_OUTPUT,
  };
  return addAttributes(withOption(state, "noglob", true), optionKey("noglob"), "x");
}
