import type { Word } from "../analysis.ts";
import { maySplit, spell, unknownWords } from "../partial.ts";
import { optionIs } from "../state/state.ts";
import type { List } from "../state/variable.ts";
import { decodeEscapes } from "../syntax/escapes.ts";
import type { Parameter } from "../syntax/tree.ts";
import { evaluateArithmetic, integerOf } from "./arithmetic.ts";
import { type Expander, STAND_IN } from "./expander.ts";
import { patternOf, textOf } from "./fields.ts";
import { CONVERSIONS, lost, replace, slice, strip } from "./operators.ts";
import { compilePattern } from "./pattern.ts";

/** Replacing takes time that grows with the square of the value. */
const LONGEST_VALUE = 4096;

/** Applies an operator such as `%`, `/` or `:` to each selected element. */
export function transform(expander: Expander, part: Parameter, list: List, isSpread: boolean): List {
  const { operator = "", source } = part;
  if (operator === ":") return substring(expander, part, list, isSpread);
  const pattern = patternOf(expander.innerPieces(part.operand ?? []));
  const replacement = textOf(expander.innerPieces(part.replacement ?? []));
  if (operator === "@" && pattern === "P") for (const value of list) expandPrompt(expander, value);
  const change = changeOf(expander, operator, pattern, replacement);
  return list.map((value) => {
    const text = spell(value);
    expander.budget.steps -=
      (text.length * (operator.startsWith("/") ? text.length : spell(pattern).length)) / 256;
    const isAffordable = text.length <= LONGEST_VALUE && expander.budget.steps > 0;
    const result = isAffordable && !text.includes(STAND_IN) ? change?.(value) : undefined;
    return result ?? { ...lost(source, value, pattern, replacement), splits: maySplit(value) };
  });
}

type Change = (value: Word) => Word | undefined;

function changeOf(
  expander: Expander,
  operator: string,
  spelling: Word,
  replacement: Word,
): Change | undefined {
  if (typeof spelling !== "string") return undefined;
  const convert = CONVERSIONS.get(operator + spelling);
  if (convert) return (value) => (typeof value === "string" ? convert(value) : undefined);
  const pattern = compilePattern(spelling);
  if (pattern.isLoose) return undefined;
  if (/^[#%]/.test(operator)) return (value) => strip(value, operator, pattern, spelling);
  // What `&` and a backslash mean in a replacement depends on the version of bash.
  const isPlain = typeof replacement === "string" && !/[&\\]/.test(replacement);
  if (!operator.startsWith("/") || !isPlain || optionIs(expander.state, "nocasematch", "some"))
    return undefined;
  // A `#` or `%` that comes out of a variable anchors the pattern too.
  if (spelling === "" || /^[#%]/.test(spelling)) return undefined;
  return (value) => (typeof value === "string" ? replace(value, operator, pattern, replacement) : undefined);
}

/** A prompt runs the substitutions in it. */
export function expandPrompt(expander: Expander, prompt: Word): void {
  if (typeof prompt === "string") expander.innerText(expander.reparse(decodeEscapes(prompt, "printf")));
  else expander.unseen(spell(prompt), "a prompt that is only known at run time is expanded");
}

function substring(expander: Expander, part: Parameter, list: List, isSpread: boolean): List {
  const range = expander.innerText(part.operand ?? []);
  evaluateArithmetic(expander, range);
  const bounds =
    typeof range === "string" ? range.split(":").map((bound) => integerOf(expander, bound || "0")) : [];
  const [offset, length] = bounds;
  const known = list.filter((word): word is string => typeof word === "string" && !word.includes(STAND_IN));
  // `${x[@]:1}` cuts characters if `x` is no array, and a single element does not tell.
  const isAmbiguous = isSpread && part.index !== undefined && list.length === 1;
  if (isAmbiguous || offset === undefined || bounds.includes(undefined) || known.length < list.length) {
    return [isSpread ? unknownWords(part.source) : lost(part.source, ...list)];
  }
  if (!isSpread) return known.map((text) => slice([...text], offset, length).join(""));
  // The arguments count from `$0`.
  return slice(/^[@*]$/.test(part.name) ? [lost("$0"), ...known] : list, offset, length);
}
