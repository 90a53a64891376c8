import type { Word } from "../analysis.ts";
import { asOneWord, generalise, maySplit, someNumber, unknownWords } from "../partial.ts";
import { ARGUMENTS, DIRECTORY_STACK, optionKey, variableOf } from "../state/state.ts";
import { INHERITED, type List } from "../state/variable.ts";
import { directoryOf, type Expander } from "./expander.ts";

/** Bash sets these variables itself, whatever a script assigns to them. */
const NUMBERS =
  /^(?:[$!?]|S?RANDOM|SECONDS|LINENO|BASHPID|PPID|E?UID|SHLVL|EPOCH(?:SECONDS|REALTIME)|PIPESTATUS|OPTIND)$/;
const VOLATILE = /^(?:BASH_(?:REMATCH|COMMAND|ARG[CV]|SOURCE|EXECUTION_STRING)|FUNCNAME|DIRSTACK)$/;

/** Inherited variables whose values may be shown. Others could leak a secret into a prompt or a log. */
const PUBLIC = new Set(["USER", "TMPDIR"]);

export const DEFAULT_IFS = " \t\n";

const MAX_REFERENCES = 8;

/** The name that `name` leads to through `declare -n`. Undefined if that is not known. */
export function dereference(expander: Expander, name: string): string | undefined {
  let target = name;
  for (let hops = 0; hops < MAX_REFERENCES; hops++) {
    if (!variableOf(expander.state, target).attributes.includes("n")) return target;
    const [next] = ownList(expander, target);
    if (typeof next !== "string" || !/^\w+$/.test(next)) return undefined;
    target = next;
  }
  return undefined;
}

/** A parameter's value as a list of elements. It is empty if the parameter is unset. */
export function listOf(expander: Expander, name: string): List {
  if (name === "*") return ownList(expander, ARGUMENTS);
  if (name === "#") return [someNumber("$#")];
  if (/^[1-9]\d*$/.test(name))
    return elementAt(expander, ownList(expander, ARGUMENTS), Number(name) - 1, `$${name}`);
  if (NUMBERS.test(name)) return [someNumber(`$${name}`)];
  const target = VOLATILE.test(name) ? undefined : dereference(expander, name);
  return target === undefined ? [unknownWords(`$${name}`)] : ownList(expander, target);
}

export function scalarOf(expander: Expander, name: string): Word | undefined {
  return listOf(expander, name)[0];
}

/** The list that `name+=…` adds to. */
export function listToExtend(expander: Expander, name: string): List {
  const isUntouched = variableOf(expander.state, name) === INHERITED;
  return isUntouched && isCertainlyUnset(expander, name) ? [] : listOf(expander, name);
}

/** The element at `index`, as a list of one or none. If the index is unknown, it may be any element. */
export function elementAt(expander: Expander, list: List, index: number | undefined, source: string): List {
  const firstSplitting = list.findIndex(maySplit);
  const isExact = index !== undefined && (firstSplitting < 0 || (index >= 0 && index < firstSplitting));
  // A negative index finds nothing in a variable that is no array.
  if (index === -1 && list.length === 1 && expander.choose([true, false], () => false)) return [];
  if (isExact) return list.slice(index, index + 1 || undefined);
  // A word that splits hides the position of every element from there on.
  const candidates = index !== undefined && index >= 0 ? list.slice(firstSplitting) : list;
  const choices = [...candidates.map((word) => [asOneWord(word)]), []];
  return expander.choose(choices, () => [generalise(candidates, source)]);
}

/** Whether a shell option is on. If the branches differ, the command is expanded once for each. */
export function isOn(expander: Expander, option: string, byDefault = false): boolean {
  const { values } = variableOf(expander.state, optionKey(option));
  const value = expander.choose(values, () => {
    expander.unknownCode(option, "it is not known whether this shell option is set");
    return undefined;
  });
  return value === undefined ? byDefault : value[0] === "on";
}

function ownList(expander: Expander, name: string): List {
  const variable = variableOf(expander.state, name);
  const list = expander.choose(variable.values, () => [unknownWords(`$${name}`)]);
  return list ?? inherited(expander, name, variable !== INHERITED);
}

function inherited(expander: Expander, name: string, isAssignedElsewhere: boolean): List {
  const { env } = expander.options;
  if (name === ARGUMENTS || name === DIRECTORY_STACK) return [];
  if (name === "HOME") return inheritedHome(expander);
  if (name === "PWD") return [directoryOf(expander).logical];
  if (name === "IFS") return [DEFAULT_IFS];
  const value = env && Object.hasOwn(env, name) ? env[name] : undefined;
  if (value !== undefined && (PUBLIC.has(name) || isExistingPath(expander, value))) return [value];
  // A variable that the line only reads may come from a shell profile, so it is unknown. One that the line sets in
  // another branch is taken to start unset.
  if (name === "TMPDIR" || (isAssignedElsewhere && isCertainlyUnset(expander, name))) return [];
  return [unknownWords(`$${name}`)];
}

/** Bash does not set `HOME` itself. */
function inheritedHome({ options: { paths, env } }: Expander): List {
  const home = env ? env.HOME : paths.home;
  return home === undefined ? [] : [home];
}

function isCertainlyUnset({ options: { env }, sourced }: Expander, name: string): boolean {
  const isShellsOwn = /^(?:HOME|PWD|IFS|PATH|SHELL|BASH|_|0)$/.test(name);
  return env !== undefined && !sourced && !isShellsOwn && !Object.hasOwn(env, name);
}

function isExistingPath({ options: { paths } }: Expander, value: string): boolean {
  if (!paths.flavour.path.isAbsolute(value)) return false;
  const resolution = paths.resolve(value);
  return resolution.kind === "resolved" && resolution.entry !== "missing";
}
