import { decodeEscapes } from "./escapes.ts";
import {
  type PartsReader,
  readArithmetic,
  readBackticks,
  readDollar,
  readSubstitution,
} from "./expansions.ts";
import {
  DOUBLE_QUOTES,
  GROUP,
  HEREDOC,
  INNER_QUOTES,
  QUOTED_OPERAND,
  type Quoting,
  WORD,
} from "./quoting.ts";
import {
  countWord,
  createScanner,
  expectCloser,
  indexOrEnd,
  isNext,
  nested,
  peek,
  type Scanner,
  spanOf,
  take,
  takeRun,
} from "./scanner.ts";
import type { Token, WordPart } from "./tree.ts";

export function readToken(scanner: Scanner, quoting = WORD, parts: WordPart[] = []): Token {
  const start = scanner.at;
  countWord(scanner);
  readParts(scanner, quoting, parts);
  return { parts, source: scanner.text.slice(start, scanner.at) };
}

/** Reads the expression of `((…))`, unless the parentheses turn out to be two subshells. */
export function readDoubleParentheses(scanner: Scanner): WordPart[] | undefined {
  return readArithmetic(scanner, readParts);
}

/** Reads text, quotes and expansions into `parts`, up to where `quoting` stops. */
export const readParts: PartsReader = (scanner, quoting, parts = []) => {
  let depth = 0;
  for (;;) {
    const run = takeRun(scanner, quoting.plain);
    if (run !== "") addText(parts, run, quoting.quoted);
    const next = peek(scanner);
    if (next === "") return parts;
    if (!quoting.quoted && readParenthesised(scanner, quoting, parts)) continue;
    if (depth === 0 && quoting.stops.includes(next)) return parts;
    if (next === quoting.nests?.[0]) depth++;
    if (next === quoting.nests?.[1]) depth--;
    readSpecial(scanner, quoting, parts);
  }
};

export function addText(parts: WordPart[], text: string, quoted: boolean): void {
  const last = parts.at(-1);
  if (last?.kind !== "text" || last.quoted !== quoted) parts.push({ kind: "text", text, quoted });
  else parts[parts.length - 1] = { kind: "text", text: last.text + text, quoted };
}

/** Reads a process substitution or the group of an extended pattern, if one is next. */
function readParenthesised(scanner: Scanner, quoting: Quoting, parts: WordPart[]): boolean {
  const start = scanner.at;
  const next = scanner.text[start];
  if ((next === "<" || next === ">") && take(scanner, `${next}(`)) {
    countWord(scanner);
    parts.push(readSubstitution(scanner, "process_substitution", start, true));
    return true;
  }
  if (next !== "(" || quoting !== WORD || isNext(scanner, "()")) return false;
  const last = parts.at(-1);
  if (last?.kind !== "text" || last.quoted || !"?*+@!".includes(last.text.slice(-1))) return false;
  scanner.at++;
  addText(parts, "(", false);
  nested(scanner, () => readParts(scanner, GROUP, parts));
  expectCloser(scanner, ")", start);
  addText(parts, ")", false);
  return true;
}

function readSpecial(scanner: Scanner, quoting: Quoting, parts: WordPart[]): void {
  const start = scanner.at;
  const character = scanner.text.charAt(scanner.at++);
  switch (character) {
    case "\\":
      readEscape(scanner, quoting, parts);
      break;
    case "'":
      readSingleQuotes(scanner, quoting, parts);
      break;
    case '"':
      readDoubleQuotes(scanner, quoting === QUOTED_OPERAND ? INNER_QUOTES : DOUBLE_QUOTES, parts);
      break;
    case "`":
      countWord(scanner);
      parts.push(readBackticks(scanner, start, quoting));
      break;
    case "$":
      readAfterDollar(scanner, quoting, parts);
      break;
    default:
      addText(parts, character, quoting.quoted);
  }
}

function readEscape(scanner: Scanner, { escapes }: Quoting, parts: WordPart[]): void {
  const next = scanner.text.charAt(scanner.at);
  scanner.at += next.length;
  const isEscaped = next !== "" && (escapes?.includes(next) ?? true);
  addText(parts, isEscaped ? next : `\\${next}`, true);
}

function readSingleQuotes(scanner: Scanner, quoting: Quoting, parts: WordPart[]): void {
  const start = scanner.at;
  scanner.at = indexOrEnd(scanner, "'");
  const text = scanner.text.slice(start, scanner.at);
  expectCloser(scanner, "'", start - 1);
  if (quoting.singleQuotes === "quote") addText(parts, text, true);
  else readParts(createScanner(scanner.parse, `'${text}'`, spanOf(scanner, start)), HEREDOC, parts);
}

function readDoubleQuotes(scanner: Scanner, quoting: Quoting, parts: WordPart[]): void {
  const start = scanner.at - 1;
  // `""` yields an empty word, so it needs a part. Other quotes get none, because `"$@"` may yield no word at all.
  if (peek(scanner) === '"') addText(parts, "", true);
  readParts(scanner, quoting, parts);
  expectCloser(scanner, '"', start);
}

function readAfterDollar(scanner: Scanner, quoting: Quoting, parts: WordPart[]): void {
  const start = scanner.at - 1;
  if (quoting.singleQuotes !== "literal") {
    // `$"…"` is an ordinary string that may be translated.
    if (peek(scanner) === '"') return;
    if (!scanner.parse.isPosix && take(scanner, "'")) {
      const text = readAnsiC(scanner, start);
      if (quoting.singleQuotes === "quote") addText(parts, text, true);
      else readParts(createScanner(scanner.parse, text, spanOf(scanner, start)), HEREDOC, parts);
      return;
    }
  }
  const part = readDollar(scanner, start, quoting.quoted, readParts);
  if (part) {
    countWord(scanner);
    parts.push(part);
  } else addText(parts, "$", quoting.quoted);
}

function readAnsiC(scanner: Scanner, start: number): string {
  const { text, at } = scanner;
  while (scanner.at < text.length && text[scanner.at] !== "'")
    scanner.at += text[scanner.at] === "\\" ? 2 : 1;
  scanner.at = Math.min(scanner.at, text.length);
  const [beforeNul = ""] = decodeEscapes(text.slice(at, scanner.at), "ansi-c").split("\0", 1);
  expectCloser(scanner, "'", start);
  return beforeNul;
}
