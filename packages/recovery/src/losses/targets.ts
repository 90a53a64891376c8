/** Finds the files on disk that a use reaches, where its path alone does not say. */
import { isAbsolute, join, relative, resolve } from "node:path";
import {
  type Analysis,
  type Command,
  type PathUse,
  passesFilter,
  type Target,
} from "@pi-permissions/bash-access-intent";
import { contains, yieldIfDue } from "@pi-permissions/path-canon";
import type { EntrySearch } from "./loss.ts";
import { isToolFolder } from "./output.ts";
import { withoutTemporary } from "./places.ts";
import { childrenOf, entryAt, realPathOf, type Scan } from "./scan.ts";
import { isKnown, partsOf, siteOf } from "./site.ts";

/** Copying a directory over another replaces only the files that both have. */
export async function replacedByCopy(source: string, target: string, scan: Scan): Promise<string[]> {
  const replaced: string[][] = [];
  for (const [path, entry] of childrenOf(source, scan)) {
    const other = join(target, entry.name);
    const existing = entryAt(other);
    if (existing?.isFile() && !entry.isDirectory()) replaced.push([other]);
    else if (existing?.isDirectory() && entry.isDirectory())
      replaced.push(await replacedByCopy(path, other, scan));
    await yieldIfDue();
  }
  return replaced.flat();
}

/**
 * What a use reaches when `loop` runs its command in each submodule. The analysis resolved the path where the loop
 * starts, and expanded any glob there, so with a glob every file of the submodule counts.
 */
export async function reachedInSubmodules(
  use: PathUse,
  loop: Command,
  analysis: Analysis,
  scan: Scan,
): Promise<string[]> {
  const { target } = use;
  const directory = loop.repository?.directory;
  if (directory === undefined) throw new Error("it is not known in which repository it runs");
  const site = siteOf(directory, loop, analysis, scan);
  if (!site) return [];
  // An absolute path below the loop's directory may have come from `$PWD`.
  if (target.kind === "known" && isAbsolute(target.written) && !contains(site.from, target.real)) return [];
  const hasGlob = loop.words.some((word) => !isKnown(word) || /[*?[]/.test(word));
  const found: string[][] = [];
  for (const { repository } of await partsOf([], "only", { ...site, inSubmodules: true })) {
    const moved = (path: string): string => resolve(repository.top, relative(site.from, path));
    if (target.kind === "partial")
      found.push(await matching({ ...target, root: target.root && moved(target.root) }, use, scan));
    else if (hasGlob) found.push([repository.top]);
    else {
      const path = moved(resolve(realPathOf(target.from) ?? target.from, target.written));
      found.push([use.use === "delete" ? path : (realPathOf(path) ?? path)]);
    }
  }
  return found.flat();
}

/** Everything that a partly known path could turn out to be. Dependency folders are not searched. */
export async function matching(
  target: Extract<Target, { kind: "partial" }>,
  use: PathUse,
  scan: Scan,
): Promise<string[]> {
  const { root, prefix, suffix, sources } = target;
  const { recursive, filter } = use;
  if (root === undefined) throw new Error(`it depends on ${sources.join(", ")}`);
  const [start, end] = [join(root, "/") + prefix, suffix.replace(/\/$/, "")];
  const takes = (path: string, isDirectory: boolean): boolean =>
    path.startsWith(start) && path.endsWith(end) && (recursive || !isDirectory);
  const enters = (path: string): boolean =>
    (path.startsWith(start) || contains(path, start)) && !isToolFolder(path, false);
  // In a loop over submodules the target is moved, and its filter is about another tree.
  const selected = target === use.target ? await scan.listSelected?.(use, { takes, enters }) : undefined;
  return selected ?? searchBeneath(root, filter, { takes, enters }, scan);
}

async function searchBeneath(
  root: string,
  filter: PathUse["filter"],
  { takes, enters }: EntrySearch,
  scan: Scan,
): Promise<string[]> {
  const found: string[] = [];
  const directories = entryAt(root)?.isDirectory() ? withoutTemporary(root, scan) : [];
  for (const directory of directories) {
    for (const [path, entry] of childrenOf(directory, scan)) {
      if (filter && !passesFilter(filter, entry.name, entry.isDirectory())) continue;
      if (takes(path, entry.isDirectory())) found.push(path);
      else if (entry.isDirectory() && enters(path)) directories.push(path);
    }
    await yieldIfDue(scan.signal);
  }
  return found;
}
