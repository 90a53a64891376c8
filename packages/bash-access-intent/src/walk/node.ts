import { LIMITS, LimitExceeded } from "../limits.ts";
import { merge, set } from "../state/name-map.ts";
import { mergeStreams } from "../state/output.ts";
import {
  ARGUMENTS,
  type Flow,
  joinAll,
  joinFlows,
  okOrFailed,
  optionIs,
  type State,
  stateAfter,
} from "../state/state.ts";
import { INHERITED, joinVariables, outerVariable } from "../state/variable.ts";
import type { Node, NodeOf } from "../syntax/tree.ts";
import { runArithmetic, runCase, runIf, runTest } from "./conditions.ts";
import type { Context, Input } from "./context.ts";
import { eachExpansion } from "./expansions.ts";
import { runFor, runWhile } from "./loops.ts";
import { expandRedirects, underRedirects } from "./redirects.ts";
import { reportCommand } from "./report-command.ts";
import { capture, runSubshell } from "./shell.ts";
import { runSimple } from "./simple.ts";

type Runner<K extends Node["kind"]> = (context: Context, node: NodeOf<K>, state: State) => Flow;

const RUNNERS: { readonly [K in Node["kind"]]: Runner<K> } = {
  simple: runSimple,
  lines: runSequence,
  sequence: runSequence,
  chain: runChain,
  pipeline: runPipeline,
  subshell: (context, { body }, state) =>
    runSubshell({ ...context, construct: "subshell" }, state, (inner) => run(inner, body, state)),
  background: (context, { body }, state) => runSubshell(context, state, (inner) => run(inner, body, state)),
  coproc: runCoprocess,
  negated: runNegated,
  timed: runTimed,
  redirected: runRedirected,
  if: runIf,
  while: runWhile,
  until: runWhile,
  for: runFor,
  select: runFor,
  case: runCase,
  function: define,
  test: runTest,
  arithmetic: runArithmetic,
  rejected: runRejected,
};

/** One level of nesting in the text is at most this many nodes deep. */
const NODES_PER_LEVEL = 5;

/** Analyses a node from a state, reports what it may do, and returns the states that it may end in. */
export function run<K extends Node["kind"]>(context: Context, node: NodeOf<K>, state: State): Flow {
  const { walk } = context;
  if (++walk.depth > LIMITS.nesting * NODES_PER_LEVEL) throw new LimitExceeded("nesting");
  walk.budget.steps--;
  const runner: Runner<K> = RUNNERS[node.kind];
  const flow = runner(context, node, state);
  walk.depth--;
  return flow;
}

/** Unreachable commands are reported too, so that a verdict does not depend on how `exit` is modelled. */
function runSequence(context: Context, { kind, nodes }: NodeOf<"lines" | "sequence">, start: State): Flow {
  const { aborts } = context.shell;
  let state = start;
  let flow = okOrFailed(start);
  for (const node of nodes) {
    const reached = stateAfter(flow);
    const earlier = aborts.length;
    state = reached ?? state;
    const next = run(context, node, state);
    const aborted = kind === "lines" ? joinAll(aborts.splice(earlier)) : undefined;
    if (reached) flow = aborted ? joinFlows([next, { failed: unwind(context, aborted, state) }]) : next;
  }
  return flow;
}

/** Leaves every function and scope that was entered since the line began. */
function unwind({ scopes, walk }: Context, aborted: State, start: State): State {
  const variables = merge(aborted.variables, start.variables, (variable, before, name) => {
    walk.budget.steps--;
    const outer = variable && outerVariable(variable, scopes + 1);
    return name === ARGUMENTS ? joinVariables(outer ?? INHERITED, before ?? INHERITED, name) : outer;
  });
  return { ...aborted, variables };
}

