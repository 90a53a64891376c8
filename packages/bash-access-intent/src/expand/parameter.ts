import type { Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { asOneWord, display, generalise, joinWords, someNumber, unknown, unknownWords } from "../partial.ts";
import { joinStates, variableOf } from "../state/state.ts";
import type { List } from "../state/variable.ts";
import type { Parameter, WordPart } from "../syntax/tree.ts";
import { applyOperator } from "./apply-operator.ts";
import { evaluateArithmetic, integerOf } from "./arithmetic.ts";
import type { Expander, Piece } from "./expander.ts";
import { joinPieces } from "./fields.ts";
import { elementAt, listOf, scalarOf } from "./variables.ts";

/** The elements that a parameter selects, and `@` or `*` if it selects all. */
interface Selection {
  readonly list: List;
  readonly spread: "@" | "*" | undefined;
}

export function expandParameter(expander: Expander, part: Parameter): Piece[] {
  const selected = select(expander, part);
  const { operator, sigil } = part;
  if (operator === ":" || operator === "@" || sigil === "!" || (part.index && !selected.spread))
    expander.mayAbort();
  if (operator && /^:?[-=?+]$/.test(operator)) return withDefault(expander, part, selected);
  const isPlain = operator === undefined || (sigil === "!" && isListOfNames(part));
  const list = isPlain
    ? selected.list
    : applyOperator(expander, part, selected.list, selected.spread !== undefined);
  if (sigil === "#") return [{ word: someNumber(part.source), kind: "quoted" }];
  return piecesOf(expander, { ...selected, list }, part);
}

/** `${x:-word}` and similar forms. The word is always analysed, so that a command in it is never missed. */
function withDefault(expander: Expander, part: Parameter, selected: Selection): Piece[] {
  const { operator = "", quoted, source, name } = part;
  const before = expander.state;
  const operand = expander.innerPieces(part.operand ?? []);
  const isSet = operator.endsWith("?") || holdsValue(expander, selected.list, operator.startsWith(":"));
  const scalar = (word: Word): Piece[] => piecesOf(expander, { list: [word], spread: undefined }, part);
  if (isSet === undefined) {
    expander.state = joinStates(before, expander.state);
    if (operator.endsWith("=")) expander.assign(name, unknown(source), "maybe");
    return [{ word: unknownWords(source), kind: "quoted" }];
  }
  if (isSet !== operator.endsWith("+")) {
    expander.state = before;
    return isSet || selected.list.length === 0 ? piecesOf(expander, selected, part) : scalar("");
  }
  if (operator.endsWith("=")) {
    const value = joinPieces(operand);
    expander.assign(name, value, part.index || part.sigil ? "maybe" : "surely");
    return scalar(value);
  }
  const split = operand.map(
    (piece): Piece => (piece.kind === "literal" ? { ...piece, kind: "expansion" } : piece),
  );
  return quoted ? [{ word: "", kind: "quoted" }, ...split] : split;
}

/** Whether a parameter is set. Undefined if that is unknown and the budget does not allow trying both. */
function holdsValue(expander: Expander, list: List, mustFill: boolean): boolean | undefined {
  const [first] = list;
  if (first === undefined || list.length > 1) return first !== undefined;
  if (typeof first === "string") return first !== "" || !mustFill;
  if ((first.gap === "name" && !first.splits) || first.prefix + first.suffix !== "") return true;
  return expander.choose<boolean | undefined>([true, false], () => undefined);
}

/** `${!prefix*}` and `${!array[@]}`. */
function isListOfNames({ operator, operand, index }: Parameter): boolean {
  return spreadOf(index) !== undefined || ((operator === "*" || operator === "@") && operand?.length === 0);
}

function spreadOf(index: readonly WordPart[] | undefined): Selection["spread"] {
  const [only] = index?.length === 1 ? index : [];
  return only?.kind === "text" && (only.text === "@" || only.text === "*") ? only.text : undefined;
}

function select(expander: Expander, part: Parameter): Selection {
  if (part.sigil !== "!") return selectDirect(expander, part);
  if (isListOfNames(part)) {
    const hasKeys = variableOf(expander.state, part.name).attributes.includes("A");
    return { list: [{ ...unknown(part.source, hasKeys ? "any" : "name"), splits: true }], spread: "@" };
  }
  const [target] = selectDirect(expander, part).list;
  if (typeof target === "string" && /^(?:\w+|[@*])$/.test(target)) {
    return selectDirect(expander, { ...part, name: target, index: undefined });
  }
  if (target !== undefined) evaluateArithmetic(expander, target);
  return { list: [unknownWords(part.source)], spread: "@" };
}

function selectDirect(expander: Expander, { name, index, source }: Parameter): Selection {
  const list = listOf(expander, name);
  const spread = name === "@" || name === "*" ? name : spreadOf(index);
  const { attributes } = variableOf(expander.state, name);
  const isOrdered = !/[A#]/.test(attributes);
  const shuffled = (): List => [{ ...generalise(list, source), splits: true }];
  if (spread && (isOrdered || list.length < 2)) return { list, spread };
  if (spread) return { list: expander.choose([list, shuffled()], shuffled), spread };
  if (!index && isOrdered) return { list: list.slice(0, 1).map(firstOf), spread };
  if (!index) return { list: elementAt(expander, list, undefined, source), spread };
  const subscript = expander.innerText(index);
  if (!attributes.includes("A")) evaluateArithmetic(expander, subscript);
  const position = isOrdered ? integerOf(expander, subscript) : undefined;
  return { list: elementAt(expander, list, position, source), spread };
}

/** The first element of a word that may have split into several. A path from a listing is kept whole. */
function firstOf(word: Word): Word {
  return typeof word !== "string" && word.gap === "any" ? asOneWord(word) : word;
}

function piecesOf(expander: Expander, { list, spread }: Selection, { quoted, source }: Parameter): Piece[] {
  const kind = quoted ? "quoted" : "expansion";
  const size = list.reduce((sum, word) => sum + display(word).length + 1, 0);
  expander.budget.steps -= list.length / 4 + size / 64;
  const most = expander.budget.steps > 0 ? BUDGETS.characters : BUDGETS.words;
  if (size > most) return [{ word: { ...unknown(source), splits: spread === "@" }, kind }];
  if (spread === "@" || (spread && !quoted))
    return list.map((word, index) => ({ word, kind, startsWord: index > 0 }));
  const ifs = list.length > 1 ? (scalarOf(expander, "IFS") ?? " ") : "";
  const word = joinWords(list, typeof ifs === "string" ? ifs.slice(0, 1) : ifs);
  return [{ word: quoted && typeof word !== "string" ? { ...word, splits: false } : word, kind }];
}
