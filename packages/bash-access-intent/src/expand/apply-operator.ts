import type { Word } from "../analysis.ts";
import { display, maySplit, unknownWords } from "../partial.ts";
import { optionIs } from "../state/state.ts";
import type { List } from "../state/variable.ts";
import { decodeEscapes } from "../syntax/escapes.ts";
import type { Parameter } from "../syntax/tree.ts";
import { evaluateArithmetic, integerOf } from "./arithmetic.ts";
import { type Expander, MKTEMP_MARK } from "./expander.ts";
import { joinPieces, patternOf } from "./fields.ts";
import { CONVERSIONS, removePattern, replace, slice, unknownFrom } from "./operators.ts";
import { compilePattern } from "./pattern.ts";

/** Replacing takes time that grows with the square of the value. */
const LONGEST_VALUE = 4096;

/** Applies an operator such as `%`, `/` or `:` to each selected element. */
export function applyOperator(expander: Expander, part: Parameter, list: List, isSpread: boolean): List {
  const { operator = "", source } = part;
  if (operator === ":") return substring(expander, part, list, isSpread);
  const pattern = patternOf(expander.innerPieces(part.operand ?? []));
  const replacement = joinPieces(expander.innerPieces(part.replacement ?? []));
  if (operator === "@" && pattern === "P") for (const value of list) expandPrompt(expander, value);
  const change = changeOf(expander, operator, pattern, replacement);
  return list.map((value) => {
    const text = display(value);
    expander.budget.steps -=
      (text.length * (operator.startsWith("/") ? text.length : display(pattern).length)) / 256;
    const isAffordable = text.length <= LONGEST_VALUE && expander.budget.steps > 0;
    const result = isAffordable && !text.includes(MKTEMP_MARK) ? change?.(value) : undefined;
    return result ?? { ...unknownFrom(source, value, pattern, replacement), splits: maySplit(value) };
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
  if (pattern.isApproximate) return undefined;
  if (/^[#%]/.test(operator)) return (value) => removePattern(value, operator, pattern, spelling);
  // What `&` and a backslash mean in a replacement depends on the version of bash.
  const isPlain = typeof replacement === "string" && !/[&\\]/.test(replacement);
  if (!operator.startsWith("/") || !isPlain || optionIs(expander.state, "nocasematch", "some"))
    return undefined;
  // A `#` or `%` that comes out of a variable anchors the pattern too.
  if (spelling === "" || /^[#%]/.test(spelling)) return undefined;
  return (value) => (typeof value === "string" ? replace(value, operator, pattern, replacement) : undefined);
}

/** Bash runs the substitutions in a prompt string when it expands it. */
export function expandPrompt(expander: Expander, prompt: Word): void {
  if (typeof prompt === "string") expander.innerText(expander.reparse(decodeEscapes(prompt, "printf")));
  else expander.unknownCode(display(prompt), "bash expands a prompt string that is only known at run time");
}

function substring(expander: Expander, part: Parameter, list: List, isSpread: boolean): List {
  const range = expander.innerText(part.operand ?? []);
  evaluateArithmetic(expander, range);
  const bounds =
    typeof range === "string" ? range.split(":").map((bound) => integerOf(expander, bound || "0")) : [];
  const [offset, length] = bounds;
  const known = list.filter(
    (word): word is string => typeof word === "string" && !word.includes(MKTEMP_MARK),
  );
  // `${x[@]:1}` drops characters if `x` is a scalar, and a one-element array looks the same here.
  const isAmbiguous = isSpread && part.index !== undefined && list.length === 1;
  if (isAmbiguous || offset === undefined || bounds.includes(undefined) || known.length < list.length) {
    return [isSpread ? unknownWords(part.source) : unknownFrom(part.source, ...list)];
  }
  if (!isSpread) return known.map((text) => slice([...text], offset, length).join(""));
  // Offsets into the positional parameters start at `$0`.
  return slice(/^[@*]$/.test(part.name) ? [unknownFrom("$0"), ...known] : list, offset, length);
}
