import type { Word } from "../analysis.ts";
import { listOf } from "../expand/variables.ts";
import { expandWords } from "../expand/words.ts";
import { BUDGETS } from "../limits.ts";
import { asOneWord, distinct, generalise, maySplit, unknown } from "../partial.ts";
import {
  ARGUMENTS,
  type Flow,
  joinAll,
  joinStates,
  okOrFailed,
  type State,
  stateAfter,
} from "../state/state.ts";
import type { NodeOf } from "../syntax/tree.ts";
import { assign } from "./assign.ts";
import { runIfReached } from "./conditions.ts";
import type { Context, Loop } from "./context.ts";
import { eachExpansion } from "./expansions.ts";
import { isOverBudget } from "./shell.ts";

/** After this many iterations, a value that still changes becomes unknown. */
const WIDEN_AFTER = 2;

/** A loop nested in this many others is not analysed one iteration at a time. */
const MAX_UNROLLED = 3;

/** Repeats `iterate` until the state is stable. The result covers any number of iterations. */
function repeat(context: Context, start: State, iterate: (state: State) => State | undefined): State {
  const { walk, input } = context;
  let state = start;
  for (let iterations = 0; ; iterations++) {
    const { version } = walk;
    const { taken } = input;
    const next = iterate(state);
    const joined = next ? joinStates(state, next, iterations >= WIDEN_AFTER) : state;
    const isStable = joined === state && version === walk.version && taken === input.taken;
    if (!next || isStable || isOverBudget(context)) return joined;
    state = joined;
  }
}

type LoopContext = Context & { loop: Loop };

function enterLoop(outer: Context): LoopContext {
  return { ...outer, loop: { breaks: [], continues: [], outer: outer.loop } };
}

function nextIteration({ loop }: LoopContext, flow: Flow): State | undefined {
  return joinAll([stateAfter(flow), ...loop.continues.splice(0)]);
}

export function runWhile(outer: Context, node: NodeOf<"while" | "until">, start: State): Flow {
  const { kind, condition, body } = node;
  const context = enterLoop(outer);
  const ends: (State | undefined)[] = [];
  repeat(context, start, (state) => {
    const { ok, failed } = context.walk.run({ ...context, isStatusTested: true }, condition, state);
    ends.push(kind === "while" ? failed : ok);
    return nextIteration(context, runIfReached(context, body, kind === "while" ? ok : failed, state));
  });
  return okOrFailed(joinAll([...ends, ...context.loop.breaks]));
}

type For = NodeOf<"for" | "select">;

export function runFor(outer: Context, node: For, start: State): Flow {
  const context = enterLoop(outer);
  const lists = eachExpansion(outer, node.span, start, (expander) => {
    const items = node.items ? expandWords(expander, node.items) : listOf(expander, ARGUMENTS);
    return { items, state: expander.state };
  });
  const mayUnroll = node.kind === "for" && lists.length === 1 && outer.unrolled < MAX_UNROLLED;
  const items = lists.flatMap((list) => list.items);
  const state = joinAll(lists.map((list) => list.state)) ?? start;
  if (items.length === 0) outer.walk.run(context, node.body, state);
  const end = mayUnroll
    ? inOrder({ ...context, unrolled: outer.unrolled + 1 }, node, items, state)
    : inAnyOrder(context, node, items, state);
  return okOrFailed(joinAll([end, ...context.loop.breaks]));
}

/** Analyses one iteration for each item while the budget allows, so both words of `mv $f $f.bak` agree. */
function inOrder(context: LoopContext, node: For, items: readonly Word[], start: State): State | undefined {
  const { budget } = context.walk;
  const reserve = budget.steps / 2;
  let state: State | undefined = start;
  for (const [index, item] of items.entries()) {
    if (!state) break;
    if (budget.steps < reserve) return inAnyOrder(context, node, items.slice(index), state);
    state = maySplit(item) ? inAnyOrder(context, node, [item], state) : iterate(context, node, [item], state);
  }
  return state;
}

function inAnyOrder(context: LoopContext, node: For, items: readonly Word[], start: State): State {
  if (items.length === 0) return start;
  const words = distinct(node.kind === "select" ? [...items, ""] : items);
  const values = words.length < BUDGETS.alternatives ? words : [generalise(words, `$${node.name}`)];
  return repeat(context, start, (state) => iterate(context, node, values, state));
}

function iterate(context: LoopContext, node: For, values: readonly Word[], state: State): State | undefined {
  const { span, name, body } = node;
  const states = eachExpansion(context, span, state, (expander) => {
    const value = expander.choose(values, () => generalise(values, `$${name}`));
    assign({ context, span, expander }, name, asOneWord(value));
    if (node.kind === "select") assign({ context, span, expander }, "REPLY", unknown("$REPLY"));
    return expander.state;
  });
  return nextIteration(context, context.walk.run(context, body, joinAll(states) ?? state));
}
