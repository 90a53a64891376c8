import { type Dirent, readdirSync } from "node:fs";
import { inSweep, type Sweep } from "@pi-permissions/bash-access-intent";
import type { Paths } from "@pi-permissions/path-canon";

/** How many entries one call may look at, in all its trees together. */
export const TREE_LIMIT = 50_000;

export interface TreeEntry {
  /** From the root, with `/` between the names. */
  readonly relative: string;
  /** For a link, the link itself. */
  readonly real: string;
  readonly directory: boolean;
  readonly link: boolean;
}

export interface Trees {
  /** What a sweep of a real directory reaches, nearest first. Undefined once the limit is spent. */
  list(root: string, sweep: Sweep | undefined): TreeEntry[] | undefined;
}

export function createTrees(paths: Paths): Trees {
  const budget = { left: TREE_LIMIT };
  const listed = new Map<string, TreeEntry[] | undefined>();
  return {
    list(root, sweep) {
      const key = JSON.stringify([root, sweep]);
      if (!listed.has(key)) listed.set(key, walk(root, sweep, paths, budget));
      return listed.get(key);
    },
  };
}

function walk(
  root: string,
  sweep: Sweep | undefined,
  paths: Paths,
  budget: { left: number },
): TreeEntry[] | undefined {
  const entries: TreeEntry[] = [];
  // A Map visits what is added while it is iterated, and takes a directory once however many links lead to it.
  const directories = new Map([[root, ""]]);
  for (const [directory, prefix] of directories) {
    const children = childrenOf(directory);
    budget.left -= children.length;
    if (budget.left < 0) return undefined;
    for (const child of children) {
      const real = paths.flavour.path.join(directory, child.name);
      const inner = directoryAt(child, real, sweep, paths);
      if (sweep && !inSweep(sweep, child.name, inner !== undefined)) continue;
      const relative = prefix + child.name;
      entries.push({ relative, real, directory: child.isDirectory(), link: child.isSymbolicLink() });
      if (inner !== undefined && !directories.has(inner)) directories.set(inner, `${relative}/`);
    }
  }
  return entries;
}

/** The real directory that a sweep enters at this entry, if it enters one. */
function directoryAt(
  child: Dirent,
  real: string,
  sweep: Sweep | undefined,
  paths: Paths,
): string | undefined {
  if (child.isDirectory()) return real;
  const target = child.isSymbolicLink() && sweep?.followsLinks ? paths.resolve(real) : undefined;
  return target?.kind === "resolved" && target.entry === "directory" ? target.path : undefined;
}

/** What the gate cannot list, a command of the same user cannot list either. */
export function childrenOf(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return [];
  }
}
