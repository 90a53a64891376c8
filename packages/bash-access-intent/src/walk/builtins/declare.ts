import type { Word } from "../../analysis.ts";
import { type BuiltinOptions, optionsOf } from "../../builtin-options.ts";
import { evaluateArithmetic } from "../../expand/arithmetic.ts";
import type { Certainty } from "../../expand/expander.ts";
import { dereference } from "../../expand/variables.ts";
import { display, startOf, trim, unknownWords } from "../../partial.ts";
import { get, set } from "../../state/name-map.ts";
import { type Flow, okOrFailed, type State, variableOf, withVariable } from "../../state/state.ts";
import { assignShadowed, joinVariables, type Variable } from "../../state/variable.ts";
import {
  type AssignOptions,
  addAttributes,
  assign,
  assignUnknownName,
  localise,
  storeVariable,
} from "../assign.ts";
import type { ArrayValue, Call } from "../context.ts";
import { reportCall } from "../report-command.ts";
import { printUnknown, runText } from "../shell.ts";

/** `name`, `name[index]`, either of them with `=` or `+=`. */
const DECLARATION = /^([A-Za-z_]\w*)(?:\[(.*?)\](?=\+?=|$))?(\+?=|$)/s;

export function declare(call: Call): Flow {
  const { expander, words } = call;
  const options = optionsOf(words, "", "-+");
  const { given, operands } = options;
  // Printing every variable changes nothing, but shows secrets as `env` does.
  const prints = given.has("p") || startOf(operands[0] ?? "") === "";
  reportCall(call, { readOnly: !prints });
  if (given.has("f") || given.has("F")) {
    if (given.has("r") || words[0] === "readonly")
      expander.unknownCode(call.typed, "a read-only function cannot be redefined");
    return okOrFailed(printUnknown(call, call.state));
  }
  expander.state = call.state;
  for (const operand of operands) declareOne(call, options, operand);
  return okOrFailed(prints ? printUnknown(call, expander.state) : expander.state);
}

function declareOne(call: Call, options: BuiltinOptions, operand: Word): void {
  const { expander, words } = call;
  const [head = "", name, index, operator] = DECLARATION.exec(startOf(operand)) ?? [];
  const hidesName = typeof operand !== "string" && !operator;
  if (typeof operand !== "string" && (hidesName || operand.splits))
    assignUnknownName(call, operand.sources.join(" "));
  if (name === undefined || hidesName) return;
  const isLocal = makeLocal(call, options, name);
  const { added, removed } = attributesOf(words[0], options);
  expander.state = addAttributes(expander.state, name, added.replace("r", ""), removed);
  const value = operator ? trim(operand, head.length) : undefined;
  if (added.includes("n")) makeReference(call, name, value);
  else if (value !== undefined) {
    // Outside a function `local` fails, and with `-g` a local of the same name keeps its value.
    const mayFail = !isLocal && (words[0] === "local" || options.given.has("g") || options.given.has("p"));
    const certainty = mayFail ? "maybe" : "surely";
    setValue(call, options, name, value, { appends: operator === "+=", index, certainty });
  }
  expander.state = addAttributes(expander.state, name, added);
}

function attributesOf(
  builtin: Word | undefined,
  options: BuiltinOptions,
): { added: string; removed: string } {
  const { given, removed } = options;
  if (builtin === "export") return given.has("n") ? { added: "", removed: "x" } : { added: "x", removed: "" };
  const added = [...given.keys()].filter((letter) => "Ailucnrx".includes(letter)).join("");
  return { added: builtin === "readonly" ? `${added}r` : added, removed };
}

function makeReference({ expander }: Call, name: string, target: Word | undefined): void {
  storeVariable(expander, name, [target ?? unknownWords(`$${name}`)]);
  const subscript = startOf(target ?? "").indexOf("[");
  if (target && subscript >= 0) evaluateArithmetic(expander, trim(target, subscript));
}

