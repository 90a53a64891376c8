import { LIMITS, LimitExceeded } from "../limits.ts";
import type { Fragment } from "./fragment.ts";
import { readCaseHeader, readForHeader, readFunctionName, readPatterns, readTest } from "./headers.ts";
import { skipLines, skipNewline } from "./heredoc.ts";
import { readDoubleParentheses } from "./parts.ts";
import {
  addSyntaxError,
  descend,
  isNext,
  peek,
  type Scanner,
  skipBlanks,
  spanOf,
  take,
  takeAny,
  takeRun,
} from "./scanner.ts";
import { readRedirect, readSimple, startsWord } from "./simple.ts";
import type { Node, Redirect } from "./tree.ts";

/**
 * A script with its words taken out, such as `if c ; then c | c ; fi`, and what was taken out, in order.
 *
 * tree-sitter-bash is sound on structure, but misreads many quotes, heredocs, continuations and redirects,
 * often without an error. So, as in bash itself, a lexer reads those and the grammar sees only tokens.
 */
export interface Outline {
  readonly tokens: string[];
  readonly fragments: Fragment[];
}

interface Lexer extends Outline {
  readonly scanner: Scanner;
  /** Whether a whole command has just ended, so that only an operator or a closing keyword may follow. */
  ended: boolean;
  parentheses: number;
  /** By depth, the extra token that tree-sitter needs after the end of a compound command. */
  readonly closers: Map<number, string>;
}

