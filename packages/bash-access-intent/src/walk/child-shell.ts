import type { Word } from "../analysis.ts";
import { maySplit } from "../partial.ts";
import { joinDirectories } from "../state/directories.ts";
import { mapValues } from "../state/name-map.ts";
import {
  ARGUMENTS,
  joinStates,
  type State,
  variableOf,
  withList,
  withOption,
  withVariable,
} from "../state/state.ts";
import { INHERITED, joinVariables, type Variable } from "../state/variable.ts";
import type { Call } from "./context.ts";

/** The options that make a glob match more. */
export const GLOB_OPTIONS = ["dotglob", "globstar", "nocaseglob", "nullglob"];

/** The state that a new shell starts in: the exported variables, and `args` as `$0` and onwards. */
export function childState(
  { context, words }: Call,
  parent: State,
  args: readonly Word[],
  isZsh: boolean,
): State {
  const { budget, options } = context.walk;
  const variables = mapValues(parent.variables, (variable, name) => {
    budget.steps--;
    const isFromOutside = options.env === undefined ? name === "HOME" : Object.hasOwn(options.env, name);
    return inheritedByChild(variable, name, isFromOutside);
  });
  // Which functions are exported is not tracked, so each may or may not be there.
  const functions = mapValues(parent.functions, (bodies) => {
    budget.steps--;
    return [...new Set([...bodies, undefined])];
  });
  // If `$PWD` is not passed on, the new shell starts from the real path of its directory.
  const physical = parent.directories.map((directory) => ({
    ...directory,
    logical: directory.real ?? directory.logical,
  }));
  const child: State = {
    ...parent,
    variables,
    functions,
    directories: joinDirectories(parent.directories, physical, false),
  };
  const [zero, ...rest] = args;
  const isCounted = !maySplit(zero ?? "");
  const named = zero === undefined ? child : withList(child, "0", [zero]);
  const state = withList(named, ARGUMENTS, isCounted ? rest : args);
  const setsGlobOptions =
    variableOf(parent, "BASHOPTS") !== INHERITED ||
    words.some((word) => typeof word === "string" && /^-\w*O$/.test(word));
  const enabled = setsGlobOptions ? GLOB_OPTIONS : isZsh ? ["globstar"] : [];
  return enabled.reduce((next, option) => joinStates(next, withOption(next, option, true)), state);
}

function inheritedByChild(variable: Variable, name: string, isFromOutside: boolean): Variable | undefined {
  if (name === "IFS" || name === "PWD") return undefined;
  const { attributes, values, hijack, saturated } = variable;
  const own: Variable = { values, attributes: "x", hijack, saturated };
  // Bash never exports an array. The variable may be an array in only some branches, so its export is then
  // uncertain.
  const isCertain =
    (isFromOutside || (attributes.includes("x") && !attributes.includes("?"))) && !/[aA]/.test(attributes);
  if (isCertain) return own;
  return isFromOutside || attributes.includes("x") || hijack
    ? joinVariables(own, { ...INHERITED, attributes: "x" }, name)
    : undefined;
}

/** The state after `env -i`, `env -u` or `sudo`: any variable may be gone. */
export function withClearedEnv({ context }: Call, state: State): State {
  const mayBeUnset = (variable: Variable, name: string): Variable => {
    context.walk.budget.steps--;
    return joinVariables(variable, { ...variable, values: [[]] }, name);
  };
  const cleared = { ...state, variables: mapValues(state.variables, mayBeUnset) };
  return withVariable(cleared, "HOME", mayBeUnset(variableOf(state, "HOME"), "HOME"));
}
