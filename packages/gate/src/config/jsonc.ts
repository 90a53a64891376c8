import { printParseErrorCode, visit } from "jsonc-parser";
import {
  buildDocument,
  type Document,
  emptyMapping,
  MAX_DEPTH,
  type Mapping,
  type Position,
} from "./document.ts";

type ErrorName = ReturnType<typeof printParseErrorCode>;

/**
 * Reads JSON with comments and trailing commas. After a syntax error it goes on with what it can read,
 * and reports only the first error, since the others usually follow from it.
 */
export function parseJsonc(text: string): Document {
  const document = buildDocument();
  const open: (Mapping | unknown[])[] = [];
  let root: unknown;
  let property: { key: string; position: Position } | undefined;
  let lastLine = 1;
  let failed = false;

  const fail = (line: number, message: string): void => {
    if (!failed) document.fault(line, message);
    failed = true;
  };
  const add = (value: unknown, offset: number, _length: number, row: number): void => {
    const parent = open.at(-1);
    lastLine = row + 1;
    if (!parent) root = value;
    else document.add(parent, property?.key ?? "", value, property?.position ?? { line: lastLine, offset });
    property = undefined;
  };
  const begin = (container: Mapping | unknown[], offset: number, row: number): void => {
    add(container, offset, 0, row);
    if (open.push(container) > MAX_DEPTH) throw new RangeError(`It nests more than ${MAX_DEPTH} deep.`);
  };
  const end = (_offset: number, length: number, row: number): void => {
    open.pop();
    if (length > 0) lastLine = row + 1;
  };

  try {
    visit(
      text,
      {
        onObjectBegin: (offset, _length, row) => begin(emptyMapping(), offset, row),
        onArrayBegin: (offset, _length, row) => begin([], offset, row),
        onObjectEnd: end,
        onArrayEnd: end,
        onLiteralValue: add,
        onObjectProperty(key, offset, _length, row) {
          lastLine = row + 1;
          property = { key, position: { line: lastLine, offset } };
        },
        onError(code, offset, length, row) {
          const name = printParseErrorCode(code);
          // A missing comma is noticed at the next entry, but belongs after the one before.
          const line = name === "CommaExpected" || length === 0 ? lastLine : row + 1;
          if (!failed) fail(line, advice(name, text.slice(offset, offset + length)));
        },
      },
      { allowTrailingComma: true, allowEmptyContent: true },
    );
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    fail(lastLine, error.message);
  }
  return document.finish(root === undefined ? emptyMapping() : root);
}

const ADVICE: Partial<Record<ErrorName, string>> = {
  CommaExpected: "A comma is missing after this entry.",
  ColonExpected: "A colon is missing after the key.",
  PropertyNameExpected: "A key in double quotes is expected here. Is there a comma too many?",
  ValueExpected: "A value is expected here. Is one missing, or is there a comma too many?",
  CloseBraceExpected: 'A "{" is never closed. Add the missing "}".',
  CloseBracketExpected: 'A "[" is never closed. Add the missing "]".',
  EndOfFileExpected: 'The config has already ended here. Is there a "}" too many above?',
  UnexpectedEndOfComment: 'This comment is never closed. Add "*/".',
  UnexpectedEndOfString: "This string is never closed. Add the closing double quote.",
  InvalidEscapeCharacter: 'A backslash starts an escape in JSON. Write "\\\\", or "/" in a path.',
  InvalidUnicode: 'A backslash starts an escape in JSON. Write "\\\\", or "/" in a path.',
  InvalidCharacter: "This string holds a tab or another control character. Remove or escape it.",
};

const SYMBOL_ADVICE: readonly (readonly [RegExp, string])[] = [
  [/^```/, "Remove the Markdown fences around the config."],
  [/^['`‘’“”„]/, 'JSON needs straight double quotes (").'],
  [/^#/, 'Start a comment with "//".'],
  [/^(true|false|null)$/i, "Write it in lower case."],
  [/^[\s\u200B\uFEFF]/, "It starts with an unusual space. Retype the spaces on this line."],
  [/^[;=]/, 'Put ":" after a key and "," between entries.'],
  [/^(<{7}|>{7})/, "Resolve the merge conflict."],
  [/^[\w*$~.]/, "Put keys and words in double quotes."],
];

function advice(name: ErrorName, token: string): string {
  const fix = SYMBOL_ADVICE.find(([start]) => start.test(token))?.[1] ?? "Remove it.";
  return ADVICE[name] ?? `${JSON.stringify(token.slice(0, 40))} is not JSON. ${fix}`;
}
