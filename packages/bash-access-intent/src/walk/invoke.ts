import { LIMITS, LimitExceeded } from "../limits.ts";
import { get, merge } from "../state/name-map.ts";
import {
  ARGUMENTS,
  type Flow,
  joinAll,
  joinFlows,
  joinStates,
  mapFlow,
  okOrFailed,
  type State,
  variableOf,
  withList,
  withVariable,
} from "../state/state.ts";
import type { Node } from "../syntax/tree.ts";
import { leaveScope } from "./assign.ts";
import { BUILTINS } from "./builtins/index.ts";
import type { Call, Frame, Lookup } from "./context.ts";
import { runProgram } from "./program.ts";
import { reportCall } from "./report-command.ts";
import { isOverBudget } from "./shell.ts";

/** Finds what a name stands for, in bash's order: a function, a builtin, a program. */
export function invoke(call: Call, lookup: Lookup): Flow {
  const [name] = call.words;
  const { walk } = call.context;
  if (++walk.calls > LIMITS.nesting) throw new LimitExceeded("nesting");
  const bodies = lookup === "any" && typeof name === "string" ? get(call.state.functions, name) : undefined;
  const builtin = lookup !== "program" && typeof name === "string" ? BUILTINS.get(name) : undefined;
  const run = (body: Node | undefined): Flow => {
    if (body) return callFunction(call, body);
    return builtin ? builtin(call) : runProgram(call, lookup);
  };
  const flow = bodies ? joinFlows(bodies.map(run)) : run(undefined);
  walk.calls--;
  return flow;
}

function callFunction(call: Call, body: Node): Flow {
  const { context, state } = call;
  const entry = entryState(call, body, withList(state, ARGUMENTS, call.words.slice(1)));
  if (!entry) {
    // A recursive function may never end, so the call is reported as a command that rules can match.
    reportCall(call, { readOnly: false });
    return okOrFailed(state);
  }
  context.walk.functions.set(body, "called");
  context.walk.report.lineChangers++;
  if (context.walk.options.env?.FUNCNEST || get(state.variables, "FUNCNEST"))
    context.shell.aborts.push(state);
  const depth = context.scopes + 1;
  const frame: Frame = { body, entry, depth, locals: new Set(), returns: [], outer: context.frame };
  const flow = context.walk.run({ ...context, frame, scopes: depth }, body, entry);
  return mapFlow(joinFlows([flow, okOrFailed(joinAll(frame.returns))]), (end) =>
    withVariable(leaveScope(end, frame.locals, depth), ARGUMENTS, variableOf(state, ARGUMENTS)),
  );
}

/** The state in which to analyse a function call. Undefined if an enclosing call already covers it. */
function entryState({ context }: Call, body: Node, state: State): State | undefined {
  if (isOverBudget(context)) return undefined;
  const active: Frame[] = [];
  for (let frame = context.frame; frame; frame = frame.outer) if (frame.body === body) active.push(frame);
  const [latest] = active;
  if (!latest || active.length < 2) return state;
  // The values are compared without the scopes that the calls in between have opened.
  const widened = joinStates(latest.entry, withoutScopes(state, latest), true);
  return widened === latest.entry ? undefined : joinStates(widened, state);
}

function withoutScopes(state: State, { entry }: Frame): State {
  const variables = merge(
    state.variables,
    entry.variables,
    (ours, theirs) => ours && { ...ours, shadows: theirs?.shadows },
  );
  return { ...state, variables };
}
