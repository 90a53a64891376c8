import type { Gap, PartialWord, Word } from "../analysis.ts";

/** The text that a word is certain to start with. */
export function startOf(word: Word): string {
  return typeof word === "string" ? word : word.prefix;
}

/** A word without the first characters of its known start. */
export function after(word: Word, length: number): Word {
  return typeof word === "string" ? word.slice(length) : { ...word, prefix: word.prefix.slice(length) };
}

export function isKnown(word: Word | undefined): word is string {
  return typeof word === "string";
}

/** A word for people to read, with the source of a gap in its place. */
export function spell(word: Word): string {
  return typeof word === "string" ? word : `${word.prefix}${word.sources.join("")}${word.suffix}`;
}

export function unknownWord(source: string, gap: Gap = "any"): PartialWord {
  return { sources: [source], prefix: "", suffix: "", gap, splits: false };
}

/** Words run together into one. Whatever lies between the first gap and the last is given up. */
export function concat(parts: readonly Word[]): Word {
  const gaps = parts.filter((part) => typeof part !== "string");
  const [first] = gaps;
  const last = gaps.at(-1);
  if (!first || !last) return parts.join("");
  const before = parts.slice(0, parts.indexOf(first)).join("");
  const behind = parts.slice(parts.lastIndexOf(last) + 1).join("");
  if (gaps.length === 1 && before === "" && behind === "") return first;
  // A listed name with more text around it stays beneath its directory, but need not be on disk.
  const confined = gaps.length === 1 && first.gap !== "any" && !behind.includes("..");
  return {
    sources: [...new Set(gaps.flatMap((gap) => gap.sources))],
    prefix: before + first.prefix,
    suffix: last.suffix + behind,
    gap: confined ? "name" : "any",
    splits: false,
  };
}

export function join(words: readonly Word[], separator: string): Word {
  return concat(words.flatMap((word, index) => (index === 0 ? [word] : [separator, word])));
}

/** Puts a value wherever a placeholder such as `{}` stands. */
export function substitute(word: Word, placeholder: string, value: Word): Word {
  if (typeof word === "string") {
    return concat(word.split(placeholder).flatMap((part, index) => (index === 0 ? [part] : [value, part])));
  }
  if (!word.prefix.includes(placeholder) && !word.suffix.includes(placeholder)) return word;
  const [prefix, suffix] = [word.prefix, word.suffix].map((end) => substitute(end, placeholder, value));
  return concat([prefix ?? "", { ...word, prefix: "", suffix: "" }, suffix ?? ""]);
}

/** Something on disk beneath a directory, as `find` would print it. An empty root adds no `./`. */
export function beneath(root: Word, suffix: string, source: string): PartialWord {
  if (typeof root !== "string") {
    return { ...root, suffix, gap: root.gap === "listing" ? "listing" : confinedGap(root), splits: false };
  }
  const prefix = root === "" || root.endsWith("/") ? root : `${root}/`;
  return { sources: [source], prefix, suffix, gap: "listing", splits: false };
}

function confinedGap(root: PartialWord): Gap {
  return root.gap === "name" && !root.suffix.includes("..") ? "listing" : "any";
}

/** The literal text that every name matching a glob ends with. */
export function globTail(glob: Word): string {
  if (typeof glob !== "string") return "";
  let start = glob.length;
  while (start > 0 && !"*?[]{}\\".includes(glob.charAt(start - 1))) start--;
  return glob.slice(start);
}

export function baseName(path: string): string {
  let end = path.length;
  while (end > 1 && path[end - 1] === "/") end--;
  return path.slice(path.lastIndexOf("/", end - 1) + 1, end);
}

export function isAbsolute(path: string): boolean {
  return /^(\/|[A-Za-z]:[\\/])/.test(path);
}

/** A spelling as seen from a directory. It keeps `..`, which only the disk can resolve. */
export function inside(directory: string, path: string): string {
  if (isAbsolute(path) || directory === "") return path;
  if (path === "" || path === ".") return directory;
  return directory.endsWith("/") ? directory + path : `${directory}/${path}`;
}
