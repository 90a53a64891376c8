import type { Span, Word } from "../analysis.ts";
import { expandPrompt } from "../expand/apply-operator.ts";
import { evaluateArithmetic, integerOf } from "../expand/arithmetic.ts";
import { type Certainty, directoryOf, type Expander } from "../expand/expander.ts";
import { dereference, listToExtend } from "../expand/variables.ts";
import { expandText, expandWords } from "../expand/words.ts";
import { BUDGETS } from "../limits.ts";
import { concat, display, maySplit, someNumber, unknown, unknownWords } from "../partial.ts";
import { mapValues } from "../state/name-map.ts";
import { optionIs, type State, variableOf, withVariable } from "../state/state.ts";
import { assignShadowed, joinVariables, type List, outerVariable, type Variable } from "../state/variable.ts";
import type { Assignment, Token } from "../syntax/tree.ts";
import type { ArrayValue, Context } from "./context.ts";
import { noteExported } from "./environment.ts";
import { ANY_NAME, FILE_VARIABLES, hijacks, holdsCommand } from "./hijack.ts";
import { runShell, runText } from "./shell.ts";
import { isDevice, reportUse } from "./uses.ts";

/** Where an assignment happens. It changes the state of the expander. */
export interface AssignSite {
  readonly context: Context;
  readonly span: Span;
  readonly expander: Expander;
}

export interface AssignOptions {
  readonly certainty?: Certainty | undefined;
  readonly appends?: boolean;
  readonly index?: Word | undefined;
  readonly typed?: string;
  readonly isSparse?: boolean;
}

/** Analyses `name=value` or `name=(…)`. `before` runs between expanding the value and storing it. */
export function runAssignment(site: AssignSite, assignment: Assignment, before?: () => void): void {
  const { expander } = site;
  const { name, source, appends, elements } = assignment;
  const value = elements ? expandArray(expander, elements) : expandText(expander, assignment.value, "value");
  const index = assignment.index && expandText(expander, assignment.index, "nowhere");
  before?.();
  assign(site, name, value, { appends, index, typed: source });
}

export function expandArray(expander: Expander, elements: readonly Token[]): ArrayValue {
  const list = elements.flatMap((element) =>
    element.assigns ? keyedValue(expander, element) : expandWords(expander, [element]),
  );
  return { list, isSparse: elements.some((element) => element.assigns) };
}

function keyedValue(expander: Expander, { parts, source }: Token): Word {
  const text = expandText(expander, parts, "nowhere");
  const key = typeof text === "string" ? text.slice(0, text.lastIndexOf("]=") + 1) : text.prefix;
  evaluateArithmetic(expander, key);
  const [, value] = /^\[[^\]]*\]=([^~]*)$/.exec(typeof text === "string" ? text : "") ?? [];
  return value ?? unknown(source);
}

export function assign(
  site: AssignSite,
  name: string,
  value: Word | ArrayValue,
  how: AssignOptions = {},
): void {
  const { expander } = site;
  const target = dereference(expander, name);
  if (target === undefined) {
    assignUnknownName(site, `$${name}`);
    return;
  }
  const { attributes } = variableOf(expander.state, target);
  if (how.index !== undefined && !attributes.includes("A")) evaluateArithmetic(expander, how.index);
  if (attributes.includes("r")) expander.mayAbort();
  const convert = (word: Word): Word => converted(expander, target, attributes, word);
  const isList = typeof value === "object" && "list" in value;
  const old = isList && how.appends ? listToExtend(expander, target) : [];
  const { list, isSparse } = isList
    ? { ...value, list: [...old, ...value.list.map(convert)] }
    : withElement(expander, target, convert(value), how);
  if (list[0] !== undefined) {
    followPath(site, target, list[0]);
    followCode(site, target, list[0]);
  }
  storeVariable(expander, target, list, { ...how, isSparse });
  if (isList || how.index !== undefined) expander.state = addAttributes(expander.state, target, "a");
}

function converted(expander: Expander, name: string, attributes: string, word: Word): Word {
  if (attributes.includes("i") || name === "RANDOM" || name === "OPTIND") evaluateArithmetic(expander, word);
  // The attribute may apply in only some branches, so a value that looks like a path is kept.
  if (attributes.includes("i"))
    return typeof word === "string" && /[./]/.test(word) ? word : someNumber(`$${name}`);
  return /[luc]/.test(attributes) ? unknown(`$${name}`) : word;
}

