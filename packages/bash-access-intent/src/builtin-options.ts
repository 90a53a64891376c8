import type { Word } from "./analysis.ts";
import { startOf, trim } from "./partial.ts";

export interface BuiltinOptions {
  /** The letters given after `-`, each with its value if it takes one. */
  readonly given: ReadonlyMap<string, Word>;
  /** The letters given after `+`. */
  readonly removed: string;
  readonly operands: readonly Word[];
}

/** Reads the options of a builtin. `valued` holds the letters that take a value. */
export function optionsOf(words: readonly Word[], valued = "", signs = "-"): BuiltinOptions {
  const given = new Map<string, Word>();
  let removed = "";
  let at = 1;
  for (let word = words[at]; word !== undefined && isOption(word, signs); word = words[++at]) {
    if (word === "--") return { given, removed, operands: words.slice(at + 1) };
    if (startOf(word).startsWith("+")) removed += startOf(word).slice(1);
    else at += readCluster(word, words[at + 1] ?? "", valued, given);
  }
  return { given, removed, operands: words.slice(at) };
}

/** Reads a word such as `-rd`, and returns how many of the words after it that takes. */
function readCluster(word: Word, next: Word, valued: string, given: Map<string, Word>): number {
  for (const [index, letter] of startOf(word).slice(1).split("").entries()) {
    const glued = valued.includes(letter) ? trim(word, index + 2) : undefined;
    given.set(letter, glued === "" ? next : (glued ?? ""));
    if (glued !== undefined) return glued === "" ? 1 : 0;
  }
  return 0;
}

function isOption(word: Word, signs: string): boolean {
  const text = startOf(word);
  return text.length > 1 && signs.includes(text.charAt(0));
}
