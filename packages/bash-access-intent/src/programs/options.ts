import type { Word } from "../analysis.ts";
import { isNumeric, startOf, trim } from "../partial.ts";
import { type Grammar, NUMBER, type Option } from "./grammar.ts";

export interface Syntax {
  /** The first operand ends the options, as for `timeout` or `python`. */
  readonly ordered?: boolean;
  /** One dash starts a whole name and never a cluster, as for `go` or `sqlite3`. */
  readonly singleDash?: boolean;
  /** Each option of a cluster takes its value from the next words, as in `tree -Lo 1 out`. */
  readonly valuesFollow?: boolean;
}

interface GivenOption {
  readonly option: Option;
  readonly values: readonly Word[];
  /** How many operands came before the option. */
  readonly position: number;
}

export interface Arguments {
  /** Every listed option that was given, in order, even if a later one cancels it. */
  readonly options: GivenOption[];
  /** Every name of every option that was given and not cancelled. */
  readonly names: Set<string>;
  readonly operands: readonly Word[];
  /** Words that may be the value of an option that the row does not list. */
  readonly unknownArgs: Word[];
  /** The options that the row does not list, each with the number of operands before it. */
  readonly unlistedWords: { readonly word: Word; readonly position: number }[];
  /** How many operands came before `--`. */
  dashes: number | undefined;
  /** Whether an option was given that the row does not list. */
  unlisted: boolean;
  /** Whether a partly unknown word could turn out to be any option. */
  mayHideOptions: boolean;
}

interface OptionReader {
  readonly grammar: Grammar;
  readonly words: readonly Word[];
  readonly found: Arguments & { readonly operands: Word[] };
  next: number;
}

