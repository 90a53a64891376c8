import type { Gap, PartialWord, TreeFilter, Word } from "../analysis.ts";
import { concat, withoutSelection } from "../partial.ts";

export function isKnown(word: Word | undefined): word is string {
  return typeof word === "string";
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

/** A word for any existing path below a directory, as `find` prints it. An empty root adds no `./`. */
export function pathUnder(root: Word, suffix: string, source: string): PartialWord {
  if (typeof root !== "string") {
    const gap = root.gap === "listing" ? "listing" : confinedGap(root);
    return { ...withoutSelection(root), suffix, gap, splits: false };
  }
  const prefix = root === "" || root.endsWith("/") ? root : `${root}/`;
  return { sources: [source], prefix, suffix, gap: "listing", splits: false };
}

/** As `pathUnder`, for a program that runs in `cwd` and lists only the entries that pass a filter. */
export function selectedUnder(
  root: Word,
  suffix: string,
  source: string,
  { cwd, filter }: { readonly cwd: string | undefined; readonly filter: TreeFilter | undefined },
): PartialWord {
  const word = pathUnder(root, suffix, source);
  if (!isKnown(root) || cwd === undefined || !filter) return word;
  return { ...word, selection: { root: inside(cwd, root), filter } };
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

/** The number in an option such as `-maxdepth 2`, if it is known. */
export function depthOf(word: Word | undefined): number | undefined {
  return isKnown(word) && /^\d+$/.test(word) ? Number(word) : undefined;
}

export function baseName(path: string): string {
  let end = path.length;
  while (end > 1 && path[end - 1] === "/") end--;
  return path.slice(path.lastIndexOf("/", end - 1) + 1, end);
}

export function isAbsolute(path: string): boolean {
  return /^(\/|[A-Za-z]:[\\/])/.test(path);
}

/** Joins a path to a directory. It keeps `..`, which can only be resolved on the disk. */
export function inside(directory: string, path: string): string {
  if (isAbsolute(path) || directory === "") return path;
  if (path === "" || path === ".") return directory;
  return directory.endsWith("/") ? directory + path : `${directory}/${path}`;
}

/** Marks a partial word as standing for any number of words like it. */
export function several(word: Word): Word {
  return isKnown(word) ? word : { ...word, splits: true };
}

/** Whether a word may split into several, some of which may be paths. */
export function mayBeSeveral(word: Word): boolean {
  return !isKnown(word) && word.splits && word.gap !== "name";
}

export function parentOf(word: Word): Word {
  if (!isKnown(word))
    return {
      ...withoutSelection(word),
      suffix: word.suffix.slice(0, Math.max(0, word.suffix.lastIndexOf("/"))),
    };
  return word.includes("/") ? word.slice(0, word.lastIndexOf("/") + 1) : ".";
}

/** Adds a newline to the end of a word. */
export function endLine(word: Word): Word {
  return isKnown(word) ? `${word}\n` : { ...word, suffix: `${word.suffix}\n` };
}
