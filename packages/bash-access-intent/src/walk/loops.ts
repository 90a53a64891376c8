import type { Word } from "../analysis.ts";
import { listOf } from "../expand/variables.ts";
import { expandWords } from "../expand/words.ts";
import { BUDGETS } from "../limits.ts";
import { asOneWord, blur, distinct, maySplit, unknown } from "../partial.ts";
import { ARGUMENTS, after, either, type Flow, join, joinAll, type State } from "../state/state.ts";
import type { NodeOf } from "../syntax/tree.ts";
import { assign } from "./assign.ts";
import { runIfReached } from "./conditions.ts";
import type { Context, Loop } from "./context.ts";
import { eachExpansion } from "./expansions.ts";
import { isSpent } from "./shell.ts";

/** The turns after which whatever still changes is given up as unknown. */
const PATIENCE = 2;

/** Loops inside more than this many others are not followed turn by turn. */
const MOST_UNROLLED = 3;

/** Repeats `turn` until it adds nothing, and returns all that the state may be after any number of turns. */
function repeat(context: Context, start: State, turn: (state: State) => State | undefined): State {
  const { walk, input } = context;
  let state = start;
  for (let turns = 0; ; turns++) {
    const { version } = walk;
    const { taken } = input;
    const next = turn(state);
    const joined = next ? join(state, next, turns >= PATIENCE) : state;
    const isAtRest = joined === state && version === walk.version && taken === input.taken;
    if (!next || isAtRest || isSpent(context)) return joined;
    state = joined;
  }
}

type LoopContext = Context & { loop: Loop };

function enterLoop(outer: Context): LoopContext {
  return { ...outer, loop: { breaks: [], continues: [], outer: outer.loop } };
}

/** The state in which the next turn starts. */
function nextTurn({ loop }: LoopContext, flow: Flow): State | undefined {
  return joinAll([after(flow), ...loop.continues.splice(0)]);
}

export function runWhile(outer: Context, node: NodeOf<"while" | "until">, start: State): Flow {
  const { kind, condition, body } = node;
  const context = enterLoop(outer);
  const ends: (State | undefined)[] = [];
  repeat(context, start, (state) => {
    const { ok, failed } = context.walk.run({ ...context, tested: true }, condition, state);
    ends.push(kind === "while" ? failed : ok);
    return nextTurn(context, runIfReached(context, body, kind === "while" ? ok : failed, state));
  });
  return either(joinAll([...ends, ...context.loop.breaks]));
}

type For = NodeOf<"for" | "select">;

export function runFor(outer: Context, node: For, start: State): Flow {
  const context = enterLoop(outer);
  const lists = eachExpansion(outer, node.span, start, (expander) => {
    const items = node.items ? expandWords(expander, node.items) : listOf(expander, ARGUMENTS);
    return { items, state: expander.state };
  });
  const mayUnroll = node.kind === "for" && lists.length === 1 && outer.unrolled < MOST_UNROLLED;
  const items = lists.flatMap((list) => list.items);
  const state = joinAll(lists.map((list) => list.state)) ?? start;
  if (items.length === 0) outer.walk.run(context, node.body, state);
  const end = mayUnroll
    ? inTurn({ ...context, unrolled: outer.unrolled + 1 }, node, items, state)
    : inAnyOrder(context, node, items, state);
  return either(joinAll([end, ...context.loop.breaks]));
}

/** Follows one turn for each item, while that is affordable. So `mv $f $f.bak` keeps its two words together. */
function inTurn(context: LoopContext, node: For, items: readonly Word[], start: State): State | undefined {
  const { budget } = context.walk;
  const reserve = budget.steps / 2;
  let state: State | undefined = start;
  for (const [index, item] of items.entries()) {
    if (!state) break;
    if (budget.steps < reserve) return inAnyOrder(context, node, items.slice(index), state);
    state = maySplit(item) ? inAnyOrder(context, node, [item], state) : turn(context, node, [item], state);
  }
  return state;
}

function inAnyOrder(context: LoopContext, node: For, items: readonly Word[], start: State): State {
  if (items.length === 0) return start;
  const words = distinct(node.kind === "select" ? [...items, ""] : items);
  const values = words.length < BUDGETS.alternatives ? words : [blur(words, `$${node.name}`)];
  return repeat(context, start, (state) => turn(context, node, values, state));
}

function turn(context: LoopContext, node: For, values: readonly Word[], state: State): State | undefined {
  const { span, name, body } = node;
  const states = eachExpansion(context, span, state, (expander) => {
    const value = expander.choose(values, () => blur(values, `$${name}`));
    assign({ context, span, expander }, name, asOneWord(value));
    if (node.kind === "select") assign({ context, span, expander }, "REPLY", unknown("$REPLY"));
    return expander.state;
  });
  return nextTurn(context, context.walk.run(context, body, joinAll(states) ?? state));
}