function setValue(call: Call, options: BuiltinOptions, name: string, value: Word, how: AssignOptions): void {
  const list = call.lists?.get(name);
  assign(call, name, list ?? value, { ...how, typed: `${name}=${display(value)}` });
  if (options.given.has("g")) update(call, name, (variable) => assignShadowed(variable, name, true));
  if (!list) followListInText(call, options, name, value);
}

function makeLocal({ expander, context, words }: Call, { given }: BuiltinOptions, name: string): boolean {
  const { frame } = context;
  if (!frame || words[0] === "export" || words[0] === "readonly" || given.has("g") || given.has("p"))
    return false;
  const before = expander.state;
  frame.locals.add(name);
  expander.state = localise(before, name, frame.depth);
  if (expander.state === before) return true;
  expander.state = addAttributes(expander.state, name, "", "Ailucn#");
  storeVariable(expander, name, []);
  return true;
}

/** `declare -a 'x=(…)'` parses its value as a list, and expands it again. */
function followListInText(call: Call, { given }: BuiltinOptions, name: string, value: Word): void {
  const { expander, context, span } = call;
  const mayBeList =
    typeof value === "string"
      ? /^\(.*\)$/s.test(value) && call.words[0] !== "export"
      : given.has("a") || given.has("A");
  if (!mayBeList) return;
  const text = typeof value === "string" ? `${name}=${value}` : value;
  const { ok } = runText(context, span, text, expander.state);
  if (ok) update(call, name, (variable) => joinVariables(variable, variableOf(ok, name), name));
}

function update({ expander }: Call, name: string, change: (variable: Variable) => Variable): void {
  expander.state = withVariable(expander.state, name, change(variableOf(expander.state, name)));
}

export function unset(call: Call): Flow {
  const { expander } = call;
  const { given, operands } = optionsOf(call.words);
  for (const operand of operands) {
    if (typeof operand !== "string")
      expander.unknownCode(operand.sources.join(" "), "it may unset any variable or function");
    else {
      if (!given.has("v") && !given.has("n"))
        expander.state = forgetFunction(expander.state, operand, given.has("f"));
      if (!given.has("f")) unsetVariable(call, operand, given.has("n"));
    }
  }
  return okOrFailed(expander.state);
}

/** Without `-f`, `unset` removes a function only if no variable has its name, so the function may remain. */
function forgetFunction(state: State, name: string, isSure: boolean): State {
  const bodies = get(state.functions, name);
  if (!bodies) return state;
  const left = isSure ? undefined : [...new Set([...bodies, undefined])];
  return { ...state, functions: set(state.functions, name, left) };
}

function unsetVariable(call: Call, operand: string, isReference: boolean): void {
  const { expander } = call;
  const [, written, index] = DECLARATION.exec(operand) ?? [];
  const name = written === undefined || isReference ? written : dereference(expander, written);
  if (name === undefined) return;
  if (index !== undefined) {
    evaluateArithmetic(expander, index);
    expander.state = addAttributes(expander.state, name, "#");
    storeVariable(expander, name, [], { certainty: "maybe" });
    return;
  }
  storeVariable(expander, name, [], { typed: `unset ${name}` });
  const variable = variableOf(addAttributes(expander.state, name, "", "Ailucnx#"), name);
  // Unsetting a caller's local variable exposes the variable that it shadowed.
  const uncovered = variable.shadows && { ...variable.shadows.variable, shadows: variable.shadows };
  update(call, name, () => (uncovered ? joinVariables(variable, uncovered, name) : variable));
}

/** Assigns to a name that a builtin was given as a word: `read x`, `printf -v 'a[1]'`. */
export function assignTo(call: Call, target: Word, value: Word | ArrayValue, certainty?: Certainty): void {
  const [, name, index] = typeof target === "string" ? (DECLARATION.exec(target) ?? []) : [];
  if (typeof target !== "string") assignUnknownName(call, target.sources.join(" "));
  else if (name !== undefined) assign(call, name, value, { index, certainty });
}
