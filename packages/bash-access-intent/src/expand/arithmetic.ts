import type { Word } from "../analysis.ts";
import { unknown } from "../partial.ts";
import { variableOf } from "../state/state.ts";
import type { Expander, Operands } from "./expander.ts";
import { scalarOf } from "./variables.ts";

const NAME = /\w+/g;
const ASSIGNED = /\s*(?:\[[^\]]{0,200}\]\s*)?(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)/y;
const INTEGER = /^\s*(?:0|-?[1-9]\d*)\s*$/;

/**
 * Follows what an arithmetic expression does besides computing: it assigns, it evaluates the values of the
 * variables that it names, and it runs any substitution that is hidden in a subscript.
 */
export function evaluate(expander: Expander, expression: Word, expand: Operands["text"]): void {
  const pending = new Set(textsOf(expression));
  const named = new Set<string>();
  for (const text of pending) {
    expander.budget.steps -= 1 + text.length / 16;
    if (/[$`]/.test(text)) {
      if (pending.size < 100)
        for (const inner of textsOf(expand(expander, expander.reparse(text)))) pending.add(inner);
      else expander.unseen(text, "this expression expands too many times");
    }
    for (const { 0: name, index } of text.matchAll(NAME)) {
      if (/^\d/.test(name)) continue;
      if (!named.has(name)) for (const value of valuesOf(expander, name)) pending.add(value);
      named.add(name);
      if (isAssigned(text, index, index + name.length)) assignNumber(expander, name);
    }
  }
}

function textsOf(word: Word): string[] {
  return typeof word === "string" ? [word] : [word.prefix, word.suffix];
}

function valuesOf({ state }: Expander, name: string): string[] {
  const words = variableOf(state, name).values.flatMap((list) => list ?? []);
  return words.flatMap(textsOf).filter((text) => /[A-Za-z_$`]/.test(text));
}

function isAssigned(text: string, start: number, end: number): boolean {
  ASSIGNED.lastIndex = end;
  return ASSIGNED.test(text) || /(?:\+\+|--)\s*$/.test(text.slice(Math.max(0, start - 8), start));
}

/** The assignment may be skipped, or fail. That only matters if the old value is more than a number. */
function assignNumber(expander: Expander, name: string): void {
  const isNumber = (word: Word): boolean =>
    typeof word === "string" ? INTEGER.test(word) : word.gap === "name";
  const { values } = variableOf(expander.state, name);
  const wasNumber = values.every((list) =>
    list ? list.length < 2 && list.every(isNumber) : name !== name.toUpperCase(),
  );
  expander.assign(name, unknown(`$${name}`, "name"), wasNumber ? "surely" : "maybe");
}

/** The value of an expression that is a plain number, or names one. */
export function integerOf(expander: Expander, expression: Word): number | undefined {
  const isName = typeof expression === "string" && /^[A-Za-z_]\w*$/.test(expression);
  const value = isName ? scalarOf(expander, expression) : expression;
  return typeof value === "string" && INTEGER.test(value) ? Number(value) : undefined;
}