export function parse(grammar: Grammar, words: readonly Word[], syntax: Syntax): Arguments {
  const found: OptionReader["found"] = {
    options: [],
    names: new Set(),
    operands: [],
    unknownArgs: [],
    unlistedWords: [],
    dashes: undefined,
    unlisted: false,
    mayHideOptions: false,
  };
  const reader: OptionReader = { grammar, words, found, next: 0 };
  let ended = false;
  for (let word = words[0]; word !== undefined; word = words[reader.next]) {
    reader.next++;
    if (ended) found.operands.push(word);
    else if (word === "--") {
      ended = true;
      found.dashes = found.operands.length;
    } else if (isOption(word)) readOption(reader, word, syntax);
    else {
      found.mayHideOptions ||= mayHideOption(word);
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
  return (word.prefix === "" && !isNumeric(word)) || word.prefix[0] === "-" || mayAddWords(word);
}

/** Whether a word may split into further words of any content. */
export function mayAddWords(word: Word): boolean {
  return typeof word !== "string" && word.splits && word.gap === "any";
}

function readOption(reader: OptionReader, word: Word, syntax: Syntax): void {
  const text = startOf(word);
  reader.found.mayHideOptions ||= mayAddWords(word);
  if (syntax.singleDash) readLong(reader, text[1] === "-" ? trim(word, 1) : word, false);
  else if (text[1] === "-") readLong(reader, word, true);
  else if (text.length > 2 && reader.grammar.options.has(text)) readLong(reader, word, false);
  else readCluster(reader, word, syntax);
}

function readLong(reader: OptionReader, word: Word, abbreviates: boolean): void {
  const text = startOf(word);
  const equals = text.indexOf("=");
  if (equals < 0 && typeof word !== "string") {
    reader.found.mayHideOptions = true;
    keepUnlisted(reader, word);
    return;
  }
  const name = equals < 0 ? text : text.slice(0, equals);
  const glued = equals < 0 ? undefined : trim(word, equals + 1);
  const exact = reader.grammar.options.get(name);
  // What looks like an abbreviation may be the whole name of an option that the grammar lacks.
  if (!exact) noteUnlisted(reader, glued);
  const option = exact ?? (abbreviates ? expand(reader.grammar, name) : undefined);
  // If the row lists a switch but the call gives it a value, the option counts as unlisted.
  if (exact?.values.length === 0 && glued !== undefined) noteUnlisted(reader, glued);
  if (option) take(reader, option, glued);
  else keepUnlisted(reader, word);
}

/** The option that a name abbreviates. If several fit, an unsafe one is preferred. */
function expand(grammar: Grammar, abbreviation: string): Option | undefined {
  let found: Option | undefined;
  for (const [name, option] of grammar.options) {
    if (name.startsWith(abbreviation) && (!found || (option.unsafe && !found.unsafe))) found = option;
  }
  return found;
}

function readCluster(reader: OptionReader, word: Word, { valuesFollow }: Syntax): void {
  const text = startOf(word);
  const isSplit = keepOrSplit(reader, word);
  let isNoted = false;
  for (let at = 1; at < text.length; at++) {
    const letter = text.charAt(at);
    const option = optionOfLetter(reader.grammar, letter);
    if (option?.values.length && (!valuesFollow || isDigit(text.charAt(at + 1)))) {
      // Only some versions of a program with `valuesFollow` accept a number in the same word.
      reader.found.unlisted ||= valuesFollow === true && !/^\d+$/.test(text.slice(at + 1));
      take(reader, option, restOf(word, at + 1));
      return;
    }
    if (isSplit && !option) keepUnlisted(reader, `-${letter}`);
    if (option) take(reader, option, undefined);
    else if (isDigit(letter)) reader.found.unlisted = true;
    else if (!isNoted) {
      isNoted = true;
      noteUnlistedLetter(reader, restOf(word, at + 1));
    }
  }
  if (typeof word !== "string") noteUnknownLetters(reader, word);
}

function noteUnknownLetters(reader: OptionReader, word: Word): void {
  reader.found.mayHideOptions = true;
  keepUnlisted(reader, word);
}

function optionOfLetter({ options }: Grammar, letter: string): Option | undefined {
  return options.get(`-${letter}`) ?? (isDigit(letter) ? options.get(NUMBER) : undefined);
}

function isDigit(letter: string): boolean {
  return letter >= "0" && letter <= "9";
}

/**
 * Whether a word is certain to be a cluster of letters, such as `-rf`. If it may be a long name or hold a value,
 * it is kept whole as an unlisted option.
 */
function keepOrSplit(reader: OptionReader, word: Word): boolean {
  const { options } = reader.grammar;
  const text = startOf(word);
  const isCluster =
    options.has(text.slice(0, 2)) || (options.size > 0 && text === word && /^-[A-Za-z]+$/.test(text));
  if (!isCluster) keepUnlisted(reader, word);
  return isCluster;
}

function keepUnlisted({ found }: OptionReader, word: Word): void {
  found.unlistedWords.push({ word, position: found.operands.length });
}

function restOf(word: Word, start: number): Word | undefined {
  return typeof word === "string" && start >= word.length ? undefined : trim(word, start);
}

/** After an unlisted letter, further letters are taken as switches, and any other text as its value. */
function noteUnlistedLetter(reader: OptionReader, rest: Word | undefined): void {
  const text = rest === undefined ? "" : startOf(rest);
  if (rest === undefined || /^[A-Za-z]*$/.test(text)) noteUnlisted(reader, undefined);
  else noteUnlisted(reader, text[0] === "=" ? trim(rest, 1) : rest);
}

function noteUnlisted(reader: OptionReader, glued: Word | undefined): void {
  reader.found.unlisted = true;
  const value = glued ?? reader.words[reader.next];
  if (value !== undefined && !isOption(value)) reader.found.unknownArgs.push(value);
}

function take(reader: OptionReader, option: Option, glued: Word | undefined): void {
  const values = glued === undefined ? [] : [glued];
  while (!option.optional && values.length < option.values.length) {
    const value = reader.words[reader.next];
    if (value === undefined) break;
    reader.next++;
    reader.found.mayHideOptions ||= mayAddWords(value) || isUnsafe(reader.grammar, value);
    values.push(value);
  }
  for (const cancelled of reader.grammar.cancels.get(option) ?? []) {
    for (const name of cancelled.names) reader.found.names.delete(name);
  }
  for (const name of option.names) reader.found.names.add(name);
  reader.found.options.push({ option, values, position: reader.found.operands.length });
}

/** Whether a value looks like an unsafe option. Another version of the program may read it as that option. */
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
