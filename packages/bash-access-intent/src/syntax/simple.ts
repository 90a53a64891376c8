import { skipLines } from "./heredoc.ts";
import { addText, readParts, readToken } from "./parts.ts";
import { SUBSCRIPT, WORD } from "./quoting.ts";
import {
  addSyntaxError,
  countWord,
  expectCloser,
  isNext,
  nested,
  peek,
  type Scanner,
  skipBlanks,
  spanOf,
  take,
  takeAny,
  takeRun,
} from "./scanner.ts";
import { type Assignment, bareText, type Redirect, type Simple, type Token, type WordPart } from "./tree.ts";

const REDIRECTS = ["<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">", "&>>", "&>"];
const DESCRIPTOR = /(?:\d(?:\\\n)*){1,9}(?=[<>])|\{[A-Za-z_]\w*\}(?=[<>])/y;
const NAME = /\w+/y;
const ASSIGNS = /^[A-Za-z_]\w*(?:\+?=|\[)/;

/** The builtins whose arguments may be assignments, with lists. */
const DECLARING = new Set(["declare", "typeset", "local", "export", "readonly", "alias"]);

/** Whether a word starts at `next`, the character that the scanner stands on. */
export function startsWord(scanner: Scanner, next: string): boolean {
  if (next === "<" || next === ">") return isNext(scanner, `${next}(`);
  return next !== "" && !WORD.stops.includes(next);
}

/** Reads assignments, words and redirects, in any order that bash allows. */
export function readSimple(scanner: Scanner): Simple {
  const assignments: Assignment[] = [];
  const words: Token[] = [];
  const redirects: Redirect[] = [];
  const start = scanner.at;
  let end = start;
  for (let next = skipBlanks(scanner); ; next = skipBlanks(scanner)) {
    const redirect = readRedirect(scanner);
    if (redirect) redirects.push(redirect);
    else if (!startsWord(scanner, next)) break;
    else if (words[0]) words.push(readArgument(scanner, words[0]));
    else readFirstInto(scanner, assignments, words);
    end = scanner.at;
  }
  const typed = words.map(({ source }) => source).join(" ");
  return { kind: "simple", span: spanOf(scanner, start, end), typed, assignments, words, redirects };
}

function readFirstInto(scanner: Scanner, assignments: Assignment[], words: Token[]): void {
  const first = readFirst(scanner);
  if ("name" in first) assignments.push(first);
  else words.push(first);
}

export function readRedirect(scanner: Scanner): Redirect | undefined {
  if (!"<>&{0123456789".includes(peek(scanner))) return undefined;
  const start = scanner.at;
  const descriptor = takeRun(scanner, DESCRIPTOR).replaceAll("\\\n", "");
  const isSubstitution = isNext(scanner, "<(") || isNext(scanner, ">(");
  const isBackground = scanner.parse.isPosix && isNext(scanner, "&");
  const operator = isSubstitution || isBackground ? undefined : takeAny(scanner, REDIRECTS);
  if (operator === undefined) {
    scanner.at = start;
    return undefined;
  }
  if (!startsWord(scanner, skipBlanks(scanner))) addSyntaxError(scanner, start, `${operator} has no target`);
  // In `<&-x`, the dash is a token of its own.
  const closes = operator.endsWith("&") && take(scanner, "-");
  const target: Token = closes
    ? { source: "-", parts: [{ kind: "text", text: "-", quoted: false }] }
    : readToken(scanner);
  const redirect = { span: spanOf(scanner, start), descriptor, operator, target };
  if (operator === "<<" || operator === "<<-") scanner.heredocs.push(redirect);
  return redirect;
}

/** Before the command's name, a word may be an assignment, and blanks in its subscript do not end it. */
function readFirst(scanner: Scanner): Assignment | Token {
  const start = scanner.at;
  const source = (): string => scanner.text.slice(start, scanner.at);
  const name = /[A-Za-z_]/.test(scanner.text.charAt(start)) ? takeRun(scanner, NAME) : "";
  if (name === "") return readToken(scanner);
  countWord(scanner);
  const index = take(scanner, "[") ? nested(scanner, () => readParts(scanner, SUBSCRIPT)) : undefined;
  if (index) expectCloser(scanner, "]", start);
  const operator = takeAny(scanner, ["=", "+="]);
  if (operator === undefined)
    return { parts: readParts(scanner, WORD, wordStart(name, index)), source: source() };
  const elements = readList(scanner);
  const value = readParts(scanner, WORD);
  if (elements && value.length > 0)
    addSyntaxError(scanner, start, "text follows the array's closing parenthesis");
  return { source: source(), name, index, appends: operator === "+=", value, elements };
}

/** Rebuilds the parts of a word that began like an assignment but is a pattern, such as `r[m]`. */
function wordStart(name: string, index: readonly WordPart[] | undefined): WordPart[] {
  const parts: WordPart[] = [{ kind: "text", text: name, quoted: false }];
  if (!index) return parts;
  addText(parts, "[", false);
  for (const part of index) parts.push({ ...part, quoted: false });
  addText(parts, "]", false);
  return parts;
}

function readArgument(scanner: Scanner, command: Token): Token {
  const start = scanner.at;
  const token = readToken(scanner);
  if (!DECLARING.has(bareText(command.parts) ?? "") || !ASSIGNS.test(token.source)) return token;
  const elements = token.source.endsWith("=") ? readList(scanner) : undefined;
  const assigns = token.parts.some((part) => part.kind === "text" && !part.quoted && part.text.includes("="));
  return { parts: token.parts, source: scanner.text.slice(start, scanner.at), assigns, elements };
}

function readList(scanner: Scanner): Token[] | undefined {
  const start = scanner.at;
  if (!take(scanner, "(")) return undefined;
  const elements: Token[] = [];
  while (startsWord(scanner, skipLines(scanner))) elements.push(readElement(scanner));
  expectCloser(scanner, ")", start);
  return elements;
}

function readElement(scanner: Scanner): Token {
  const start = scanner.at;
  if (!take(scanner, "[")) return readToken(scanner);
  countWord(scanner);
  const index = nested(scanner, () => readParts(scanner, SUBSCRIPT));
  expectCloser(scanner, "]", start);
  const assigns = isNext(scanner, "=") || isNext(scanner, "+=");
  const parts = readParts(scanner, WORD, wordStart("", index));
  return { parts, source: scanner.text.slice(start, scanner.at), assigns };
}
