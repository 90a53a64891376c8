import type { Span, Unresolved } from "../analysis.ts";
import { LIMITS, LimitExceeded } from "../limits.ts";
import type { Grammar } from "./grammar.ts";
import type { Node, Redirect } from "./tree.ts";

/** The state shared by the scanners of one script and of the heredocs and backticks in it. */
export interface ParseState {
  /** Reads commands up to the end of the text or, if `enclosed`, up to the `)` that closes them. */
  readonly readScript: (scanner: Scanner, enclosed: boolean) => Node;
  /** Whether to parse as a plain POSIX shell does, which has no `[[`, `((`, `&>` or `$'`. */
  readonly isPosix: boolean;
  readonly grammar: Grammar;
  readonly problems: Unresolved[];
  depth: number;
  commands: number;
  /** How many more characters may be read a second time. */
  rereads: number;
}

export interface Scanner {
  readonly parse: ParseState;
  readonly text: string;
  at: number;
  /** The offset of `text` in the analysed command. If it is not a slice of it, the span to report instead. */
  readonly origin: number | Span;
  /** Heredocs whose bodies start on the next line. */
  heredocs: Redirect[];
}

export function createScanner(parse: ParseState, text: string, origin: number | Span): Scanner {
  return { parse, text, at: 0, origin, heredocs: [] };
}

export function spanOf({ origin, at }: Scanner, start: number, end = at): Span {
  return typeof origin === "number" ? { start: origin + start, end: origin + end } : origin;
}

/** The next character. A line continuation can stand anywhere, even inside `&&` or `$(`. */
export function peek(scanner: Scanner): string {
  const { text } = scanner;
  while (text[scanner.at] === "\\" && text[scanner.at + 1] === "\n") scanner.at += 2;
  return text[scanner.at] ?? "";
}

export function take(scanner: Scanner, expected: string): boolean {
  const start = scanner.at;
  for (let index = 0; index < expected.length; index++) {
    if (peek(scanner) !== expected[index]) {
      scanner.at = start;
      return false;
    }
    scanner.at++;
  }
  return true;
}

/** Takes the first of `choices` that is next. */
export function takeAny<T extends string>(scanner: Scanner, choices: readonly T[]): T | undefined {
  const next = peek(scanner);
  return choices.find((choice) => choice[0] === next && take(scanner, choice));
}

export function isNext(scanner: Scanner, expected: string): boolean {
  const start = scanner.at;
  const found = take(scanner, expected);
  scanner.at = start;
  return found;
}

/** Takes the longest run that a sticky pattern matches, across line continuations. */
export function takeRun(scanner: Scanner, pattern: RegExp): string {
  let run = "";
  for (;;) {
    peek(scanner);
    pattern.lastIndex = scanner.at;
    if (!pattern.test(scanner.text)) return run;
    run += scanner.text.slice(scanner.at, pattern.lastIndex);
    scanner.at = pattern.lastIndex;
    if (scanner.text[scanner.at] !== "\\") return run;
  }
}

/** Skips blanks and a comment, and returns the character after them. */
export function skipBlanks(scanner: Scanner): string {
  let next = peek(scanner);
  while (next === " " || next === "\t") {
    scanner.at++;
    next = peek(scanner);
  }
  if (next !== "#") return next;
  scanner.at = indexOrEnd(scanner, "\n");
  return peek(scanner);
}

export function indexOrEnd({ text, at }: Scanner, character: string): number {
  const index = text.indexOf(character, at);
  return index < 0 ? text.length : index;
}

export function expectCloser(scanner: Scanner, closer: string, start: number): void {
  if (!take(scanner, closer)) addSyntaxError(scanner, start, `a closing ${closer} is missing`);
}

/** Records a syntax error and lets parsing continue. Only the first error is kept. */
export function addSyntaxError(scanner: Scanner, start: number, why: string): void {
  const { problems } = scanner.parse;
  if (problems.length > 0) return;
  const source = scanner.text.slice(start, Math.max(scanner.at, start + 1));
  problems.push({ kind: "syntax", span: spanOf(scanner, start), source, why });
}

export function countWord({ parse }: Scanner): void {
  if (--parse.grammar.words < 0) throw new LimitExceeded("words");
}

export function descend({ parse }: Scanner): void {
  if (++parse.depth > LIMITS.nesting) throw new LimitExceeded("nesting");
}

export function nested<T>(scanner: Scanner, read: () => T): T {
  const { depth } = scanner.parse;
  descend(scanner);
  const result = read();
  scanner.parse.depth = depth;
  return result;
}
