import type { PartialWord, Span, Word } from "../analysis.ts";
import { isNumeric } from "../partial.ts";
import type { Stream } from "../programs/behaviour.ts";
import { appendOutput, NO_OUTPUT, type Output } from "../state/output.ts";
import {
  type Flow,
  joinAll,
  joinFlows,
  okOrFailed,
  type State,
  stateAfter,
  withList,
} from "../state/state.ts";
import { parseScript } from "../syntax/parse.ts";
import type { Node } from "../syntax/tree.ts";
import type { Call, Context, ExitsAndTraps, Walk } from "./context.ts";

/** Analyses a new shell process to its end, traps included, and returns the state that it ends in. */
export function runShell(outer: Context, state: State, body: (context: Context) => Flow): State {
  const shell: ExitsAndTraps = { exits: [], aborts: [], traps: [] };
  const context: Context = {
    ...outer,
    shell,
    loop: undefined,
    frame: outer.frame && { ...outer.frame, returns: shell.exits },
  };
  const end = stateAfter(body(context));
  let last = joinAll([end, ...shell.exits, ...shell.aborts]) ?? state;
  for (const { text, span, wrapper } of shell.traps.slice())
    last = stateAfter(runText({ ...context, wrapper }, span, text, last)) ?? last;
  return last;
}

/** Analyses a subshell. Its output is the only change to the state that outlasts it. */
export function runSubshell(context: Context, state: State, body: (context: Context) => Flow): Flow {
  const { output } = runShell(context, state, body);
  return okOrFailed(output === state.output ? state : { ...state, output });
}

/** Analyses a subshell whose output goes to another command, and returns that output. */
export function capture(
  context: Context,
  state: State,
  body: (context: Context, state: State) => Flow,
): Output {
  const silent = state.output === NO_OUTPUT ? state : { ...state, output: NO_OUTPUT };
  return runShell({ ...context, captured: true }, silent, (inner) => body(inner, silent)).output;
}

export function print(context: Context, state: State, stream: Stream): State {
  if (!context.captured) return state;
  context.walk.budget.steps -= state.output.length + (stream.kind === "lines" ? stream.lines.length : 0);
  const printed: Stream = context.walk.execRedirected ? { kind: "unknown", source: "exec" } : stream;
  return { ...state, output: appendOutput(state.output, printed) };
}

export function printUnknown({ context, typed }: Call, state: State): State {
  return print(context, state, { kind: "unknown", source: typed });
}

/** Analyses shell text that a command such as `eval` runs in the current shell. */
export function runText(context: Context, span: Span, text: Word, state: State): Flow {
  const { walk } = context;
  if (typeof text !== "string") return runPartialText(context, span, text, state);
  if (isOverBudget(context)) return okOrFailed(state);
  walk.budget.steps -= text.length / 8;
  const modes: ParseMode[] = context.mayBePosix && BASHISM.test(text) ? ["bash", "posix"] : ["bash"];
  return joinFlows(modes.map((mode) => walk.run(context, parsed(walk, span, text, mode), state)));
}

/** The gap may be any code, unless it is a number that starts a word, as in `trap "kill $!" EXIT`. */
function runPartialText(context: Context, span: Span, text: PartialWord, before: State): Flow {
  if (isNumeric(text) && text.prefix.endsWith(" ")) return runKnownText(context, span, text, before);
  context.walk.report.addUnknownCode(span, text, "it runs code that is only known at run time");
  const state = print(context, before, { kind: "unknown", source: text.sources.join(" ") });
  return runKnownText(context, span, { ...text, gap: "any" }, state);
}

/** Analyses the known parts of some shell text. A variable is put in place of its gap. */
export function runKnownText(context: Context, span: Span, text: Word, state: State): Flow {
  const { walk } = context;
  if (isOverBudget(context)) return okOrFailed(state);
  const isWhole = typeof text === "string";
  const guess = isWhole ? text : `${text.prefix}\${unknown}${text.suffix}`;
  if (!isWhole && (text.prefix + text.suffix).trim() === "") return okOrFailed(state);
  walk.budget.steps -= guess.length / 8;
  const start = isWhole ? state : withList(state, "unknown", [{ ...text, prefix: "", suffix: "" }]);
  return okOrFailed(
    joinAll([state, stateAfter(walk.run(context, parsed(walk, span, guess, "guess"), start))]),
  );
}

/** Syntax errors are reported only in `bash` mode. `guess` is for text that may be incomplete. */
type ParseMode = "bash" | "posix" | "guess";

/** Syntax that is valid in a plain POSIX shell too, and means something else there. */
const BASHISM = /&>|\$'|\[\[|(?<!\$)\(\(|\\\n/;

function parsed({ scripts, grammar, report }: Walk, span: Span, text: string, mode: ParseMode): Node {
  const key = `${span.start} ${mode} ${text}`;
  const known = scripts.get(key);
  if (known) return known;
  const { tree, problems } = parseScript(grammar, text, span, mode === "posix");
  if (mode === "bash") for (const problem of problems) report.addUnresolved(problem);
  scripts.set(key, tree);
  return tree;
}

/** Whether the step budget is spent. If so, the rest of the line is reported as code that was skipped. */
export function isOverBudget({ walk }: Context): boolean {
  if (walk.budget.steps > 0) return false;
  walk.report.addUnresolved({
    kind: "code",
    span: { start: 0, end: walk.text.length },
    source: walk.text.slice(0, 100),
    why: "the command line is too complex to analyse completely",
    skipped: true,
  });
  return true;
}
