import type { Word } from "../../analysis.ts";
import { startOf, trim } from "../../partial.ts";

export interface Options {
  /** The letters given after `-`, each with its value if it takes one. */
  readonly given: ReadonlyMap<string, Word>;
  /** The letters given after `+`. */
  readonly removed: string;
  readonly operands: readonly Word[];
}

/** Reads the options of a builtin. `valued` holds the letters that take a value. */
export function optionsOf(words: readonly Word[], valued = "", signs = "-"): Options {
  const given = new Map<string, Word>();
  let removed = "";
  let at = 1;
  for (let word = words[at]; word !== undefined && isOption(word, signs); word = words[++at]) {
    if (word === "--") return { given, removed, operands: words.slice(at + 1) };
    const letters = [...startOf(word).slice(1)];
    const last = letters.findIndex((letter) => valued.includes(letter));
    if (startOf(word).startsWith("+")) removed += letters.join("");
    else for (const letter of last < 0 ? letters : letters.slice(0, last)) given.set(letter, "");
    if (last >= 0) given.set(letters[last] ?? "", trim(word, last + 2) || (words[++at] ?? ""));
  }
  return { given, removed, operands: words.slice(at) };
}

function isOption(word: Word, signs: string): boolean {
  const text = startOf(word);
  return text.length > 1 && signs.includes(text.charAt(0));
}
