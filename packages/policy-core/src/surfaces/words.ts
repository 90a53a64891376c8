/** The forms of a command's words that patterns are matched against. */
import { expandHome } from "@pi-permissions/path-canon";
import type { PartialWord, Word } from "../access.ts";
import type { Gap, Template } from "../rules/pattern.ts";

export function isPartial(word: Word): word is PartialWord {
  return typeof word !== "string";
}

/** The word as text. A source that is not a shell expansion, such as the input of xargs, goes in <brackets>. */
export function spelt(word: Word): string {
  if (!isPartial(word)) return word;
  const sources = word.sources.map((source) => (/^[$`<]/.test(source) ? source : `<${source}>`));
  return word.prefix + sources.join("") + word.suffix;
}

/** The words after expansion, with the source in place of what is unknown. */
export function unquoted(words: readonly Word[]): string {
  const [program] = words;
  const text = words.map(spelt).join(" ");
  // Without quotes, the program `"ls /../evil"` would look like `ls` with an argument.
  if (typeof program !== "string" || !program.includes(" ")) return text;
  return `"${program}"${text.slice(program.length)}`;
}

/** The words with each listed path named only by what lists it, as in `rm <paths from find src -name a>`. */
export function byListing(words: readonly Word[]): string {
  return unquoted(
    words.map((word) => {
      if (!isListed(word)) return word;
      const source = word.sources.join("");
      return /^[$`]/.test(source) ? source : `<paths from ${source}>`;
    }),
  );
}

export function isListed(word: Word): word is PartialWord {
  return isPartial(word) && word.gap === "listing";
}

/** Every text that the words may become. */
export function templateOf(words: readonly Word[]): Template {
  const parts: (string | Gap)[] = [];
  let text = "";
  for (const [index, word] of words.entries()) {
    if (index > 0) text += " ";
    if (!isPartial(word)) {
      text += word;
      continue;
    }
    const vanishes = word.splits === true && word.prefix === "" && word.suffix === "";
    const before = text + word.prefix;
    if (before !== "") parts.push(before);
    parts.push({ holds: word.gap === "name" ? (word.splits ? "names" : "name") : "anything", vanishes });
    text = word.suffix;
  }
  return text === "" ? parts : [...parts, text];
}

export function sourcesOf(words: readonly Word[]): string[] {
  return words.filter(isPartial).flatMap((word) => word.sources);
}

/** A pattern's words, without their quotes and with the home directory filled in. */
export function patternWords(pattern: string, home: string): string[] {
  const words = pattern.replace(/\*+/g, "*").replace(/(?<=^| )\*--/g, "* --");
  return (words.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    expandHome(word.replace(/["']/g, ""), home),
  );
}
