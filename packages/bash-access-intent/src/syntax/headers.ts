import type { Fragment } from "./fragment.ts";
import { skipLines } from "./heredoc.ts";
import { readDoubleParentheses, readToken } from "./parts.ts";
import { REGEX, WORD } from "./quoting.ts";
import { addSyntaxError, expectCloser, peek, type Scanner, skipBlanks, spanOf, take } from "./scanner.ts";
import { startsWord } from "./simple.ts";
import { bareText, type Node, type Token } from "./tree.ts";

/** Reads from `for` or `select` up to `do`. */
export function readForHeader(scanner: Scanner, kind: "for" | "select", start: number): Fragment {
  skipBlanks(scanner);
  const parts = readDoubleParentheses(scanner);
  const name = parts ? "" : (bareText(readToken(scanner).parts) ?? "");
  if (!parts && !/^\w+$/.test(name)) addSyntaxError(scanner, start, "the loop has no valid variable");
  skipLines(scanner);
  const items = takeKeyword(scanner, "in") ? readTokens(scanner) : undefined;
  const span = spanOf(scanner, start);
  take(scanner, ";");
  return parts ? { kind: "counter", span, parts } : { kind, span, name, items };
}

export function readCaseHeader(scanner: Scanner, start: number): Fragment {
  skipBlanks(scanner);
  const subject = readToken(scanner);
  skipLines(scanner);
  if (!takeKeyword(scanner, "in")) addSyntaxError(scanner, start, "the keyword in is missing after case");
  return { kind: "case", span: spanOf(scanner, start), subject };
}

/** Reads `a | b)`. Returns undefined at the end of the `case`. */
export function readPatterns(scanner: Scanner): Token[] | undefined {
  const start = scanner.at;
  if (peek(scanner) === "" || takeKeyword(scanner, "esac")) {
    scanner.at = start;
    return undefined;
  }
  take(scanner, "(");
  const patterns: Token[] = [];
  do {
    skipBlanks(scanner);
    patterns.push(readToken(scanner));
    skipBlanks(scanner);
  } while (take(scanner, "|"));
  if (take(scanner, ")")) return patterns;
  // What follows a stray `;;` is read again, as a command.
  expectCloser(scanner, ")", start);
  scanner.parse.rereads -= scanner.at - start;
  if (scanner.parse.rereads >= 0) scanner.at = start;
  return undefined;
}

export function readFunctionName(scanner: Scanner): string {
  skipBlanks(scanner);
  return readToken(scanner).source;
}

/** Reads the words of `[[ … ]]`. Inside it, `<` and `>` compare strings and are not redirects. */
export function readTest(scanner: Scanner, start: number): Node {
  const words: Token[] = [];
  for (let next = skipLines(scanner); !takeKeyword(scanner, "]]"); next = skipLines(scanner)) {
    if (next === "" || next === ";") {
      addSyntaxError(scanner, start, "a closing ]] is missing");
      break;
    }
    const isRegex = bareText(words.at(-1)?.parts) === "=~" && !REGEX.stops.includes(next);
    if (isRegex || startsWord(scanner, next)) words.push(readToken(scanner, isRegex ? REGEX : WORD));
    else scanner.at++;
  }
  return { kind: "test", span: spanOf(scanner, start), words };
}

function readTokens(scanner: Scanner): Token[] {
  const tokens: Token[] = [];
  while (startsWord(scanner, skipBlanks(scanner))) tokens.push(readToken(scanner));
  return tokens;
}

function takeKeyword(scanner: Scanner, keyword: string): boolean {
  const start = scanner.at;
  if (take(scanner, keyword) && !startsWord(scanner, peek(scanner))) return true;
  scanner.at = start;
  return false;
}
