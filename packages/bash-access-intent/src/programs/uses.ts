/** Finds the paths among a call's options and operands, from the row's `options` and `operands` fields. */
import type { Word } from "../analysis.ts";
import { maySplit } from "../partial.ts";
import type { WordUse } from "./behaviour.ts";
import type { Meaning } from "./grammar.ts";
import { exists, guessPath } from "./guess.ts";
import { has, mayAddWords } from "./options.ts";
import type { Row, RowCall } from "./row.ts";
import { isKnown, mayBeSeveral } from "./words.ts";

interface OperandSpec {
  readonly meanings: readonly Meaning[];
  /** The index of the meaning that repeats. */
  readonly repeated: number;
  /** The meaning given to a text operand that may turn out to be a path. */
  readonly main: Meaning;
}

/** The use that is assumed for a guessed path. */
export type GuessedUse = "read" | "unknown";

/** With these meanings, `-` stands for standard input or output. */
const STREAMS = new Set<Meaning>(["read", "load", "overwrite", "guess"]);

const LISTS = new Set<Meaning>(["inspect", "name"]);

const operandSpecs = new Map<string, OperandSpec>();

export function usesOf(row: Row, call: RowCall, guessed: GuessedUse): WordUse[] {
  const uses = optionUses(call, guessed);
  const isUncertain = call.unlisted && !row.restPathless;
  const spec = operandsOf(row, call);
  if (spec !== undefined) {
    const recursive = row.recursive === true || (row.recursive !== undefined && has(call, ...row.recursive));
    for (const found of operandUses(operandSpecOf(spec), call, guessed, isUncertain)) {
      const { word, use, nameOnly = false } = found;
      uses.push({ word, use, nameOnly, recursive, noFollow: row.noFollow === true });
    }
  }
  return uses;
}

function operandsOf(row: Row, call: RowCall): string | undefined {
  return typeof row.operands === "function" ? row.operands(call) : row.operands;
}

/** Whether the row gives a meaning to every operand, however many words an unknown one turns into. */
export function describesOperands(row: Row, call: RowCall): boolean {
  if (call.operands.length === 0) return true;
  const spec = operandsOf(row, call);
  if (!spec) return false;
  const { meanings, repeated } = operandSpecOf(spec);
  return repeated >= 0 || (call.operands.length <= meanings.length && !call.operands.some(maySplit));
}

export function optionUses(call: RowCall, guessed: GuessedUse): WordUse[] {
  return call.options.flatMap(({ option, values }) =>
    values.flatMap((word, index) => useOf(word, option.values[index] ?? "text", call, guessed)),
  );
}

function operandUses(
  slots: OperandSpec,
  call: RowCall,
  guessed: GuessedUse,
  isUncertain: boolean,
): WordUse[] {
  // An unlisted option may replace a text operand, as -e does for grep, so that operand may be a path.
  const text = isUncertain && slots.main !== "text" ? "guess" : "text";
  const uses: WordUse[] = [];
  for (const [index, word] of call.operands.entries()) {
    const meaning = meaningAt(slots, index, call.operands.length);
    const otherwise = mayBeSeveral(word) ? slots.main : text;
    // It may also make a program read a file that it would only list, as --fromfile does for tree.
    const mayRead = isUncertain && LISTS.has(meaning) && isKnown(word) && call.entryAt(word) === "file";
    uses.push(...useOf(word, meaning === "text" ? otherwise : mayRead ? "read" : meaning, call, guessed));
  }
  // In `-n $COUNT`, the value may split, and its further words are then operands.
  const texts = call.mayHideOptions ? call.options.filter(({ option }) => option.values[0] === "text") : [];
  for (const word of texts.flatMap(({ values }) => values.filter(mayAddWords))) {
    uses.push(...useOf(word, slots.main, call, guessed));
  }
  return uses;
}

/** The paths that may be values of unknown options, and are not among the uses yet. */
export function unknownOptionUses(
  row: Row,
  call: RowCall,
  known: readonly WordUse[],
  guessed: GuessedUse,
): WordUse[] {
  if (call.unknownArgs.length === 0) return [];
  const seen = new Set(known.map(({ word }) => word));
  return (row.restPathless ? existingValues(row, call) : call.unknownArgs)
    .flatMap((word) => (seen.has(word) ? [] : useOf(word, "guess", call, guessed)))
    .filter(({ word }) => !seen.has(word));
}

/** Even if unlisted options take no path, a value of one that exists on disk counts as a path. */
function existingValues(row: Row, call: RowCall): Word[] {
  if (row.options === undefined) return [];
  const operands = new Set(call.operands);
  return call.unknownArgs.filter(
    (word) => isKnown(word) && !operands.has(word) && exists(word, call.entryAt),
  );
}

function operandSpecOf(spec: string): OperandSpec {
  let slots = operandSpecs.get(spec);
  if (!slots) {
    const names = spec.split(" ");
    const meanings = names.map((name) => name.replace("...", "") as Meaning);
    const main = meanings.findLast((meaning) => meaning !== "text") ?? "text";
    slots = { meanings, main, repeated: names.findIndex((name) => name.endsWith("...")) };
    operandSpecs.set(spec, slots);
  }
  return slots;
}

function meaningAt({ meanings, repeated }: OperandSpec, index: number, count: number): Meaning {
  if (repeated < 0 || index < repeated) return meanings[index] ?? "guess";
  return meanings[Math.max(repeated, meanings.length - (count - index))] ?? "guess";
}

function useOf(word: Word, meaning: Meaning, call: RowCall, guessed: GuessedUse): WordUse[] {
  if (meaning === "text" || meaning === "enter" || word === "") return [];
  if (word === "-" && STREAMS.has(meaning)) return [];
  if (meaning === "name") return [{ word, use: "inspect", nameOnly: true }];
  if (meaning === "load") return [{ word, use: "read", loads: true }];
  if (meaning === "task") return isNamedLikeDirectory(word, call) ? [] : useOf(word, "guess", call, guessed);
  if (meaning !== "guess") return [{ word, use: meaning }];
  const path = guessPath(word, call.entryAt);
  return path === undefined ? [] : [{ word: path, use: guessed }];
}

function isNamedLikeDirectory(word: Word, { entryAt }: RowCall): boolean {
  return isKnown(word) && /^[\w:-]+$/.test(word) && entryAt(word) === "directory";
}
