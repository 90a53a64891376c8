/** Finds the words that name a command's action when options stand before or between them. */
import type { Word } from "../analysis.ts";
import { startOf, unknownWords } from "../partial.ts";
import { grammarOf } from "./apply.ts";
import { rowOfProgram } from "./index.ts";
import { parse } from "./options.ts";
import { type Row, rowIn } from "./row.ts";
import { isKnown } from "./words.ts";

/** The most words that name an action, as in `gcloud beta compute instances delete`. */
const MAX_DEPTH = 4;
/** If a command can be read in more ways than this, its action is unknown. */
const MAX_READINGS = 64;

/** One way to read the start of a command. */
interface Reading {
  /** The program and the operands so far. */
  readonly kept: readonly Word[];
  /** The rows of the program and of each subcommand that has one. */
  readonly rows: readonly Row[];
  readonly next: number;
}

/**
 * The spellings of a command without the options before each word of its action. An option that no row
 * lists may or may not take the next word, so both readings are followed.
 */
export function subcommandAliases(words: readonly Word[]): Word[][] {
  const [program = ""] = words;
  if (!isKnown(program) || !words.some(isOption)) return [];
  const row = rowOfProgram(program);
  if (row && !hasAction(row)) return [];
  const aliases: Word[][] = [];
  const readings: Reading[] = [{ kept: [program], rows: row ? [row] : [], next: 1 }];
  for (const reading of readings) {
    const positions = operandPositions(words, reading.next, reading.rows).slice(0, MAX_READINGS + 1);
    for (const at of positions) {
      if (at > reading.next) aliases.push([...reading.kept, ...words.slice(at)]);
      readings.push(...continued(reading, words[at] ?? "", at + 1));
    }
    if (aliases.length >= MAX_READINGS)
      return [...aliases, [program, unknownWords(`the options of ${program}`)]];
  }
  return aliases;
}

/** The reading with one more operand, unless the action cannot go on after it. */
function continued({ kept, rows }: Reading, word: Word, next: number): Reading[] {
  const inner = isKnown(word) ? rowIn(rows.at(-1)?.subcommands ?? {}, word) : undefined;
  if (kept.length >= MAX_DEPTH || !mayNameAction(word) || (inner && !hasAction(inner))) return [];
  return [{ kept: [...kept, word], rows: inner ? [...rows, inner] : rows, next }];
}

function hasAction({ subcommands, operandsNameAction }: Row): boolean {
  return subcommands !== undefined || operandsNameAction === true;
}

function isOption(word: Word): boolean {
  return /^[-+]/.test(startOf(word)) && word !== "-";
}

function mayNameAction(word: Word): boolean {
  return isKnown(word) ? /^[a-z][\w:-]*$/i.test(word) : /^[\w:-]*$/.test(word.prefix + word.suffix);
}

/** The positions, from `start` on, at which the next operand may stand. */
function operandPositions(words: readonly Word[], start: number, rows: readonly Row[]): number[] {
  const positions: number[] = [];
  let mayBeValue = false;
  for (let at = start; at < words.length; at++) {
    const word = words[at] ?? "";
    if (!isOption(word)) {
      if (!mayBeValue) return [...positions, at];
      if (mayNameAction(word)) positions.push(at);
      mayBeValue = false;
      continue;
    }
    const count = valuesAfter(word, rows);
    mayBeValue = count === undefined;
    at += count ?? 0;
  }
  return positions;
}

/** How many of the following words an option takes, if that is known. */
function valuesAfter(option: Word, rows: readonly Row[]): number | undefined {
  if (option === "--" || /^\+|=/.test(startOf(option))) return 0;
  for (const row of rows.toReversed()) {
    const { unlisted, operands } = parse(grammarOf(row), [option, "a", "b"], row);
    if (!unlisted) return 2 - operands.length;
  }
  return undefined;
}
