import { directoryOf, type Expander } from "../expand/expander.ts";
import { expandWords } from "../expand/words.ts";
import { concat } from "../partial.ts";
import {
  aliasKey,
  type Flow,
  joinAll,
  joinFlows,
  joinStates,
  mapFlow,
  okOrFailed,
  optionIs,
  type State,
  stateAfter,
  variableOf,
  withList,
  withVariable,
} from "../state/state.ts";
import { outerVariable } from "../state/variable.ts";
import { bareText, type Simple } from "../syntax/tree.ts";
import {
  type AssignSite,
  addAttributes,
  expandArray,
  leaveScope,
  localise,
  runAssignment,
} from "./assign.ts";
import type { ArrayValue, Call, Context } from "./context.ts";
import { eachExpansion } from "./expansions.ts";
import { expandRedirects, underRedirects } from "./redirects.ts";
import { print, runText } from "./shell.ts";

export function runSimple(context: Context, node: Simple, state: State): Flow {
  const flows = eachExpansion(context, node.span, state, (expander) =>
    runExpansion({ context, span: node.span, expander }, node),
  );
  const flow = joinFlows([...flows, ...runAliases(context, node, state)]);
  const trapped =
    context.shell.traps.length > 0 ? mapFlow(flow, (end) => runTraps(context, node, end)) : flow;
  const { failed } = trapped;
  if (!failed || context.isStatusTested || !optionIs(failed, "errexit", "every") || !trapped.ok)
    return trapped;
  context.shell.exits.push(failed);
  return { ok: trapped.ok };
}

function runExpansion(site: AssignSite, node: Simple): Flow {
  const { expander } = site;
  const words = expandWords(expander, node.words);
  const lists = listsOf(expander, node);
  if (words.length === 0) for (const assignment of node.assignments) runAssignment(site, assignment);
  const redirection = node.redirects.length > 0 ? expandRedirects(site, node.redirects) : undefined;
  const run = (context: Context): Flow => {
    if (words.length === 0) return okOrFailed(printInput(context, node, expander.state));
    // Substitutions in the assignments are expanded before the redirects apply.
    return withPrefix(site, node, (scopes) => {
      const call: Call = {
        context: scopes === context.scopes ? context : { ...context, scopes },
        expander,
        state: expander.state,
        directory: directoryOf(expander),
        span: node.span,
        typed: node.typed,
        words,
        lists,
      };
      return context.walk.invoke(call, "any");
    });
  };
  const flow = redirection
    ? underRedirects(site, redirection, node.assignments.length === 0, run)
    : run(site.context);
  if (!site.context.walk.keepsLastWord) return flow;
  return mapFlow(flow, (state) => withList(state, "_", [words.at(-1) ?? ""]));
}

/** `$(<file)` is short for `$(cat file)`. */
function printInput(context: Context, { redirects }: Simple, state: State): State {
  return redirects.length > 0 ? print(context, state, { kind: "unknown", source: "a file" }) : state;
}

function listsOf(expander: Expander, { words }: Simple): Map<string, ArrayValue> | undefined {
  let lists: Map<string, ArrayValue> | undefined;
  for (const { elements, source } of words) {
    if (!elements) continue;
    lists ??= new Map();
    lists.set(/^\w+/.exec(source)?.[0] ?? "", expandArray(expander, elements));
  }
  return lists;
}

/** The assignments before a command are exported to it, in a scope that ends with it. */
function withPrefix(site: AssignSite, { assignments, words }: Simple, run: (scopes: number) => Flow): Flow {
  const { context, expander } = site;
  if (assignments.length === 0) return run(context.scopes);
  const depth = context.scopes + 1;
  for (const assignment of assignments) {
    runAssignment(site, assignment, () => {
      expander.state = exportedAt(expander.state, assignment.name, depth);
    });
  }
  const names = assignments.map(({ name }) => name);
  const builtin = bareText(words[0]?.parts) ?? "";
  const endScope = (state: State): State => {
    const outer = leaveScope(state, names, depth);
    const mayLast = SPECIAL_BUILTINS.has(builtin) || JUMPS.has(builtin);
    return mayLast ? joinStates(outer, keep(state, names, depth)) : outer;
  };
  if (!JUMPS.has(builtin)) return mapFlow(run(depth), endScope);
  expander.state = endScope(expander.state);
  return run(context.scopes);
}

function exportedAt(state: State, name: string, depth: number): State {
  const exported = addAttributes(localise(state, name, depth), name, "x", "A#");
  // The assignment fails on a read-only variable, and then exports nothing.
  return variableOf(state, name).attributes.includes("r") ? addAttributes(exported, name, "?") : exported;
}

/** Execution does not continue after these, so the scope of their assignments ends before they run. */
const JUMPS = new Set(["break", "continue", "return", "exit"]);

/** In POSIX mode, assignments before one of these builtins, or before a jump, remain after it. */
const SPECIAL_BUILTINS = new Set(
  ": . source eval exec export readonly set shift trap unset declare".split(" "),
);

function keep(state: State, names: readonly string[], depth: number): State {
  return names.reduce((kept, name) => {
    const variable = variableOf(kept, name);
    return withVariable(kept, name, { ...variable, shadows: outerVariable(variable, depth).shadows });
  }, state);
}

/** Whether bash expands an alias depends on options and line breaks, so both cases are analysed. */
function runAliases(context: Context, { words, typed, span }: Simple, state: State): Flow[] {
  const name = bareText(words[0]?.parts);
  if (name === undefined || state.variables === undefined || context.expanding.includes(name)) return [];
  const inner: Context = { ...context, expanding: [...context.expanding, name] };
  const rest = typed.slice(words[0]?.source.length);
  const texts = variableOf(state, aliasKey(name)).values.flatMap((value) => value ?? []);
  return texts.map((text) => runText(inner, span, concat([text, rest]), state));
}

function runTraps(context: Context, { typed }: Simple, state: State): State {
  let trapped = state;
  for (const { text, span, when, wrapper } of context.shell.traps.slice()) {
    const isDue = when === "always" || (when === "signal" && typed.includes("kill"));
    if (!isDue || context.expanding.includes(" trap")) continue;
    const inner: Context = { ...context, wrapper, expanding: [...context.expanding, " trap"] };
    trapped = joinAll([trapped, stateAfter(runText(inner, span, text, trapped))]) ?? trapped;
  }
  return trapped;
}
