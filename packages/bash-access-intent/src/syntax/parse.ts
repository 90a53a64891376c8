import type { Span, Unresolved } from "../analysis.ts";
import type { Fragment } from "./fragment.ts";
import type { Grammar } from "./grammar.ts";
import { readOutline } from "./outline.ts";
import { parseOutline } from "./parse-outline.ts";
import { readParts } from "./parts.ts";
import { HEREDOC } from "./quoting.ts";
import { addSyntaxError, createScanner, type Scanner } from "./scanner.ts";
import type { Node, WordPart } from "./tree.ts";

export interface Parsed<T> {
  readonly tree: T;
  readonly problems: readonly Unresolved[];
}

/** For text nested in a command, such as the argument of `eval`, `enclosingSpan` is the span to report. */
export function parseScript(
  grammar: Grammar,
  text: string,
  enclosingSpan?: Span,
  isPosix = false,
): Parsed<Node> {
  const scanner = start(grammar, text, enclosingSpan ?? 0, isPosix);
  if (text.includes("\0")) addSyntaxError(scanner, text.indexOf("\0"), "it holds a NUL character");
  return { tree: scanner.parse.readScript(scanner, false), problems: scanner.parse.problems };
}

/** Parses text that bash expands a second time, as if between double quotes: a prompt, or a subscript. */
export function parseTemplate(grammar: Grammar, text: string, enclosingSpan: Span): Parsed<WordPart[]> {
  const scanner = start(grammar, text, enclosingSpan, false);
  return { tree: readParts(scanner, HEREDOC), problems: scanner.parse.problems };
}

function start(grammar: Grammar, text: string, origin: number | Span, isPosix: boolean): Scanner {
  const readScript = (scanner: Scanner, enclosed: boolean): Node => {
    const lines: [Node, ...Node[]] = [readLine(grammar, scanner, enclosed)];
    while (!enclosed && scanner.at < scanner.text.length) lines.push(readLine(grammar, scanner, false));
    return lines.length === 1 ? lines[0] : { kind: "lines", nodes: lines };
  };
  const rereads = 2 * text.length + 10_000;
  return createScanner(
    { readScript, grammar, isPosix, problems: [], depth: 0, commands: 0, rereads },
    text,
    origin,
  );
}

/** Bash parses and runs one complete line at a time, so a syntax error affects only its own line. */
function readLine(grammar: Grammar, scanner: Scanner, enclosed: boolean): Node {
  const from = scanner.at;
  const outline = readOutline(scanner, enclosed);
  const node = parseOutline(grammar, outline);
  if (node) return node;
  addSyntaxError(scanner, from, "it is not valid Bash");
  return { kind: "rejected", nodes: outline.fragments.flatMap(nodesIn) };
}

/** If a line's structure cannot be parsed, the commands and redirects in its fragments are still checked. */
function nodesIn(fragment: Fragment): Node[] {
  const body: Node = { kind: "sequence", nodes: [] };
  switch (fragment.kind) {
    case "command":
      return [fragment.node];
    case "redirects":
      return [{ kind: "redirected", body, redirects: fragment.redirects }];
    case "for":
    case "select":
      return [{ ...fragment, body }];
    case "counter":
      return [{ ...fragment, kind: "arithmetic" }];
    case "case":
      return [{ ...fragment, arms: [] }];
    default:
      return [];
  }
}
