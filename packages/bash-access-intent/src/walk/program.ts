import type { Word } from "../analysis.ts";
import { display } from "../partial.ts";
import type { Behaviour, Inner, Stream, WordUse } from "../programs/behaviour.ts";
import { behaviourOf } from "../programs/index.ts";
import { type Flow, okOrFailed, type State } from "../state/state.ts";
import { directoryAfter, targetOf } from "../state/targets.ts";
import { reportAgent } from "./agent.ts";
import { addAttributes, assign } from "./assign.ts";
import { childState, withClearedEnv } from "./child-shell.ts";
import type { Call, Context, Input, Lookup } from "./context.ts";
import { exportsOnlyHarmless, hostsInVariables } from "./environment.ts";
import { hijackOf } from "./hijack.ts";
import { withIndirectCommands } from "./indirect.ts";
import { readInput } from "./input.ts";
import { noteCreated } from "./links.ts";
import { reportOtherShell } from "./other-shell.ts";
import { reportCall } from "./report-command.ts";
import { repositoryOf } from "./repository.ts";
import { isOverBudget, print, runShell, runText } from "./shell.ts";
import { markChanged, reportUse } from "./uses.ts";
import { noteWritten, runWrittenScript, writtenScripts } from "./written.ts";

/** These have rows but are builtins, so variables such as `PATH` do not change what they run. */
const BUILT_IN = new Set<Word>(": true false echo printf test [ pwd kill wait type".split(" "));

export function runProgram(call: Call, lookup: Lookup): Flow {
  const { context, state, span, words, directory } = call;
  const { walk } = context;
  const [name = ""] = words;
  const isBuiltIn = lookup !== "program" && BUILT_IN.has(name);
  const found = consultRow(call, isBuiltIn);
  const isPlain = isBuiltIn || exportsOnlyHarmless(state, walk.options.env, found.traits?.variables);
  const behaviour = isPlain ? found : withUnknownVariables(call, found);
  const hijack = isBuiltIn ? undefined : hijackOf(state);
  const { role, traits } = behaviour;
  const command = recordProgram(call, behaviour, isPlain, hijack);
  for (const use of usesOf(call, { ...behaviour, readOnly: found.readOnly })) {
    reportUse(walk, { span, directory, command }, hijack ? { ...use, namesFiles: false } : use);
  }
  reportAgent(call, behaviour);
  noteCreated(call, behaviour);
  noteWritten(call, behaviour);
  for (const script of writtenScripts(call, behaviour)) runInner(call, behaviour, command, script);
  if (isOpaque(found)) markChanged(walk);
  const { searches } = walk.report;
  const [inner, ...others] = behaviour.runs.map((inner) => runInner(call, behaviour, command, inner));
  if (traits?.reshapesOutput) walk.report.markAltered(searches);
  if (!context.captured) return okOrFailed(state);
  if (role === "transparent" && inner && others.length === 0 && !traits?.reshapesOutput)
    return okOrFailed({ ...state, output: inner.output });
  const stdout = hijack ? undefined : outputOf(call, behaviour);
  return okOrFailed(print(context, state, stdout ?? { kind: "unknown", source: call.typed }));
}

/** Reports the command, and what it does to the lines that are piped to it. Returns its index. */
function recordProgram(
  call: Call,
  behaviour: Behaviour,
  isPlain: boolean,
  hijack: string | undefined,
): number {
  const { role, readOnly, proof, passesLines, traits } = behaviour;
  const { report } = call.context.walk;
  const [name = ""] = call.words;
  if (typeof name !== "string")
    report.addUnknownCode(call.span, name, "the program's name is only known at run time");
  const repository = repositoryOf(call, behaviour, isPlain && !hijack);
  const facts = { role, readOnly, proof, repository, hijack, ...withIndirectCommands(call, behaviour) };
  const command = reportCall(call, facts, passesLines && !hijack);
  if (!traits?.keepsStart) report.lineSkippers++;
  if (traits?.selectsLines) report.lineSelectors.add(command);
  return command;
}

/** A variable that is not known to be harmless may act as any option, such as one that reshapes the output. */
function withUnknownVariables({ state, context }: Call, behaviour: Behaviour): Behaviour {
  const { variables = "", writeVariables = "", hostVariables } = behaviour.traits ?? {};
  const keepsProof = exportsOnlyHarmless(state, context.walk.options.env, `${variables} ${writeVariables}`);
  const proof = keepsProof ? behaviour.proof : undefined;
  const hosts = [...(behaviour.hosts ?? []), ...hostsInVariables(state, hostVariables)];
  const uses = behaviour.uses.map((use) => ({ ...use, namesFiles: false }));
  return { ...behaviour, readOnly: false, proof, hosts, uses, passesLines: false };
}

