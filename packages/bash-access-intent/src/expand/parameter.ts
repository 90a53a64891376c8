import type { Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { concat, joinWords, spell, unknown, unknownWords } from "../partial.ts";
import { variableOf } from "../state/state.ts";
import type { List } from "../state/variable.ts";
import type { Parameter, Part } from "../syntax/tree.ts";
import { evaluate, integerOf } from "./arithmetic.ts";
import type { Expander, Operands, Piece } from "./expander.ts";
import { transform } from "./transform.ts";
import { elementAt, listOf, scalarOf } from "./variables.ts";

/** The elements that a parameter selects, and `@` or `*` if it selects all. */
interface Selection {
  readonly list: List;
  readonly spread: "@" | "*" | undefined;
}

export function expandParameter(expander: Expander, part: Parameter, operands: Operands): Piece[] {
  const selected = select(expander, part, operands);
  const { operator, quoted, source } = part;
  if (part.sigil === "#") return [{ word: unknown(source, "name"), kind: "quoted" }];
  if (operator === undefined || (part.sigil === "!" && isListOfNames(part)))
    return piecesOf(expander, selected, part);
  if (!/^:?[-=?+]$/.test(operator)) {
    const list = transform(expander, part, selected.list, selected.spread !== undefined, operands);
    return piecesOf(expander, { ...selected, list }, part);
  }
  // The operand is followed either way, so that a command in it is never missed.
  const operand = operands.pieces(expander, part.operand ?? []).map((piece): Piece => {
    return piece.kind === "literal" ? { ...piece, kind: "expansion" } : piece;
  });
  const usesOperand =
    !operator.endsWith("?") && isSet(expander, selected.list, operator) === operator.endsWith("+");
  if (!usesOperand)
    return piecesOf(expander, operator.endsWith("+") ? { list: [], spread: undefined } : selected, part);
  if (operator.endsWith("=")) {
    const value = concat(operand.map(({ word }) => word));
    expander.assign(part.name, value, part.index || part.sigil ? "maybe" : "surely");
    return piecesOf(expander, { list: [value], spread: undefined }, part);
  }
  return quoted ? [{ word: "", kind: "quoted" }, ...operand] : operand;
}

function isSet(expander: Expander, list: List, operator: string): boolean {
  const [first] = list;
  if (first === undefined) return false;
  if (list.length > 1) return true;
  if (typeof first === "string") return first !== "" || !operator.startsWith(":");
  if (first.gap === "name" || first.prefix + first.suffix !== "") return true;
  return expander.choose([true, false], () => {
    expander.unseen(spell(first), "it is not known whether this is set");
    return true;
  });
}

/** `${!prefix*}` and `${!array[@]}`. */
function isListOfNames({ operator, operand, index }: Parameter): boolean {
  return spreadOf(index) !== undefined || ((operator === "*" || operator === "@") && operand?.length === 0);
}

function spreadOf(index: readonly Part[] | undefined): Selection["spread"] {
  const [only] = index?.length === 1 ? index : [];
  return only?.kind === "text" && (only.text === "@" || only.text === "*") ? only.text : undefined;
}

function select(expander: Expander, part: Parameter, operands: Operands): Selection {
  if (part.sigil !== "!") return selectDirect(expander, part, operands);
  if (isListOfNames(part)) {
    const hasKeys = variableOf(expander.state, part.name).attributes.includes("A");
    return { list: [{ ...unknown(part.source, hasKeys ? "any" : "name"), splits: true }], spread: "@" };
  }
  const [target] = selectDirect(expander, part, operands).list;
  if (typeof target === "string" && /^(?:\w+|[@*])$/.test(target)) {
    return selectDirect(expander, { ...part, name: target, index: undefined }, operands);
  }
  if (target !== undefined) evaluate(expander, target, operands.text);
  return { list: [unknownWords(part.source)], spread: "@" };
}

function selectDirect(expander: Expander, { name, index, source }: Parameter, operands: Operands): Selection {
  const list = listOf(expander, name);
  const spread = name === "@" || name === "*" ? name : spreadOf(index);
  if (spread) return { list, spread };
  const { attributes } = variableOf(expander.state, name);
  const isOrdered = !/[A#]/.test(attributes);
  if (!index)
    return { list: isOrdered ? list.slice(0, 1) : elementAt(expander, list, undefined, source), spread };
  const subscript = operands.text(expander, index);
  if (!attributes.includes("A")) evaluate(expander, subscript, operands.text);
  return {
    list: elementAt(expander, list, isOrdered ? integerOf(expander, subscript) : undefined, source),
    spread,
  };
}

function piecesOf(expander: Expander, { list, spread }: Selection, { quoted, source }: Parameter): Piece[] {
  const kind = quoted ? "quoted" : "expansion";
  const size = list.reduce((sum, word) => sum + spell(word).length + 1, 0);
  expander.budget.steps -= list.length / 4 + size / 64;
  const most = expander.budget.steps > 0 ? BUDGETS.characters : BUDGETS.words;
  if (size > most) return [{ word: { ...unknown(source), splits: spread === "@" }, kind }];
  if (spread === "@" || (spread && !quoted))
    return list.map((word, index) => ({ word, kind, startsWord: index > 0 }));
  const ifs = list.length > 1 ? (scalarOf(expander, "IFS") ?? " ") : "";
  const word = joinWords(list, typeof ifs === "string" ? ifs.slice(0, 1) : ifs);
  return [{ word: quoted && typeof word !== "string" ? { ...word, splits: false } : word, kind }];
}
