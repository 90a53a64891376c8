import type { PartialWord, Word } from "../analysis.ts";
import { display, someNumber, unknown } from "../partial.ts";
import { variableOf } from "../state/state.ts";
import type { Expander } from "./expander.ts";
import { scalarOf } from "./variables.ts";

const NAME = /\w+/g;
const ASSIGNED = /\s*(?:\[[^\]]{0,200}\]\s*)?(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)/y;
const INTEGER = /^\s*(?:0|-?[1-9]\d*)\s*$/;

/**
 * Analyses what an arithmetic expression does besides computing: it assigns, it evaluates the values of the
 * variables that it names, and it runs any substitution that is hidden in a subscript.
 */
export function evaluateArithmetic(expander: Expander, expression: Word): void {
  const pending = new Set<Word>([expression]);
  const named = new Set<string>();
  for (const word of pending) {
    if (typeof word !== "string") {
      checkUnknown(expander, word);
      pending.add(word.prefix).add(word.suffix);
      continue;
    }
    expander.budget.steps -= 1 + word.length / 16;
    if (/[$`]/.test(word)) pending.add(expander.innerText(expander.reparse(word)));
    for (const value of followNames(expander, word, named)) pending.add(value);
  }
}

/** Makes the assignments in an expression. Returns the values of the variables that are not yet in `named`. */
function followNames(expander: Expander, text: string, named: Set<string>): Word[] {
  return [...text.matchAll(NAME)].flatMap(({ 0: name, index }) => {
    if (/^\d/.test(name)) return [];
    const values = named.has(name) ? [] : valuesOf(expander, name);
    named.add(name);
    if (isAssigned(text, index, index + name.length)) assignNumber(expander, name);
    return values;
  });
}

function valuesOf({ state }: Expander, name: string): Word[] {
  if (name === "_" || name.startsWith("BASH_")) return [unknown(`$${name}`)];
  return variableOf(state, name).values.flatMap((list) => list ?? []);
}

/** Matches an array subscript up to a command substitution inside it. */
const SUBSCRIPT = /\w\[[^\]\s]{0,80}?(?=\$\(|`)/g;

/** Arithmetic on unknown text is common, so it is reported only if the line has a subscript that runs code. */
function checkUnknown(expander: Expander, word: PartialWord): void {
  if (word.gap !== "any") return;
  expander.unknownArithmetic();
  const { text, budget } = expander;
  budget.steps -= text.length / 1024;
  const isUnfollowed = ({ index, 0: { length } }: RegExpExecArray): boolean =>
    !word.sources.some((source) => text.startsWith(source, index + length));
  if (budget.steps <= 0 || [...text.matchAll(SUBSCRIPT)].some(isUnfollowed)) {
    expander.unknownCode(display(word), "arithmetic on this value may run a command");
  }
}

function isAssigned(text: string, start: number, end: number): boolean {
  ASSIGNED.lastIndex = end;
  return ASSIGNED.test(text) || /(?:\+\+|--)\s*$/.test(text.slice(Math.max(0, start - 8), start));
}

/** The assignment may be skipped or fail, so the old value is kept unless it was a number too. */
function assignNumber(expander: Expander, name: string): void {
  const isNumber = (word: Word): boolean =>
    typeof word === "string" ? INTEGER.test(word) : word.gap === "name";
  const { values } = variableOf(expander.state, name);
  const wasNumber = values.every((list) =>
    list ? list.length < 2 && list.every(isNumber) : name !== name.toUpperCase(),
  );
  expander.assign(name, someNumber(`$${name}`), wasNumber ? "surely" : "maybe");
}

/** The value of an expression that is a plain number, or names one. */
export function integerOf(expander: Expander, expression: Word): number | undefined {
  const isName = typeof expression === "string" && /^[A-Za-z_]\w*$/.test(expression);
  const value = isName ? scalarOf(expander, expression) : expression;
  return typeof value === "string" && INTEGER.test(value) ? Number(value) : undefined;
}
