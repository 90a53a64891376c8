import {
  ARITHMETIC,
  DOUBLE_QUOTES,
  OPERAND,
  PATTERN,
  QUOTED_OPERAND,
  type Quoting,
  SUBSCRIPT,
} from "./quoting.ts";
import {
  addSyntaxError,
  createScanner,
  expectCloser,
  isNext,
  nested,
  peek,
  type Scanner,
  spanOf,
  take,
  takeAny,
  takeRun,
} from "./scanner.ts";
import type { Parameter, Substitution, WordPart } from "./tree.ts";

/** The function that reads a word. It is passed in because parts.ts imports this file. */
export type PartsReader = (scanner: Scanner, quoting: Quoting, parts?: WordPart[]) => WordPart[];

const NAME = /\w+/y;
const SPECIAL_NAMES = [..."@*#?-$!"];
const DEFAULTING = [":-", ":=", ":?", ":+", "-", "=", "?", "+"];
const REPLACING = ["//", "/#", "/%", "/"];
const OTHER_OPERATORS = ["##", "#", "%%", "%", "^^", "^", ",,", ",", "~~", "~", "@", "*"];

/** Reads what follows a `$`. Returns undefined if the `$` is only text. */
export function readDollar(
  scanner: Scanner,
  start: number,
  quoted: boolean,
  read: PartsReader,
): WordPart | undefined {
  const source = (): string => scanner.text.slice(start, scanner.at);
  const parts = readArithmetic(scanner, read) ?? readSubscript(scanner, read);
  if (parts) return { kind: "arithmetic", source: source(), quoted, parts };
  if (take(scanner, "(")) return readSubstitution(scanner, "command_substitution", start, quoted);
  if (take(scanner, "{")) return nested(scanner, () => readBraced(scanner, start, quoted, read));
  const name = /\d/.test(peek(scanner)) ? scanner.text.charAt(scanner.at++) : readName(scanner);
  return name === "" ? undefined : { kind: "parameter", source: source(), quoted, name };
}

/** Like bash, takes `((` for arithmetic first, and goes back if `))` does not close it. */
export function readArithmetic(scanner: Scanner, read: PartsReader): WordPart[] | undefined {
  const { at, parse, heredocs } = scanner;
  if (parse.rereads < 0 || !take(scanner, "((")) return undefined;
  const before = { commands: parse.commands, problems: parse.problems.length, heredocs: [...heredocs] };
  const parts = nested(scanner, () => read(scanner, ARITHMETIC));
  if (take(scanner, "))")) return parts;
  parse.rereads -= scanner.at - at + heredocs.length;
  parse.commands = before.commands;
  parse.problems.length = before.problems;
  if (parse.rereads < 0) addSyntaxError(scanner, at, "too many (( are not the start of arithmetic");
  scanner.heredocs = before.heredocs;
  scanner.at = at;
  return undefined;
}

function readSubscript(scanner: Scanner, read: PartsReader): WordPart[] | undefined {
  const start = scanner.at;
  if (!take(scanner, "[")) return undefined;
  const parts = nested(scanner, () => read(scanner, SUBSCRIPT));
  expectCloser(scanner, "]", start);
  return parts;
}

/** Reads the commands after an opening parenthesis. */
export function readSubstitution(
  scanner: Scanner,
  kind: Substitution["kind"],
  start: number,
  quoted: boolean,
): Substitution {
  // A newline in here does not start the body of a heredoc that was opened outside.
  const outer = scanner.heredocs;
  scanner.heredocs = [];
  const body = nested(scanner, () => scanner.parse.readScript(scanner, true));
  for (const heredoc of scanner.heredocs) outer.push(heredoc);
  scanner.heredocs = outer;
  expectCloser(scanner, ")", start);
  return { kind, source: scanner.text.slice(start, scanner.at), quoted, body };
}

export function readBackticks(scanner: Scanner, start: number, quoting: Quoting): Substitution {
  const { text, parse } = scanner;
  while (scanner.at < text.length && text[scanner.at] !== "`")
    scanner.at += text[scanner.at] === "\\" ? 2 : 1;
  scanner.at = Math.min(scanner.at, text.length);
  const escapes = quoting === DOUBLE_QUOTES ? /\\([$`\\"])|\\\n/g : /\\([$`\\])|\\\n/g;
  const script = text.slice(start + 1, scanner.at).replace(escapes, "$1");
  expectCloser(scanner, "`", start);
  const inner = createScanner(parse, script, spanOf(scanner, start));
  const body = nested(scanner, () => parse.readScript(inner, false));
  return {
    kind: "command_substitution",
    source: text.slice(start, scanner.at),
    quoted: quoting.quoted,
    body,
  };
}

function readName(scanner: Scanner): string {
  return takeRun(scanner, NAME) || (takeAny(scanner, SPECIAL_NAMES) ?? "");
}

function readBraced(scanner: Scanner, start: number, quoted: boolean, read: PartsReader): Parameter {
  const sigil = readSigil(scanner);
  // In `${$(x)}` the dollar opens a substitution, which decides where the braces end.
  const name = isNext(scanner, "$(") || isNext(scanner, "${") ? "" : readName(scanner);
  const index = readSubscript(scanner, read);
  const operation = readOperation(scanner, quoted, read);
  const isValid = name !== "" && (operation.operator !== undefined || operation.operand?.length === 0);
  expectCloser(scanner, "}", start);
  if (!isValid) addSyntaxError(scanner, start, "bash has no such form of ${…}");
  const source = scanner.text.slice(start, scanner.at);
  if (source.includes("$${")) addSyntaxError(scanner, start, "bash reads $${ in two ways inside ${…}");
  return { kind: "parameter", source, quoted, name, sigil, index, ...operation };
}

/** `#` and `!` are also the names of parameters, as in `${#}` and `${!:-0}`. */
function readSigil(scanner: Scanner): Parameter["sigil"] {
  const start = scanner.at;
  const sigil = takeAny(scanner, ["#", "!"] as const);
  if (sigil && /[\w@*#]/.test(peek(scanner))) return sigil;
  scanner.at = start;
  return undefined;
}

function readOperation(
  scanner: Scanner,
  quoted: boolean,
  read: PartsReader,
): Pick<Parameter, "operator" | "operand" | "replacement"> {
  const defaulting = takeAny(scanner, DEFAULTING);
  if (defaulting) return { operator: defaulting, operand: read(scanner, quoted ? QUOTED_OPERAND : OPERAND) };
  if (take(scanner, ":")) return { operator: ":", operand: read(scanner, QUOTED_OPERAND) };
  const replacing = takeAny(scanner, REPLACING);
  if (!replacing) return { operator: takeAny(scanner, OTHER_OPERATORS), operand: read(scanner, OPERAND) };
  // The pattern of `${name///x}` is `/x`.
  const slash: WordPart[] =
    replacing === "//" && take(scanner, "/") ? [{ kind: "text", text: "/", quoted: true }] : [];
  const operand = read(scanner, PATTERN, slash);
  return { operator: replacing, operand, replacement: take(scanner, "/") ? read(scanner, OPERAND) : [] };
}
