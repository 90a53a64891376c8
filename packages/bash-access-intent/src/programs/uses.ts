/** The paths among the options and operands of a call, as its row's data describe them. */
import type { Word } from "../analysis.ts";
import type { WordUse } from "./behaviour.ts";
import type { Meaning } from "./grammar.ts";
import { exists, guessPath } from "./guess.ts";
import { has, spills } from "./options.ts";
import type { Call, Row } from "./row.ts";
import { isKnown, mayBeSeveral } from "./words.ts";

interface Slots {
  readonly meanings: readonly Meaning[];
  /** The index of the meaning that repeats. */
  readonly repeated: number;
  /** What a word in the place of text is, if it turns out to be one of the paths. */
  readonly main: Meaning;
}

/** What a guessed path is taken to undergo. */
export type Guessed = "read" | "unknown";

/** Where a lone dash stands for standard input or output. */
const STREAMS = new Set<Meaning>(["read", "overwrite", "guess"]);

const slotsBySpec = new Map<string, Slots>();

export function usesOf(row: Row, call: Call, guessed: Guessed): WordUse[] {
  const uses = optionUses(call, guessed);
  const doubts = call.unlisted && !row.restHarmless;
  const spec = typeof row.operands === "function" ? row.operands(call) : row.operands;
  if (spec !== undefined) {
    const recursive = row.recursive === true || (row.recursive !== undefined && has(call, ...row.recursive));
    for (const found of operandUses(slotsOf(spec), call, guessed, doubts)) {
      uses.push({ word: found.word, use: found.use, recursive, noFollow: row.noFollow === true });
    }
  }
  return uses;
}

export function optionUses(call: Call, guessed: Guessed): WordUse[] {
  return call.options.flatMap(({ option, values }) =>
    values.flatMap((word, index) => useOf(word, option.values[index] ?? "text", call, guessed)),
  );
}

function operandUses(slots: Slots, call: Call, guessed: Guessed, doubts: boolean): WordUse[] {
  // An unknown option may do the work of a text operand, as -e does for grep, and so shift the rest.
  const text = doubts && slots.main !== "text" ? "guess" : "text";
  const uses: WordUse[] = [];
  for (const [index, word] of call.operands.entries()) {
    const meaning = meaningAt(slots, index, call.operands.length);
    const otherwise = mayBeSeveral(word) ? slots.main : text;
    uses.push(...useOf(word, meaning === "text" ? otherwise : meaning, call, guessed));
  }
  // The value of `-n $COUNT` may bring operands with it.
  const texts = call.vague ? call.options.filter(({ option }) => option.values[0] === "text") : [];
  for (const word of texts.flatMap(({ values }) => values.filter(spills))) {
    uses.push(...useOf(word, slots.main, call, guessed));
  }
  return uses;
}

/** The paths that may be values of unknown options, and are not among the uses yet. */
export function strayUses(row: Row, call: Call, known: readonly WordUse[], guessed: Guessed): WordUse[] {
  if (call.strays.length === 0) return [];
  const seen = new Set(known.map(({ word }) => word));
  return (row.restHarmless ? existingValues(row, call) : call.strays)
    .flatMap((word) => (seen.has(word) ? [] : useOf(word, "guess", call, guessed)))
    .filter(({ word }) => !seen.has(word));
}

/** Even an option that is thought harmless is suspect when what is glued to it is on disk. */
function existingValues(row: Row, call: Call): Word[] {
  if (row.options === undefined) return [];
  const operands = new Set(call.operands);
  return call.strays.filter((word) => isKnown(word) && !operands.has(word) && exists(word, call.entryAt));
}

function slotsOf(spec: string): Slots {
  let slots = slotsBySpec.get(spec);
  if (!slots) {
    const names = spec.split(" ");
    const meanings = names.map((name) => name.replace("...", "") as Meaning);
    const main = meanings.findLast((meaning) => meaning !== "text") ?? "text";
    slots = { meanings, main, repeated: names.findIndex((name) => name.endsWith("...")) };
    slotsBySpec.set(spec, slots);
  }
  return slots;
}

function meaningAt({ meanings, repeated }: Slots, index: number, count: number): Meaning {
  if (repeated < 0 || index < repeated) return meanings[index] ?? "guess";
  return meanings[Math.max(repeated, meanings.length - (count - index))] ?? "guess";
}

function useOf(word: Word, meaning: Meaning, call: Call, guessed: Guessed): WordUse[] {
  if (meaning === "text" || meaning === "enter" || word === "") return [];
  if (word === "-" && STREAMS.has(meaning)) return [];
  if (meaning !== "guess") return [{ word, use: meaning }];
  const path = guessPath(word, call.entryAt);
  return path === undefined ? [] : [{ word: path, use: guessed }];
}