function outputOf(call: Call, { stdout, traits }: Behaviour): Stream | undefined {
  return (
    traits?.prints?.({ ...call, args: call.words.slice(1), mayBePosix: call.context.mayBePosix }) ?? stdout
  );
}

/**
 * Adds a write to the working directory for a program that writes there, unless that is the project's own
 * directory.
 */
function usesOf({ directory, context }: Call, { uses, readOnly, traits }: Behaviour): readonly WordUse[] {
  const { realCwd, projects = [realCwd] } = context.walk.options.paths;
  const isAway = traits?.writesCwd && !readOnly && !projects.some((project) => project === directory.real);
  return isAway ? [...uses, { word: ".", use: "write" }] : uses;
}

function consultRow(call: Call, isBuiltIn: boolean): Behaviour {
  const { context, words, directory } = call;
  const { paths, env, commandEffects } = context.walk.options;
  const behaviour = behaviourOf({
    words,
    cwd: directory.real,
    stdin: isBuiltIn ? context.input.stream : readInput(context, "lines"),
    entryAt: (spelling) => entryAt(call, spelling),
    home: paths.home,
    env,
    commandEffects,
  });
  if (behaviour.traits?.readsBytes && behaviour.uses.length === 0) readInput(context, "bytes");
  return behaviour;
}

function entryAt({ context, directory }: Call, spelling: string): "file" | "directory" | "missing" {
  const { paths } = context.walk.options;
  const target = targetOf(paths, spelling, directory);
  if (target.kind === "known" && target.entry !== "missing") return target.entry;
  if (target.kind === "known" && context.walk.directories.has(target.real)) return "directory";
  // A dangling or looping link still exists as an entry.
  const link = targetOf(paths, spelling, directory, false);
  if (link.kind === "known") return link.entry;
  // If the directory is known, it is the lookup that failed, so the entry may exist and is taken to be a file.
  return directory.real === undefined || spelling.includes("\0") ? "missing" : "file";
}

/** Whether a call may change files that its row does not name. */
function isOpaque({ readOnly, uses, runs, hazards }: Behaviour): boolean {
  if (readOnly || runs.length > 0) return false;
  return (
    hazards.length > 0 || uses.every(({ use }) => use === "inspect" || use === "read" || use === "mention")
  );
}

/** A word that a wrapper passes on. A listed path was never typed, so it is described: `<./….log from find>`. */
function describeWord(word: Word): string {
  if (typeof word === "string" || word.gap !== "listing") return display(word);
  const [lister] = /[\w.-]+/.exec(word.sources[0] ?? "") ?? ["a listing"];
  return `<${word.prefix}…${word.suffix} from ${lister}>`;
}

/** Analyses what a wrapper runs, in a process of its own, and returns the state that it ends in. */
function runInner(call: Call, behaviour: Behaviour, wrapper: number, inner: Inner): State | undefined {
  const { role, clearsEnvironment, traits } = behaviour;
  const { span, expander } = call;
  const { walk } = call.context;
  if (isOverBudget(call.context)) return undefined;
  walk.elevates ||= role === "elevating";
  const directory = directoryAfter(walk.options.paths, call.directory, inner.within);
  const input: Input = inner.detached
    ? { stream: { kind: "unknown", source: call.typed }, taken: "bytes" }
    : call.context.input;
  const context: Context = { ...call.context, wrapper, input, frame: undefined, isStatusTested: false };
  const before = expander.state;
  const clearsEnv = role === "elevating" || clearsEnvironment;
  expander.state = {
    ...(clearsEnv ? withClearedEnv(call, call.state) : call.state),
    directories: [directory],
  };
  for (const [name, value] of inner.env ?? []) {
    assign({ context, span, expander }, name, value);
    expander.state = addAttributes(expander.state, name, "x");
  }
  const state = expander.state;
  expander.state = before;
  if (inner.kind === "script") {
    const dialect = inner.dialect ?? traits?.dialect;
    const start = childState(call, state, inner.args, dialect === "zsh");
    const mayBePosix = dialect !== "bash";
    if (dialect && dialect !== "bash") reportOtherShell(walk, span, dialect, inner.text);
    const run = inner.isFile ? runWrittenScript : runText;
    return runShell({ ...context, mayBePosix }, start, (shell) => run(shell, span, inner.text, start));
  }
  walk.budget.steps -= inner.words.length;
  const { words } = inner;
  const typed = words.map(describeWord).join(" ");
  return walk.invoke({ ...call, context, state, directory, words, typed, lists: undefined }, "program").ok;
}
