/** The files that git lists beneath a directory, as a tree that a walk can follow. */
import type { TreeFilter } from "@pi-permissions/bash-access-intent";
import { yieldIfDue } from "@pi-permissions/path-canon";
import type { CallContext } from "../access/context.ts";
import { canonical } from "../disk.ts";
import { findRepository } from "../git/repository.ts";
import { listedByGit, untilAborted } from "./git-files.ts";

/** By the `nameKey` of each name. A file or a submodule has `"listed"`, and a directory has its own tree. */
export type GitTree = Map<string, GitTree | "listed">;

const trees = new WeakMap<readonly string[], Promise<GitTree>>();

/** On some disks git's spelling of a name opens a file that is spelt in another case, or composed in another way. */
export function nameKey(name: string): string {
  return name.toLowerCase().normalize();
}

/** Undefined if git cannot say, in which case every file counts. */
export async function gitTreeAt(
  root: string,
  { directory, also }: NonNullable<TreeFilter["git"]>,
  context: CallContext,
  signal: AbortSignal | undefined,
): Promise<GitTree | undefined> {
  const repository = findRepository(canonical(directory));
  if (!repository || findRepository(root)?.top !== repository.top) return undefined;
  const query = { repository, directory: root, also, args: [] };
  const names = await listedByGit(query, context, signal).catch(() => signal?.throwIfAborted());
  // A root that is a submodule is listed as `./`.
  if (!names || names.includes("./")) return undefined;
  const tree = trees.get(names) ?? treeOf(names);
  trees.set(names, tree);
  return untilAborted(tree, signal);
}

async function treeOf(paths: readonly string[]): Promise<GitTree> {
  const top: GitTree = new Map();
  for (const [index, path] of paths.entries()) {
    if (index % 256 === 0) await yieldIfDue();
    add(top, nameKey(path).replace(/\/$/, "").split("/"));
  }
  return top;
}

function add(top: GitTree, names: readonly string[]): void {
  let tree = top;
  for (const name of names.slice(0, -1)) {
    const inner = tree.get(name) ?? new Map();
    if (inner === "listed") return;
    tree.set(name, inner);
    tree = inner;
  }
  tree.set(names.at(-1) ?? "", "listed");
}
