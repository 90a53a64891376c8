/** A copy of a repository's index, as git lists it. It does not change when a call changes the real index. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { decodePath, encodePath, yieldIfDue } from "@pi-permissions/path-canon";
import type { Git, Repository } from "../git.ts";
import { stampOf } from "./disk-view.ts";

export interface IndexEntry {
  /** Git's mode, such as 100644. */
  readonly mode: string;
  readonly blob: string;
  /** What the file on disk was like when git last found it unchanged. All are 0 if git does not know. */
  readonly size: number;
  readonly inode: number;
  readonly modifiedAt: number;
}

/** Every name is relative to the top of the work tree. */
export interface GitIndex {
  /** Undefined for a file that is not tracked, or that a sparse checkout leaves out. */
  entryOf(name: string): IndexEntry | undefined;
  hasDirectory(name: string): boolean;
  /** The files that `git status` does not look at, because they are marked `assume-unchanged` or `skip-worktree`. */
  readonly unchecked: readonly string[];
  readonly submodules: readonly string[];
  readonly size: number;
  /** The entries are sorted by the bytes of their names. */
  rawAt(position: number): RawEntry;
}

/** An entry's name, and its text up to the name. The bytes are kept as Latin-1. */
interface RawEntry {
  readonly name: string;
  readonly head: string;
}

/** Listing a large index takes as long as `git status`, so the latest listing is kept until the index changes. */
export type IndexCache = Map<string, { stamp: string; index: GitIndex }>;

export async function readIndex(
  { gitDirectory }: Repository,
  git: Git,
  cache: IndexCache,
): Promise<GitIndex> {
  const stats = statSync(join(gitDirectory, "index"), { throwIfNoEntry: false });
  const stamp = stats ? stampOf(stats) : "";
  const known = cache.get(gitDirectory);
  if (known?.stamp === stamp) return known.index;
  const index = await parseListing(
    (await git.run(["ls-files", "-z", "-v", "--stage", "--debug"])).toString("latin1"),
  );
  cache.set(gitDirectory, { stamp, index });
  return index;
}

const encodeName = (name: string): string => Buffer.from(encodePath(name)).toString("latin1");
export const decodeName = (name: string): string => decodePath(Buffer.from(name, "latin1"));

const DETAILS = /mtime: (\d+):(\d+)\n.*ino: (\d+)\n.*\n *size: (\d+)/;

/** Each entry is "H 100644 <blob> 0\t<name>\0", then five lines of details. Only their offsets are parsed here. */
async function parseListing(text: string): Promise<GitIndex> {
  const starts: number[] = [];
  const [unchecked, submodules]: [string[], string[]] = [[], []];
  const rawAt: GitIndex["rawAt"] = (position) => {
    const start = starts[position] ?? text.length;
    const tab = text.indexOf("\t", start);
    return {
      head: text.slice(start, tab),
      name: tab < 0 ? "" : text.slice(tab + 1, text.indexOf("\0", tab)),
    };
  };
  for (let start = 0; start < text.length; ) {
    const position = starts.push(start) - 1;
    if (text.startsWith("160000", start + 2)) submodules.push(decodeName(rawAt(position).name));
    else if (text[start] !== "H" && text[start] !== "M") unchecked.push(decodeName(rawAt(position).name));
    const flags = text.indexOf("\tflags: ", text.indexOf("\0", start));
    if (flags < 0) throw new Error("this version of git lists its index in an unknown form");
    start = text.indexOf("\n", flags) + 1;
    if (position % 1000 === 0) await yieldIfDue();
  }

  const firstFrom = (name: string): number => {
    let [low, high] = [0, starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (rawAt(middle).name < name) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return {
    unchecked,
    submodules,
    size: starts.length,
    rawAt,
    hasDirectory: (name) => rawAt(firstFrom(encodeName(`${name}/`))).name.startsWith(encodeName(`${name}/`)),
    entryOf(name) {
      const position = firstFrom(encodeName(name));
      const raw = rawAt(position);
      const [tag, mode = "", blob = ""] = raw.head.split(" ");
      if (raw.name !== encodeName(name) || tag?.toUpperCase() === "S") return undefined;
      const details = text.slice(text.indexOf("\0", starts[position]), starts[position + 1]);
      const [seconds = 0, nanoseconds = 0, inode = 0, size = 0] =
        DETAILS.exec(details)?.slice(1).map(Number) ?? [];
      return { mode, blob, size, inode, modifiedAt: seconds * 1000 + nanoseconds / 1e6 };
    },
  };
}

/** The names whose entries differ between two indexes. Without a second index, it is every name. */
export async function changedNames(before: GitIndex, after: GitIndex | undefined): Promise<string[]> {
  const names: string[] = [];
  if (before === after) return names;
  const entryAt = (index: GitIndex | undefined, position: number): RawEntry | undefined =>
    index && position < index.size ? index.rawAt(position) : undefined;
  for (let [i, j] = [0, 0]; ; ) {
    const [old, now] = [entryAt(before, i), entryAt(after, j)];
    const name = earlierName(old, now);
    if (name === undefined) return names;
    if (!isSameEntry(old, now)) names.push(decodeName(name));
    i += Number(old?.name === name);
    j += Number(now?.name === name);
    if ((i + j) % 1000 < 2) await yieldIfDue();
  }
}

function earlierName(a: RawEntry | undefined, b: RawEntry | undefined): string | undefined {
  return a && (!b || a.name <= b.name) ? a.name : b?.name;
}

function isSameEntry(a: RawEntry | undefined, b: RawEntry | undefined): boolean {
  return a?.name === b?.name && a?.head === b?.head;
}