/** Assigns to one element, by default the first. If its position is unknown, the word is added to the list. */
function withElement(
  expander: Expander,
  name: string,
  word: Word,
  { appends, index }: AssignOptions,
): ArrayValue {
  const { values, attributes } = variableOf(expander.state, name);
  const position = /[A#]/.test(attributes) ? undefined : integerOf(expander, index ?? "0");
  const isScalar = values.every((list) => !list || (list.length < 2 && !attributes.includes("a")));
  if (isScalar && position === 0 && !appends) return { list: [word], isSparse: false };
  const old = listToExtend(expander, name);
  const isPlain = position !== undefined && position >= 0 && position <= old.length;
  if (isPlain && !old.slice(0, position + 1).some(maySplit)) {
    const element = appends ? concat([old[position] ?? "", word]) : word;
    return { list: old.toSpliced(position, 1, element), isSparse: false };
  }
  return { list: [...old, word, ...(appends ? [unknown(`$${name}`)] : [])], isSparse: true };
}

function followPath({ context, span, expander }: AssignSite, name: string, value: Word): void {
  const use = FILE_VARIABLES.get(name);
  const site = use && { span, directory: directoryOf(expander), command: undefined };
  if (site) reportUse(context.walk, site, { word: value, use });
  if (name === "BASH_ENV" && isDevice(value) && value !== "/dev/null")
    expander.unknownCode(name, "bash runs the code that it reads from this stream");
}

/** Analyses the value of a variable that bash or another program runs as code. */
function followCode({ context, span, expander }: AssignSite, name: string, value: Word): void {
  if (name === "PS4" || name === "BASH_ENV") {
    if (typeof value === "string" || name === "PS4") expandPrompt(expander, value);
  } else if (name === "BASH_CMDS" || name === "BASH_ALIASES") {
    expander.unknownCode(name, "this variable changes what a command name runs");
  } else if (typeof value === "string" && holdsCommand(name, value)) {
    const { state } = expander;
    const text = name.startsWith("BASH_FUNC_") ? `exported ${value}` : value;
    runShell({ ...context, captured: false }, state, (inner) => runText(inner, span, text, state));
  }
}

/** Sets a variable without following `declare -n`. An empty list unsets it. */
export function storeVariable(expander: Expander, name: string, list: List, how: AssignOptions = {}): void {
  const { state } = expander;
  const old = variableOf(state, name);
  const size = list.reduce((sum, word) => sum + display(word).length, 0);
  expander.budget.steps -= 1 + list.length / 16;
  const isTooLarge = list.length > BUDGETS.words * 2 || size > BUDGETS.characters;
  const hijack = hijacks(name, list[0]) ? (how.typed ?? `${name}=${display(list[0] ?? "")}`) : undefined;
  const added = (how.isSparse ? "#" : "") + (optionIs(state, "allexport", "some") ? "x" : "");
  const variable: Variable = {
    values: [isTooLarge ? [unknownWords(`$${name}`)] : list],
    attributes: added === "" ? old.attributes : [...new Set(old.attributes + added)].join(""),
    hijack,
    shadows: old.shadows,
  };
  const mayFail = how.certainty === "maybe" || old.attributes.includes("r");
  const stored = mayFail ? joinVariables(old, variable, name) : variable;
  const assigned = withVariable(state, name, assignShadowed(stored, name));
  const isExported = added.includes("x") || Object.hasOwn(expander.options.env ?? {}, name);
  const next = isExported ? noteExported(assigned, name) : assigned;
  expander.state =
    hijack && !state.hijackers.includes(name) ? { ...next, hijackers: [...state.hijackers, name] } : next;
}

/** Handles an assignment whose name is unknown. It may have set any variable, including `PATH`. */
export function assignUnknownName({ expander }: AssignSite, source: string): void {
  // The name may have a subscript.
  expander.unknownArithmetic();
  const anything: Variable = { values: [[unknownWords(source)]], attributes: "" };
  const variables = mapValues(expander.state.variables, (variable, name) => {
    expander.budget.steps--;
    return /^\w+$/.test(name)
      ? joinVariables(variable, { ...variable, ...anything, attributes: variable.attributes }, name)
      : variable;
  });
  expander.state = { ...expander.state, variables };
  storeVariable(expander, ANY_NAME, [""], { typed: source });
}

export function addAttributes(state: State, name: string, added: string, removed = ""): State {
  const variable = variableOf(state, name);
  const dropped = added.includes("x") || removed.includes("x") ? `${removed}?` : removed;
  const attributes = [...new Set(variable.attributes + added)]
    .filter((letter) => !dropped.includes(letter))
    .join("");
  const next = added.includes("x") ? noteExported(state, name) : state;
  // An inherited variable has no attributes here, so removing its export has to leave a record.
  const isSame = attributes === variable.attributes && !removed.includes("x");
  return isSame ? next : withVariable(next, name, { ...variable, attributes });
}

/** Makes a variable local to the scope at `depth`. */
export function localise(state: State, name: string, depth: number): State {
  const variable = variableOf(state, name);
  if (variable.shadows?.depth === depth) return state;
  return withVariable(state, name, { ...variable, shadows: { depth, variable } });
}

export function leaveScope(state: State, names: Iterable<string>, depth: number): State {
  let outer = state;
  for (const name of names) outer = withVariable(outer, name, outerVariable(variableOf(outer, name), depth));
  return outer;
}
