import type { Word } from "../analysis.ts";
import { evaluateArithmetic } from "../expand/arithmetic.ts";
import { directoryOf } from "../expand/expander.ts";
import { expandText } from "../expand/words.ts";
import { type Flow, joinAll, joinFlows, okOrFailed, type State, stateAfter } from "../state/state.ts";
import { bareText, type Node, type NodeOf } from "../syntax/tree.ts";
import type { Context } from "./context.ts";
import { eachExpansion } from "./expansions.ts";
import { reportUse } from "./uses.ts";

/** Analyses a node. If `state` is undefined the node is unreachable, but its commands are still reported. */
export function runIfReached(context: Context, node: Node, state: State | undefined, otherwise: State): Flow {
  const flow = context.walk.run(context, node, state ?? otherwise);
  return state ? flow : {};
}

export function runIf(context: Context, { branches, otherwise }: NodeOf<"if">, start: State): Flow {
  const flows: Flow[] = [];
  let state: State | undefined = start;
  for (const { condition, body } of branches) {
    const { ok, failed } = runIfReached({ ...context, isStatusTested: true }, condition, state, start);
    flows.push(runIfReached(context, body, ok, start));
    state = failed;
  }
  flows.push(otherwise ? runIfReached(context, otherwise, state, start) : { ok: state });
  return joinFlows(flows);
}

export function runCase(context: Context, { span, subject, arms }: NodeOf<"case">, start: State): Flow {
  const tokens = [subject, ...arms.flatMap(({ patterns }) => patterns)];
  const expanded = eachExpansion(context, span, start, (expander) => {
    for (const { parts } of tokens) expandText(expander, parts, "word");
    return expander.state;
  });
  let state = joinAll([start, ...expanded]) ?? start;
  const flows: Flow[] = [{ ok: state }];
  for (const { body, fallsThrough } of arms) {
    const flow = context.walk.run(context, body, state);
    flows.push(flow);
    if (fallsThrough) state = joinAll([state, stateAfter(flow)]) ?? state;
  }
  return joinFlows(flows);
}

export function runArithmetic(context: Context, { span, parts }: NodeOf<"arithmetic">, state: State): Flow {
  const states = eachExpansion(context, span, state, (expander) => {
    evaluateArithmetic(expander, expandText(expander, parts, "nowhere"));
    return expander.state;
  });
  return okOrFailed(joinAll(states));
}

const FILE_TEST = /^-(?:[abcdefgGhkLNOprsSuwx]|nt|ot|ef)$/;
const FILE_COMPARISON = /^-(?:nt|ot|ef)$/;
const COMPARISON = /^-(?:eq|ne|lt|le|gt|ge)$/;

export function runTest(context: Context, { span, words }: NodeOf<"test">, state: State): Flow {
  const operators = words.map(({ parts }) => bareText(parts) ?? "");
  const states = eachExpansion(context, span, state, (expander) => {
    for (const [index, { parts }] of words.entries()) {
      const word: Word = expandText(expander, parts, "word");
      const [before = "", behind = ""] = [operators[index - 1], operators[index + 1]];
      if (FILE_TEST.test(before) || FILE_COMPARISON.test(behind)) {
        const site = { span, directory: directoryOf(expander), command: undefined };
        reportUse(context.walk, site, { word, use: "inspect", nameOnly: true });
      } else if (before === "-v" || COMPARISON.test(before) || COMPARISON.test(behind))
        evaluateArithmetic(expander, word);
    }
    return expander.state;
  });
  // The right side of `&&` or `||` may not be expanded at all.
  return okOrFailed(joinAll([state, ...states]));
}
