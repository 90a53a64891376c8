/** A file that is hidden under one name has to be hidden under all its names. */
import type { Stats } from "node:fs";
import { join } from "node:path";
import { yieldIfDue } from "@pi-permissions/path-canon";
import { lstatOf } from "../disk.ts";
import type { Listing, WatchedTree } from "./watched-tree.ts";

/** A name keeps its file for as long as its directory's listing holds. */
const identities = new WeakMap<Listing, (readonly [path: string, identity: string])[]>();

const identityOf = (stats: Stats | undefined): string => `${stats?.dev} ${stats?.ino}`;

/** This looks at every file of the trees, but only if one of `files` has a second name, which is rare. */
export async function hardLinksTo(
  files: readonly string[],
  trees: readonly WatchedTree[],
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const linked = files.map(lstatOf).filter((stats) => stats?.isFile() && stats.nlink > 1);
  const wanted = new Set(linked.map(identityOf));
  const found: string[] = [];
  for (const listing of wanted.size > 0 ? trees.flatMap(({ listings }) => [...listings.values()]) : []) {
    if (!identities.has(listing)) {
      await yieldIfDue(signal);
      const paths = (listing.entries ?? [])
        .filter((entry) => entry.isFile())
        .map(({ name }) => join(listing.path, name));
      identities.set(
        listing,
        paths.map((path) => [path, identityOf(lstatOf(path))]),
      );
    }
    for (const [path, identity] of identities.get(listing) ?? []) if (wanted.has(identity)) found.push(path);
  }
  return found;
}
