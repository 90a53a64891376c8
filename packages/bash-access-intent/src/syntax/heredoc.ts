import { readParts } from "./parts.ts";
import { HEREDOC } from "./quoting.ts";
import {
  addSyntaxError,
  createScanner,
  indexOrEnd,
  nested,
  type Scanner,
  skipBlanks,
  spanOf,
} from "./scanner.ts";
import type { Redirect, WordPart } from "./tree.ts";

/** Steps over a newline, and over the bodies of the heredocs that the line has opened. */
export function skipNewline(scanner: Scanner, enclosed: boolean): void {
  scanner.at = Math.min(scanner.at + 1, scanner.text.length);
  if (scanner.heredocs.length === 0) return;
  for (const heredoc of scanner.heredocs.splice(0)) readBody(scanner, heredoc, enclosed);
}

/** Skips blanks, comments and newlines, and returns the character after them. */
export function skipLines(scanner: Scanner): string {
  while (skipBlanks(scanner) === "\n") skipNewline(scanner, false);
  return skipBlanks(scanner);
}

function readBody(scanner: Scanner, heredoc: Redirect, enclosed: boolean): void {
  const start = scanner.at;
  const { parts, source } = heredoc.target;
  if (parts.some((part) => part.kind !== "text" && /['"\\(]/.test(part.source))) {
    addSyntaxError(scanner, start, `it is not certain where the heredoc ${source} ends`);
  }
  const delimiter = parts.map((part) => (part.kind === "text" ? part.text : part.source)).join("");
  const isLiteral = parts.some((part) => part.quoted);
  const body = readLines(scanner, { delimiter, isLiteral, stripsTabs: heredoc.operator === "<<-", enclosed });
  const span = spanOf(scanner, start);
  const isSlice = typeof scanner.origin === "number" && scanner.text.startsWith(body, start);
  const inner = createScanner(scanner.parse, body, isSlice ? span.start : span);
  const literal: WordPart[] = [{ kind: "text", text: body, quoted: true }];
  heredoc.target = { source, parts: isLiteral ? literal : nested(scanner, () => readParts(inner, HEREDOC)) };
}

interface Form {
  readonly delimiter: string;
  readonly isLiteral: boolean;
  readonly stripsTabs: boolean;
  readonly enclosed: boolean;
}

function readLines(scanner: Scanner, { delimiter, isLiteral, stripsTabs, enclosed }: Form): string {
  let body = "";
  while (scanner.at < scanner.text.length) {
    const whole = readLine(scanner, isLiteral);
    const line = stripsTabs ? whole.replace(/^\t+/, "") : whole;
    // Inside `$(…)`, bash also ends the body at `EOF)`, and reads on from the delimiter.
    if (enclosed && line.startsWith(delimiter) && line.includes(")", delimiter.length)) {
      scanner.at -= line.length - delimiter.length;
      break;
    }
    scanner.at = Math.min(scanner.at + 1, scanner.text.length);
    if (line === delimiter || whole === delimiter) break;
    body += `${line}\n`;
  }
  return body;
}

function readLine(scanner: Scanner, isLiteral: boolean): string {
  let line = "";
  for (;;) {
    const start = scanner.at;
    scanner.at = indexOrEnd(scanner, "\n");
    const piece = scanner.text.slice(start, scanner.at);
    if (isLiteral || scanner.at === scanner.text.length || !isContinued(piece)) return line + piece;
    line += piece.slice(0, -1);
    scanner.at++;
  }
}

function isContinued(line: string): boolean {
  let backslashes = 0;
  while (line[line.length - 1 - backslashes] === "\\") backslashes++;
  return backslashes % 2 === 1;
}
