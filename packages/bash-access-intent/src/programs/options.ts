import type { Word } from "../analysis.ts";
import { isNumeric, startOf, trim } from "../partial.ts";
import type { Grammar, Option } from "./grammar.ts";

export interface Syntax {
  /** The first operand ends the options, as for `timeout` or `python`. */
  readonly ordered?: boolean;
  /** One dash starts a whole name and never a cluster, as for `go` or `sqlite3`. */
  readonly singleDash?: boolean;
}

interface Given {
  readonly option: Option;
  readonly values: readonly Word[];
  /** How many operands came before it. */
  readonly position: number;
}

export interface Arguments {
  readonly options: Given[];
  /** Every name of every option that was given. */
  readonly names: Set<string>;
  readonly operands: readonly Word[];
  /** Words that may be the value of an option that the grammar lacks. */
  readonly strays: Word[];
  /** How many operands came before `--`. */
  dashes: number | undefined;
  /** An option that the grammar lacks was given. */
  unlisted: boolean;
  /** A word may turn out to be an option of which nothing is known. */
  vague: boolean;
}

interface Reader {
  readonly grammar: Grammar;
  readonly words: readonly Word[];
  readonly found: Arguments & { readonly operands: Word[] };
  next: number;
}

export function parse(grammar: Grammar, words: readonly Word[], syntax: Syntax): Arguments {
  const found: Reader["found"] = {
    options: [],
    names: new Set(),
    operands: [],
    strays: [],
    dashes: undefined,
    unlisted: false,
    vague: false,
  };
  const reader: Reader = { grammar, words, found, next: 0 };
  let ended = false;
  for (let word = words[0]; word !== undefined; word = words[reader.next]) {
    reader.next++;
    if (ended) found.operands.push(word);
    else if (word === "--") {
      ended = true;
      found.dashes = found.operands.length;
    } else if (isOption(word)) readOption(reader, word, syntax);
    else {
      found.vague ||= mayHideOption(word);
      found.operands.push(word);
      ended = syntax.ordered === true;
    }
  }
  return found;
}

function isOption(word: Word): boolean {
  return typeof word === "string" ? word.length > 1 && word[0] === "-" : word.prefix[0] === "-";
}

export function mayHideOption(word: Word): boolean {
  if (typeof word === "string") return false;
  return (word.prefix === "" && !isNumeric(word)) || word.prefix[0] === "-" || spills(word);
}

/** Whether a word may bring other words of any shape with it. */
export function spills(word: Word): boolean {
  return typeof word !== "string" && word.splits && word.gap === "any";
}

function readOption(reader: Reader, word: Word, syntax: Syntax): void {
  const text = startOf(word);
  reader.found.vague ||= spills(word);
  if (syntax.singleDash) readLong(reader, text[1] === "-" ? trim(word, 1) : word, false);
  else if (text[1] === "-") readLong(reader, word, true);
  else if (text.length > 2 && reader.grammar.options.has(text)) readLong(reader, word, false);
  else readCluster(reader, word);
}

function readLong(reader: Reader, word: Word, abbreviates: boolean): void {
  const text = startOf(word);
  const equals = text.indexOf("=");
  if (equals < 0 && typeof word !== "string") {
    reader.found.vague = true;
    return;
  }
  const name = equals < 0 ? text : text.slice(0, equals);
  const glued = equals < 0 ? undefined : trim(word, equals + 1);
  const exact = reader.grammar.options.get(name);
  // What looks like an abbreviation may be the whole name of an option that the grammar lacks.
  if (!exact) doubt(reader, glued);
  const option = exact ?? (abbreviates ? expand(reader.grammar, name) : undefined);
  if (option) take(reader, option, glued);
}

/** Of several options that a name could abbreviate, the one that does most harm. */
function expand(grammar: Grammar, abbreviation: string): Option | undefined {
  let found: Option | undefined;
  for (const [name, option] of grammar.options) {
    if (name.startsWith(abbreviation) && (!found || (option.unsafe && !found.unsafe))) found = option;
  }
  return found;
}

function readCluster(reader: Reader, word: Word): void {
  const text = startOf(word);
  let doubted = false;
  for (let at = 1; at < text.length; at++) {
    const letter = text.charAt(at);
    const option = reader.grammar.options.get(`-${letter}`);
    if (option?.values.length) {
      take(reader, option, restOf(word, at + 1));
      return;
    }
    if (option) take(reader, option, undefined);
    else if (!doubted && (letter < "0" || letter > "9")) {
      doubted = true;
      doubtLetter(reader, restOf(word, at + 1));
    }
  }
  reader.found.vague ||= typeof word !== "string";
}

function restOf(word: Word, start: number): Word | undefined {
  return typeof word === "string" && start >= word.length ? undefined : trim(word, start);
}

/** Letters behind an unknown one are more switches. Anything else is its value. */
function doubtLetter(reader: Reader, rest: Word | undefined): void {
  const text = rest === undefined ? "" : startOf(rest);
  if (rest === undefined || /^[A-Za-z]*$/.test(text)) doubt(reader, undefined);
  else doubt(reader, text[0] === "=" ? trim(rest, 1) : rest);
}

function doubt(reader: Reader, glued: Word | undefined): void {
  reader.found.unlisted = true;
  const value = glued ?? reader.words[reader.next];
  if (value !== undefined && !isOption(value)) reader.found.strays.push(value);
}

function take(reader: Reader, option: Option, glued: Word | undefined): void {
  const values = glued === undefined ? [] : [glued];
  while (!option.optional && values.length < option.values.length) {
    const value = reader.words[reader.next];
    if (value === undefined) break;
    reader.next++;
    reader.found.vague ||= spills(value) || isUnsafe(reader.grammar, value);
    values.push(value);
  }
  for (const name of option.names) reader.found.names.add(name);
  reader.found.options.push({ option, values, position: reader.found.operands.length });
}

/** Another version of the program may give the option before it no value. */
function isUnsafe(grammar: Grammar, value: Word): boolean {
  return isOption(value) && grammar.options.get(startOf(value).split("=", 1)[0] ?? "")?.unsafe === true;
}

/** Whether any of these options was given, under any of its names. */
export function has(args: Arguments, ...names: readonly string[]): boolean {
  return names.some((name) => args.names.has(name));
}

export function valuesOf(args: Arguments, ...names: readonly string[]): Word[] {
  if (!has(args, ...names)) return [];
  return args.options.flatMap(({ option, values }) =>
    option.names.some((name) => names.includes(name)) ? values : [],
  );
}

export function lastValue(args: Arguments, ...names: readonly string[]): Word | undefined {
  return valuesOf(args, ...names).at(-1);
}
