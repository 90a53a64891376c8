import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import { Language, Parser } from "web-tree-sitter";

/** The parser, with the number of words and tokens that one analysis may still parse. These bound time and memory. */
export interface Grammar {
  readonly parser: Parser;
  words: number;
  tokens: number;
}

let loading: Promise<Parser> | undefined;

/** Loads tree-sitter-bash once for the process. A load that failed is tried again on the next call. */
export function loadGrammar(): Promise<Parser> {
  loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function load(): Promise<Parser> {
  // V8 would optimise the grammar's huge lexer in the background. That gains no speed, takes 500 MB and
  // delays the exit of the process. The flags matter only during compilation, so they are restored after it.
  const flags = ["wasm-dynamic-tiering", "wasm-tier-up"];
  for (const flag of flags) setFlagsFromString(`--no-${flag}`);
  try {
    await Parser.init();
    const parser = new Parser().setLanguage(await Language.load(readFileSync(grammarFile())));
    parser.parse("c && c | c")?.delete();
    return parser;
  } finally {
    for (const flag of flags) setFlagsFromString(`--${flag}`);
  }
}

function grammarFile(): URL | string {
  const packed = new URL("./tree-sitter-bash.wasm", import.meta.url);
  if (existsSync(packed)) return packed;
  return createRequire(import.meta.url).resolve("tree-sitter-bash/tree-sitter-bash.wasm");
}
