import type { Gap, PartialWord, Word } from "./analysis.ts";

/** A word of which nothing is known. `source` is the text that it came from, such as `$x`. */
export function unknown(source: string, gap: Gap = "any"): PartialWord {
  return { sources: [source], prefix: "", suffix: "", gap, splits: false };
}

export function someNumber(source: string): PartialWord {
  return { ...unknown(source, "name"), numeric: true };
}

/** Like `unknown`, but it may stand for any number of words. */
export function unknownWords(source: string): PartialWord {
  return { ...unknown(source), splits: true };
}

export function maySplit(word: Word): boolean {
  return typeof word !== "string" && word.splits;
}

/** The text that a word is certain to start with. */
export function startOf(word: Word): string {
  return typeof word === "string" ? word : word.prefix;
}

/** The text that a word is certain to end with. */
export function endOf(word: Word): string {
  return typeof word === "string" ? word : word.suffix;
}

/** Removes `start` characters from the known start of a word, and `end` from its known end. */
export function trim(word: Word, start: number, end = 0): Word {
  if (typeof word === "string") return word.slice(start, word.length - end);
  return {
    ...word,
    prefix: word.prefix.slice(start),
    suffix: word.suffix.slice(0, word.suffix.length - end),
  };
}

/** Formats a word for people to read. A gap is shown as the source text that it came from. */
export function display(word: Word): string {
  return typeof word === "string" ? word : `${word.prefix}${word.sources.join("")}${word.suffix}`;
}

/** A map key that is the same for two words only if they are equal. */
export function keyOf(word: Word): string {
  if (typeof word === "string") return word;
  const selection = word.selection ? JSON.stringify(word.selection) : "";
  return `\0${word.gap}${word.splits}${word.numeric === true}${selection}\0${word.prefix}\0${word.sources.join("\0")}\0${word.suffix}`;
}

export function distinct(words: readonly Word[]): Word[] {
  return [...new Map(words.map((word) => [keyOf(word), word])).values()];
}

/** Concatenates words. The result has one gap, so known text between two gaps is dropped. */
export function concat(words: readonly Word[]): Word {
  return words.reduce(append, "");
}

export function joinWords(words: readonly Word[], separator: Word): Word {
  return concat(words.flatMap((word, index) => (index === 0 ? [word] : [separator, word])));
}

function append(left: Word, right: Word): Word {
  if (left === "" || right === "") return left === "" ? right : left;
  if (typeof left === "string") {
    return typeof right === "string"
      ? left + right
      : { ...withoutListing(right), prefix: left + right.prefix };
  }
  if (typeof right === "string") return { ...withoutListing(left), suffix: left.suffix + right };
  const losesWords = /\.\.|[\s;&|<>$`]/.test(left.suffix + right.prefix);
  const numeric = isNumeric(left) && isNumeric(right) && DIGITS.test(`0${left.suffix}${right.prefix}`);
  const escapes = left.gap === "any" || right.gap === "any" || losesWords;
  return {
    sources: sourcesOf(losesWords ? [left, right, unknown(OMITTED)] : [left, right]),
    prefix: left.prefix,
    suffix: right.suffix,
    gap: escapes ? "any" : "name",
    splits: left.splits || right.splits,
    ...(numeric && { numeric }),
  };
}

/** Once text is added to a listed path, it is still below the same directory but may not exist. */
export function withoutListing(word: PartialWord): PartialWord {
  return word.gap === "listing" ? { ...withoutSelection(word), gap: "name", numeric: undefined } : word;
}

/** For a path that is above or beneath a listed one, and so need not be one that the program selects. */
export function withoutSelection({ selection: _, ...word }: PartialWord): PartialWord {
  return word;
}

export const DIGITS: RegExp = /^[\d.,:_TZ+-]+$/;

export function isNumeric({ gap, numeric }: PartialWord): boolean {
  return gap === "name" && numeric === true;
}

const MAX_SOURCES = 8;

/** Added to `sources` when text or sources are dropped, so that a rule trusting the rest does not match. */
const OMITTED = "…";

export function sourcesOf(words: readonly Word[]): string[] {
  const sources = [...new Set(words.flatMap((word) => (typeof word === "string" ? [] : word.sources)))];
  return sources.length > MAX_SOURCES ? [...sources.slice(0, MAX_SOURCES), OMITTED] : sources;
}

/** One partial word that covers all of `words`. It keeps their common prefix and suffix. */
export function generalise(words: readonly Word[], source: string): PartialWord {
  const prefix = words.map(startOf).reduce(commonPrefix, startOf(words[0] ?? ""));
  const rests = words.map((word) => trim(word, prefix.length));
  const suffix = rests.map(endOf).reduce(commonSuffix, endOf(rests[0] ?? ""));
  const confined = rests.every((rest) => {
    const text = typeof rest === "string" ? rest : `${rest.prefix}x${rest.suffix}`;
    const isRooted = prefix === "" && text.startsWith("/");
    return !isRooted && !text.includes("..") && (typeof rest === "string" || rest.gap !== "any");
  });
  return { sources: [source], prefix, suffix, gap: confined ? "name" : "any", splits: false };
}

function commonPrefix(left: string, right: string): string {
  let length = 0;
  while (length < left.length && left[length] === right[length]) length++;
  return left.slice(0, length);
}

function commonSuffix(left: string, right: string): string {
  let length = 0;
  while (length < left.length && left.at(-1 - length) === right.at(-1 - length)) length++;
  return left.slice(left.length - length);
}

/** One of the words that a word may split into. Unknown text may be cut anywhere. */
export function asOneWord(word: Word): Word {
  if (typeof word === "string" || !word.splits) return word;
  return word.gap === "any" ? { ...word, prefix: "", suffix: "", splits: false } : { ...word, splits: false };
}