function runChain(context: Context, { first, steps }: NodeOf<"chain">, start: State): Flow {
  const testing: Context = { ...context, isStatusTested: true };
  let state = start;
  const { ok, failed } = run(testing, first, start);
  // The states in which each operator would run its right side. They are joined only when needed.
  const waiting = { "&&": [ok], "||": [failed] };
  for (const [index, { operator, node }] of steps.entries()) {
    // Joining the newest first keeps variables shared between the states, so a long chain takes linear time.
    const reached = joinAll(waiting[operator].splice(0).reverse());
    state = reached ?? state;
    const flow = run(index === steps.length - 1 ? context : testing, node, state);
    if (!reached) continue;
    waiting["&&"].push(flow.ok);
    waiting["||"].push(flow.failed);
  }
  return { ok: joinAll(waiting["&&"]), failed: joinAll(waiting["||"]) };
}

function runPipeline(context: Context, { stages }: NodeOf<"pipeline">, state: State): Flow {
  const { report } = context.walk;
  const firstSearch = report.searches;
  let input: Input = context.input;
  let flow = okOrFailed(state);
  for (const [index, stage] of stages.entries()) {
    const { searches, lineChangers, lineSkippers } = report;
    const piped: Context = { ...context, input };
    if (index < stages.length - 1) {
      const output = capture(piped, state, (inner, silent) => run(inner, stage, silent));
      input = { stream: mergeStreams(output), taken: "nothing" };
    } else if (optionIs(state, "lastpipe", "some"))
      flow = okOrFailed(joinAll([state, stateAfter(run(piped, stage, state))]));
    else flow = runSubshell(piped, state, (inner) => run(inner, stage, state));
    const passesLines = stage.kind === "simple" && report.lineChangers === lineChangers;
    if (!passesLines) report.markAltered(firstSearch, Math.min(searches, report.searches));
    else if (report.lineSkippers > lineSkippers) report.markSkipped(firstSearch, searches);
  }
  return flow;
}

function runCoprocess(context: Context, { body }: NodeOf<"coproc">, state: State): Flow {
  const { report } = context.walk;
  const { searches } = report;
  const input: Input = { stream: { kind: "unknown", source: "coproc" }, taken: "nothing" };
  capture({ ...context, input }, state, (inner, silent) => run(inner, body, silent));
  report.markAltered(searches);
  return okOrFailed(state);
}

function runNegated(context: Context, { body }: NodeOf<"negated">, state: State): Flow {
  const { ok, failed } = run({ ...context, isStatusTested: true }, body, state);
  return { ok: failed, failed: ok };
}

function runTimed(context: Context, { span, typed, body }: NodeOf<"timed">, state: State): Flow {
  const cwd = state.directories.length === 1 ? state.directories[0]?.real : undefined;
  const wrapper = reportCommand(context, {
    span,
    typed,
    words: ["time"],
    cwd,
    readOnly: true,
    role: "transparent",
  });
  return run({ ...context, wrapper }, body, state);
}

function runRedirected(context: Context, { body, redirects }: NodeOf<"redirected">, state: State): Flow {
  const span = redirects[0]?.span ?? { start: 0, end: 0 };
  const flows = eachExpansion(context, span, state, (expander) => {
    const site = { context, span, expander };
    return underRedirects(site, expandRedirects(site, redirects), false, (inner) =>
      run(inner, body, expander.state),
    );
  });
  return joinFlows(flows);
}

function define(context: Context, { name, body }: NodeOf<"function">, state: State): Flow {
  const { functions, report, text } = context.walk;
  const defined = { ...state, functions: set(state.functions, name, [body]) };
  if (name === "command_not_found_handle")
    report.addUnknownCode(
      { start: 0, end: text.length },
      name,
      "bash calls it with any command that is missing",
    );
  if (!functions.has(body)) functions.set(body, { context, state: defined });
  // Bash refuses a name with quotes or a dollar in it.
  return /^[\w.:-]+$/.test(name) ? { ok: defined } : okOrFailed(joinAll([state, defined]));
}

function runRejected(context: Context, { nodes }: NodeOf<"rejected">, start: State): Flow {
  let state = start;
  for (const node of nodes) state = joinAll([state, stateAfter(run(context, node, state))]) ?? state;
  return okOrFailed(state);
}