const OPERATORS = [";;&", ";;", ";&", ";", "&&", "&", "||", "|&", "|"];
const KEYWORD = /[a-z!{}[]+/y;
const TIME_OPTIONS = /(?:[ \t]+(?:-p|--)(?=\s))+/y;
const COPROC_NAME = /[ \t]+\w+[ \t]+(?=[({]|(?:if|for|while|until|case|select|\[\[)\s)/y;

/** Reads a complete line or, if `enclosed`, everything up to the closing parenthesis. */
export function readOutline(scanner: Scanner, enclosed: boolean): Outline {
  const lexer: Lexer = {
    scanner,
    tokens: [],
    fragments: [],
    ended: false,
    parentheses: 0,
    closers: new Map(),
  };
  const { depth } = scanner.parse;
  for (let next = skipBlanks(scanner); next !== ""; next = skipBlanks(scanner)) {
    if (next === ")" && enclosed && lexer.parentheses === 0) break;
    if (next !== "\n") readNext(lexer);
    else {
      skipNewline(scanner, enclosed);
      terminate(lexer);
      // After a syntax error the rest is read as one line, because it is not certain where its lines end.
      const mayEnd = !enclosed && scanner.parse.depth === depth && scanner.parse.problems.length === 0;
      if (mayEnd && /^[;&]$/.test(lexer.tokens.at(-1) ?? "") && skipLines(scanner) !== "") return lexer;
    }
  }
  // A heredoc that is opened on the last line is empty.
  if (!enclosed) skipNewline(scanner, false);
  scanner.parse.depth = depth;
  return lexer;
}

function readNext(lexer: Lexer): void {
  const { scanner } = lexer;
  const start = scanner.at;
  if (readParenthesis(lexer) || readOperator(lexer) || readKeyword(lexer)) return;
  const node = readSimple(scanner);
  const [name] = node.words;
  const isOneWord =
    name && node.typed === name.source && node.assignments.length + node.redirects.length === 0;
  if (isOneWord && readEmptyParentheses(scanner))
    emit(lexer, "f ( )", { kind: "function", name: name.source });
  else emitCommand(lexer, node, start);
}

function readOperator(lexer: Lexer): boolean {
  const { scanner } = lexer;
  const operator = !scanner.parse.isPosix && isNext(scanner, "&>") ? undefined : takeAny(scanner, OPERATORS);
  if (operator === undefined) return false;
  if (operator === ";" || !operator.startsWith(";")) emit(lexer, operator);
  else {
    emit(lexer, ";;", { kind: "arm-end", fallsThrough: operator !== ";;" });
    readArm(lexer);
  }
  return true;
}

function readParenthesis(lexer: Lexer): boolean {
  const { scanner } = lexer;
  const start = scanner.at;
  const parts = scanner.parse.isPosix ? undefined : readDoubleParentheses(scanner);
  if (parts) emitCompound(lexer, { kind: "arithmetic", span: spanOf(scanner, start), parts }, start);
  else if (take(scanner, "(")) {
    lexer.parentheses++;
    open(lexer, "(");
  } else if (take(scanner, ")")) {
    lexer.parentheses--;
    close(lexer, ")");
  }
  return scanner.at > start;
}

function readKeyword(lexer: Lexer): boolean {
  const { scanner } = lexer;
  const start = scanner.at;
  const word = takeRun(scanner, KEYWORD);
  const read = KEYWORDS.get(word);
  // After a pipe, `time` is the program of that name.
  const isProgram =
    word === "time" ? /^\|&?$/.test(lexer.tokens.at(-1) ?? "") : word === "[[" && scanner.parse.isPosix;
  if (read && !isProgram && !startsWord(scanner, peek(scanner))) {
    read(lexer, word, start);
    return true;
  }
  scanner.at = start;
  return false;
}

const KEYWORDS = new Map<string, (lexer: Lexer, word: string, start: number) => void>([
  ["if", (lexer, word) => open(lexer, word)],
  ["while", (lexer, word) => open(lexer, word)],
  ["until", (lexer, word) => open(lexer, word)],
  ["{", (lexer, word) => open(lexer, word)],
  ["then", divide],
  ["elif", divide],
  ["else", divide],
  ["do", divide],
  ["fi", close],
  ["done", close],
  ["}", close],
  ["for", (lexer, _, start) => open(lexer, "for v ;", readForHeader(lexer.scanner, "for", start))],
  ["select", (lexer, _, start) => open(lexer, "for v ;", readForHeader(lexer.scanner, "select", start))],
  ["case", readCase],
  ["esac", endCase],
  ["function", readFunction],
  ["[[", (lexer, _, start) => emitCompound(lexer, readTest(lexer.scanner, start), start)],
  ["!", (lexer, _, start) => readPrefix(lexer, "!", start)],
  ["time", (lexer, _, start) => readPrefix(lexer, "time", start)],
  ["coproc", (lexer, _, start) => readPrefix(lexer, "coproc", start)],
]);

function readPrefix(lexer: Lexer, keyword: "!" | "time" | "coproc", start: number): void {
  const { scanner } = lexer;
  if (keyword !== "!") takeRun(scanner, keyword === "time" ? TIME_OPTIONS : COPROC_NAME);
  count(scanner);
  emit(lexer, "c |", { kind: "prefix", keyword, span: spanOf(scanner, start) });
  if (!/^[\n;]?$/.test(skipBlanks(scanner))) return;
  if (keyword === "coproc") addSyntaxError(scanner, start, "no command follows coproc");
  else emitCommand(lexer, { kind: "sequence", nodes: [] }, start);
}

function readFunction(lexer: Lexer): void {
  emit(lexer, "f ( )", { kind: "function", name: readFunctionName(lexer.scanner) });
  readEmptyParentheses(lexer.scanner);
}

function readEmptyParentheses(scanner: Scanner): boolean {
  if (skipBlanks(scanner) !== "(") return false;
  const start = scanner.at++;
  if (skipBlanks(scanner) === ")" && take(scanner, ")")) return true;
  scanner.at = start;
  return false;
}

function readCase(lexer: Lexer, _: string, start: number): void {
  open(lexer, "case w in", readCaseHeader(lexer.scanner, start));
  readArm(lexer);
}

function readArm(lexer: Lexer): void {
  skipLines(lexer.scanner);
  const patterns = readPatterns(lexer.scanner);
  if (patterns) emit(lexer, "p )", { kind: "patterns", patterns });
}

function endCase(lexer: Lexer): void {
  const last = lexer.tokens.at(-1);
  if (last !== ";;" && last !== "case w in") emit(lexer, ";;", { kind: "arm-end", fallsThrough: false });
  close(lexer, "esac");
}

function emit(lexer: Lexer, token: string, fragment?: Fragment): void {
  lexer.tokens.push(token);
  if (fragment) lexer.fragments.push(fragment);
  lexer.ended = false;
}

function emitCommand(lexer: Lexer, node: Node, start: number): void {
  // The grammar would take a second `c` for an argument of the first.
  if (lexer.ended) addSyntaxError(lexer.scanner, start, "an operator is missing before this command");
  terminate(lexer);
  count(lexer.scanner);
  emit(lexer, "c", { kind: "command", node });
  lexer.ended = true;
}

/** Emits `[[ ]]` or `(( ))` as a group, which may have redirects and be the body of a function. */
function emitCompound(lexer: Lexer, node: Node, start: number): void {
  open(lexer, "{");
  emitCommand(lexer, node, start);
  close(lexer, "}");
}

function count({ parse }: Scanner): void {
  if (++parse.commands > LIMITS.commands) throw new LimitExceeded("commands");
}

function terminate(lexer: Lexer): void {
  if (lexer.ended) emit(lexer, ";");
}

function open(lexer: Lexer, token: string, fragment?: Fragment): void {
  const { scanner } = lexer;
  if (lexer.ended) addSyntaxError(scanner, scanner.at - 1, "an operator is missing before this command");
  descend(scanner);
  // The grammar lacks `for x; { …; }`, and a loop or a `case` as the body of a function.
  const last = lexer.tokens.at(-1);
  const needsDo = last === "for v ;" && token === "{";
  if (needsDo || (last === "f ( )" && /^[fwuc]/.test(token))) {
    emit(lexer, needsDo ? "do" : "{");
    lexer.closers.set(scanner.parse.depth, needsDo ? "done" : "}");
  }
  emit(lexer, token, fragment);
}

function divide(lexer: Lexer, keyword: string): void {
  terminate(lexer);
  emit(lexer, keyword);
}

function close(lexer: Lexer, keyword: string): void {
  const { scanner } = lexer;
  divide(lexer, keyword);
  const closer = lexer.closers.get(scanner.parse.depth);
  lexer.closers.delete(scanner.parse.depth--);
  if (closer === "done") {
    lexer.ended = true;
    close(lexer, closer);
    return;
  }
  if (closer) lexer.tokens.push(";", closer);
  const redirects: Redirect[] = [];
  for (;;) {
    skipBlanks(scanner);
    const redirect = readRedirect(scanner);
    if (!redirect) break;
    redirects.push(redirect);
  }
  if (redirects.length > 0) emit(lexer, ">r", { kind: "redirects", redirects });
  lexer.ended = true;
}
