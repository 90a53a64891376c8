import type { PartialWord, Word } from "../analysis.ts";
import { sourcesOf, unknown, withoutListing } from "../partial.ts";
import { literalOf, matchLengths, type Pattern, reversed } from "./pattern.ts";

/** The result of an operator that cannot be computed. */
export function unknownFrom(source: string, ...inputs: Word[]): PartialWord {
  const sources = sourcesOf(inputs);
  return sources.length > 0 ? { ...unknown(source), sources } : unknown(source);
}

/** `${x#p}`, `${x##p}`, `${x%p}` and `${x%%p}`. Returns undefined if the result depends on unknown text. */
export function removePattern(
  value: Word,
  operator: string,
  pattern: Pattern,
  spelling: string,
): Word | undefined {
  const fromEnd = operator.startsWith("%");
  const isLongest = operator.length === 2 && literalOf(pattern) === undefined;
  const remove = (text: string): string | undefined => {
    const characters = [...text];
    const lengths = fromEnd
      ? matchLengths(reversed(pattern), characters.toReversed())
      : matchLengths(pattern, characters);
    const length = lengths.at(isLongest ? -1 : 0);
    if (length === undefined) return undefined;
    return (fromEnd ? characters.slice(0, characters.length - length) : characters.slice(length)).join("");
  };
  if (typeof value === "string") return remove(value) ?? value;
  if (operator === "##" && spelling === "*/") return partialBaseName(value);
  const end = fromEnd ? "suffix" : "prefix";
  const rest = isLongest ? undefined : remove(value[end]);
  if (rest !== undefined) return { ...withoutListing(value), [end]: rest };
  // Removing a suffix that reaches into the gap leaves a shorter path beneath the same directory.
  const staysInGap = fromEnd && !isLongest && value.gap !== "any" && literalOf(pattern) !== undefined;
  return staysInGap ? { ...withoutListing(value), suffix: "" } : undefined;
}

export function partialBaseName(path: PartialWord): Word {
  const slash = path.suffix.lastIndexOf("/");
  if (slash >= 0) return path.suffix.slice(slash + 1);
  // The only base name that leaves its directory is `..`, which any other known ending rules out.
  const mayGoUp = path.gap === "any" && /^\.{0,2}$/.test(path.suffix);
  return { ...path, numeric: undefined, prefix: "", gap: mayGoUp ? "any" : "name", splits: false };
}

/** `${x/p/r}`, `${x//p/r}`, `${x/#p/r}` and `${x/%p/r}`. */
export function replace(value: string, operator: string, pattern: Pattern, replacement: string): string {
  const characters = [...value];
  if (operator === "/%") {
    const length = matchLengths(reversed(pattern), characters.toReversed()).at(-1);
    return length === undefined
      ? value
      : characters.slice(0, characters.length - length).join("") + replacement;
  }
  if (operator === "/#" || value === "") {
    const length = matchLengths(pattern, characters).at(-1);
    return length === undefined ? value : replacement + characters.slice(length).join("");
  }
  let result = "";
  for (let at = 0; at < characters.length; ) {
    const length = matchLengths(pattern, characters, at).at(-1);
    result += length ? replacement : characters[at];
    at += length || 1;
    if (length && operator === "/") return result + characters.slice(at).join("");
  }
  return result;
}

const upper = (text: string): string => text.toUpperCase();
const lower = (text: string): string => text.toLowerCase();
const upperFirst = (text: string): string => upper(text.slice(0, 1)) + text.slice(1);

/** The operators that take no pattern, as they are spelt after the name. */
export const CONVERSIONS: ReadonlyMap<string, (text: string) => string> = new Map([
  ["^^", upper],
  ["@U", upper],
  [",,", lower],
  ["@L", lower],
  ["^", upperFirst],
  ["@u", upperFirst],
  [",", (text) => lower(text.slice(0, 1)) + text.slice(1)],
  ["@Q", (text) => `'${text.replaceAll("'", "'\\''")}'`],
]);

/** `${x:offset:length}`, of characters or of elements. */
export function slice<T>(items: readonly T[], offset: number, length: number | undefined): T[] {
  const start = offset < 0 ? items.length + offset : offset;
  if (start < 0) return [];
  return items.slice(start, length === undefined || length < 0 ? length : start + length);
}
