/** Finds the files that a line of a search's results may come from. */
import { type DirectoryEntry, encodePath, type Paths } from "@pi-permissions/path-canon";
import { type NameScreen, pathName } from "@pi-permissions/policy-core";
import { tryToList } from "../disk.ts";

/** The codes of the characters that may follow a file's or a directory's name in a line of results. */
const ENDS_NAME = Uint8Array.from({ length: 128 }, (_, code) =>
  Number("-:=/\0".includes(String.fromCharCode(code))),
);

/** Names that every directory has, and that lead to a directory. The empty one stands between two slashes. */
const DOTS = ["", ".", ".."];

/** A search seldom comes back to a directory, so old listings are dropped after this many new ones. */
const LISTINGS_BETWEEN_DROPS = 32;

/** A directory under one of its spellings. */
interface Directory {
  /** It ends in a slash, unless it is empty, which is the directory that the search ran in. */
  readonly written: string;
  readonly listing: Listing | undefined;
  readonly mayBeDenied: (name: string) => boolean;
  /** The directories in it that the output has named so far, by the text that is printed for them. */
  readonly inner: Map<string, readonly Directory[]>;
}

interface Listing {
  /** The directory's real path, with a separator at its end. */
  readonly prefix: string;
  /** Its entries, by the text that a search prints for them. */
  readonly byText: ReadonlyMap<string, readonly DirectoryEntry[]>;
  /** Each start of such a text that ends in one of the characters that may also end a name. */
  readonly unfinished: ReadonlySet<string>;
  /** It is kept until this many listings have been made. */
  readonly keptUntil: number;
}

export interface NamedFile {
  /** As a search would spell it. */
  readonly written: string;
  /** These two are set if the listing of its directory has shown that it is not a link. */
  readonly real?: string | undefined;
  readonly directory?: boolean | undefined;
  /** Set if its name alone shows that it is not denied. */
  readonly isAllowed?: boolean | undefined;
}

export interface ResultNames {
  /**
   * The files whose name the text starts with. Every text that begins with `decidingStart` names the same files.
   * There is no such start if the text ends where a name may go on.
   */
  filesAtStart(text: string): { files: NamedFile[]; decidingStart: string | undefined };
  /** The texts that a path can start with. */
  pathStarts(): string[];
  /** Whether a name that was seen so far contains a newline. */
  hasMultilineName(): boolean;
}

/** The first position from `start` on at which a name may end, or -1. */
export function nameEnd(text: string, start: number): number {
  for (let at = start; at < text.length; at++) if (ENDS_NAME[text.charCodeAt(at)]) return at;
  return -1;
}

