import type { Node } from "../syntax/tree.ts";
import { type Directory, joinDirectories } from "./directories.ts";
import { get, merge, type NameMap, set } from "./name-map.ts";
import { joinOutputs, type Output } from "./output.ts";
import { INHERITED, joinVariables, type List, type Variable } from "./variable.ts";

/** Every state that the shell may be in at one point of a script. */
export interface State {
  readonly directories: readonly Directory[];
  /** This also holds the arguments, options, aliases and directory stack, under names no variable can have. */
  readonly variables: NameMap<Variable>;
  /** Each body that a function may have. `undefined` stands for a branch that does not define it. */
  readonly functions: NameMap<readonly (Node | undefined)[]>;
  /** The variables that may have changed which code runs. */
  readonly hijackers: readonly string[];
  /** The variables that the command line may have put into the environment of programs, or changed there. */
  readonly exported: readonly string[];
  readonly output: Output;
}

export const ARGUMENTS = "@";
export const DIRECTORY_STACK = "dirs ";
export const optionKey = (option: string): string => `option ${option}`;
export const aliasKey = (alias: string): string => `alias ${alias}`;

/** The states after a command, by its exit status. One is absent if the command cannot end that way. */
export interface Flow {
  readonly ok?: State | undefined;
  readonly failed?: State | undefined;
}

/** The flow of a command that ends in this state, whether it succeeds or fails. */
export function okOrFailed(state: State | undefined): Flow {
  return { ok: state, failed: state };
}

/** The state after a command, whatever its exit status. Undefined if execution does not continue after it. */
export function stateAfter({ ok, failed }: Flow): State | undefined {
  return ok && failed ? joinStates(ok, failed) : (ok ?? failed);
}

export function mapFlow({ ok, failed }: Flow, change: (state: State) => State): Flow {
  const changed = ok && change(ok);
  return { ok: changed, failed: failed === ok ? changed : failed && change(failed) };
}

export function joinFlows(flows: readonly Flow[]): Flow {
  if (flows.length === 1 && flows[0]) return flows[0];
  return { ok: joinAll(flows.map((flow) => flow.ok)), failed: joinAll(flows.map((flow) => flow.failed)) };
}

/** Joins states pairwise, which is cheap because neighbouring states share most of their variables. */
export function joinAll(
  states: readonly (State | undefined)[],
  from = 0,
  to = states.length,
): State | undefined {
  if (to - from <= 1) return states[from];
  const middle = (from + to) >>> 1;
  return stateAfter({ ok: joinAll(states, from, middle), failed: joinAll(states, middle, to) });
}

/** Merges the states of two branches. Returns `left` itself if `right` adds nothing. */
export function joinStates(left: State, right: State, widens = false): State {
  if (left === right) return left;
  const joined: State = {
    directories: joinDirectories(left.directories, right.directories, widens),
    variables: merge(left.variables, right.variables, (ours, theirs, name) => {
      const variable = joinVariables(ours ?? INHERITED, theirs ?? INHERITED, name, widens);
      return variable === INHERITED ? ours : variable;
    }),
    functions: merge(left.functions, right.functions, (ours, theirs) =>
      union(ours ?? [undefined], theirs ?? [undefined]),
    ),
    hijackers: union(left.hijackers, right.hijackers),
    exported: union(left.exported, right.exported),
    output: joinOutputs(left.output, right.output, widens),
  };
  const fields = ["directories", "variables", "functions", "hijackers", "exported", "output"] as const;
  return fields.every((field) => joined[field] === left[field]) ? left : joined;
}

function union<T>(left: readonly T[], right: readonly T[]): readonly T[] {
  if (left === right) return left;
  const all = new Set([...left, ...right]);
  return all.size === left.length ? left : [...all];
}

export function variableOf(state: State, name: string): Variable {
  return get(state.variables, name) ?? INHERITED;
}

export function withVariable(state: State, name: string, variable: Variable): State {
  return { ...state, variables: set(state.variables, name, variable === INHERITED ? undefined : variable) };
}

export function withList(state: State, name: string, list: List): State {
  const { attributes, shadows } = variableOf(state, name);
  return withVariable(state, name, { values: [list], attributes, shadows });
}

export function withOption(state: State, option: string, isOn: boolean): State {
  return withList(state, optionKey(option), [isOn ? "on" : "off"]);
}

/** Whether a shell option is on in every branch, or in some. */
export function optionIs(state: State, option: string, branches: "every" | "some"): boolean {
  return variableOf(state, optionKey(option)).values[branches]((value) => value?.[0] === "on");
}
