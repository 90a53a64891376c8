/** Finds the files that a line of a search's results may come from. */
import { encodePath, type Paths } from "@pi-permissions/path-canon";
import { tryToList } from "../disk.ts";

/** The characters that may follow a file's or a directory's name in a line of results. */
export const NAME_END = /[-:=/\0]/g;

/** A directory's names, by the text that a search prints for them. */
interface Listing {
  readonly byText: ReadonlyMap<string, readonly string[]>;
  /** The texts that contain a slash, and so do not end at the first one. */
  readonly withSlash: readonly string[];
}

export interface ResultNames {
  /** The paths, as a search would spell them, of the files whose name the text starts with. */
  filesAtStart(text: string): string[];
  /** The texts that a path can start with. */
  pathStarts(): string[];
  /** Whether a name that was seen so far contains a newline. */
  hasMultilineName(): boolean;
}

/** `from` is the directory that the search ran in. pi's grep tool prints each backslash in a name as a slash. */
export function createResultNames(from: string, paths: Paths, printsSlashes: boolean): ResultNames {
  const listings = new Map<string, Listing | undefined>();
  let hasMultilineName = false;

  // The output was decoded as UTF-8, which replaced the other bytes of a name.
  const printed = (name: string): string => {
    const text = encodePath(name).toString();
    return printsSlashes ? text.replaceAll("\\", "/") : text;
  };
  const list = (directory: string): Listing | undefined => {
    const found = paths.resolve(directory || ".", from);
    const entries = found.kind === "resolved" ? tryToList(found.path) : undefined;
    if (!Array.isArray(entries)) return undefined;
    const byText = Map.groupBy(["", ".", "..", ...entries.map(({ name }) => name)], printed);
    hasMultilineName ||= entries.some(({ name }) => name.includes("\n"));
    return { byText, withSlash: [...byText.keys()].filter((text) => text.includes("/")) };
  };
  const listingOf = (directory: string): Listing | undefined => {
    if (!listings.has(directory)) listings.set(directory, list(directory));
    return listings.get(directory);
  };

  // A `:` or `-` ends the file name but may also be part of it, so each possible name is looked for.
  const filesIn = (directory: string, text: string): string[] => {
    const listing = listingOf(directory);
    const starts = [
      ...namesAtStart(text),
      ...(listing?.withSlash ?? []).filter((name) => text.startsWith(name)),
    ];
    return starts.flatMap((start) => {
      // A directory that cannot be listed may hold any name.
      const names = listing ? (listing.byText.get(start) ?? []) : [start];
      if (text[start.length] !== "/")
        return names.filter((name) => !/^\.{0,2}$/.test(name)).map((name) => directory + name);
      return names.flatMap((name) => filesIn(`${directory}${name}/`, text.slice(start.length + 1)));
    });
  };
  const textsIn = (directory: string): string[] =>
    [...(listingOf(directory)?.byText.keys() ?? [])].filter((text) => text.length > 1 || /\w/.test(text));

  return {
    filesAtStart: (text) => filesIn("", text),
    pathStarts: () => [...textsIn(""), ...textsIn("/").map((name) => `/${name}`)],
    hasMultilineName: () => hasMultilineName,
  };
}

/** Each start of the text that may be one name, up to the first slash. */
function namesAtStart(text: string): string[] {
  const names: string[] = [];
  for (const { 0: separator, index } of text.matchAll(NAME_END)) {
    names.push(text.slice(0, index));
    if (separator === "/") break;
  }
  return names;
}