/** `from` is the directory that the search ran in. pi's grep tool prints each backslash in a name as a slash. */
export function createResultNames(
  from: string,
  paths: Paths,
  printsSlashes: boolean,
  screen: NameScreen,
): ResultNames {
  const listings = new Map<string, Listing | undefined>();
  let listed = 0;
  let nextDrop = LISTINGS_BETWEEN_DROPS;
  let hasMultilineName = false;

  // The output was decoded as UTF-8, which replaced the other bytes of a name.
  const printed = ({ name }: DirectoryEntry): string => {
    const text = name.isWellFormed() ? name : encodePath(name).toString();
    return printsSlashes ? text.replaceAll("\\", "/") : text;
  };
  const list = (real: string): Listing | undefined => {
    const entries = tryToList(real);
    listed++;
    if (typeof entries === "string") return undefined;
    // A large directory is kept for longer, or to list it again and again would cost more than all the rest.
    const keptUntil = listed + entries.length;
    const byText = Map.groupBy(entries, printed);
    hasMultilineName ||= entries.some(({ name }) => name.includes("\n"));
    const prefix = real.endsWith(paths.flavour.path.sep) ? real : real + paths.flavour.path.sep;
    return { prefix, byText, unfinished: unfinishedStarts(byText.keys()), keptUntil };
  };
  const open = (written: string, known?: string): Directory => {
    const found = known === undefined ? paths.resolve(written || ".", from) : undefined;
    const real = found?.kind === "resolved" ? found.path : known;
    if (real !== undefined && !listings.has(real)) listings.set(real, list(real));
    const listing = real === undefined ? undefined : listings.get(real);
    const path = pathName(paths, written.replace(/(?<=.)\/$/, "") || ".", { from, real, directory: true });
    return { written, listing, mayBeDenied: screen(path), inner: new Map() };
  };
  const top = open("");
  /** The directory that the latest text led to, and a start that can name nothing outside it. */
  let latest = { start: "", directory: top };

  const dropOldListings = (): void => {
    for (const [real, listing] of listings)
      if (!listing || listing.keptUntil <= listed) listings.delete(real);
    top.inner.clear();
    nextDrop = listed + LISTINGS_BETWEEN_DROPS;
  };
  const innerDirectories = (directory: Directory, text: string): readonly Directory[] => {
    const known = directory.inner.get(text);
    if (known) return known;
    const inner = named(directory, text).map(({ written, real }) => open(`${written}/`, real));
    if (inner.length > 0) directory.inner.set(text, inner);
    return inner;
  };
  /**
   * Adds the files in the directory that the text names from `start` on, and returns how much of it was read.
   * `isOnlyWay` says that the text up to `start` leads to no other directory.
   */
  const collect = (
    directory: Directory,
    text: string,
    start: number,
    files: NamedFile[],
    isOnlyWay: boolean,
  ): number => {
    if (isOnlyWay && files.length === 0 && directory !== latest.directory)
      latest = { start: text.slice(0, start), directory };
    let read = start;
    // A `:` or `-` ends the file name but may also be part of it, so each possible name is looked for.
    for (let end = nameEnd(text, start); end >= 0; end = nameEnd(text, end + 1)) {
      const name = text.slice(start, end);
      if (text[end] === "/") {
        const all = innerDirectories(directory, name);
        for (const inner of all)
          read = Math.max(read, collect(inner, text, end + 1, files, isOnlyWay && all.length === 1));
      } else if (!DOTS.includes(name)) files.push(...named(directory, name));
      const mayGoOn = directory.listing?.unfinished.has(text.slice(start, end + 1)) ?? text[end] !== "/";
      if (!mayGoOn) return Math.max(read, end + 1);
    }
    return Number.POSITIVE_INFINITY;
  };
  const textsIn = ({ listing }: Directory): string[] =>
    ["..", ...(listing?.byText.keys() ?? [])].filter((text) => text.length > 1 || /\w/.test(text));

  return {
    filesAtStart(text) {
      if (listed >= nextDrop) dropOldListings();
      const { start, directory } = text.startsWith(latest.start) ? latest : { start: "", directory: top };
      const files: NamedFile[] = [];
      // If a name may be printed with a slash in it, a text can be read in several ways.
      const read = collect(directory, text, start.length, files, !printsSlashes);
      return { files, decidingStart: read <= text.length ? text.slice(0, read) : undefined };
    },
    pathStarts: () => [...textsIn(top), ...textsIn(open("/")).map((name) => `/${name}`)],
    hasMultilineName: () => hasMultilineName,
  };
}

/** The entries of the directory that are printed as `text`. One that cannot be listed may hold any name. */
function named(parent: Directory, text: string): NamedFile[] {
  const { listing, mayBeDenied } = parent;
  if (!listing || DOTS.includes(text)) return [{ written: parent.written + text }];
  return (listing.byText.get(text) ?? []).map((entry) => {
    const written = parent.written + entry.name;
    if (entry.isSymbolicLink()) return { written };
    const real = listing.prefix + entry.name;
    return { written, real, directory: entry.isDirectory(), isAllowed: !mayBeDenied(entry.name) };
  });
}

function unfinishedStarts(texts: Iterable<string>): Set<string> {
  const starts = new Set<string>();
  for (const text of texts) {
    for (let end = nameEnd(text, 0); end >= 0; end = nameEnd(text, end + 1))
      starts.add(text.slice(0, end + 1));
  }
  return starts;
}
