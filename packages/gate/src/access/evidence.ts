/** Evidence is what a verdict needs but takes too long to find synchronously: the contents of directory trees. */
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { TreeFilter } from "@pi-permissions/bash-access-intent";
import type { DirectoryEntry, Paths } from "@pi-permissions/path-canon";
import type { Access } from "@pi-permissions/policy-core";
import type { LossReport } from "@pi-permissions/recovery";
import { tryToList } from "../disk.ts";
import { createTrackedEvidence, type TrackedEvidence } from "./git-tracked.ts";
import { reaches, type Whitelist, whitelistAbove, whitelistIn } from "./whitelists.ts";

/** A request for the contents of one tree, with a function that turns those contents into accesses. */
export interface TreeCheck {
  readonly kind: "tree-check";
  /** A real directory. */
  readonly root: string;
  readonly filter?: TreeFilter | undefined;
  accessesFor(tree: Tree): Access[];
}

export interface Tree {
  /** The entries that were found. Those nearest to the root come first. */
  readonly entries: readonly TreeEntry[];
  /** Says why there may be more. Whatever depends on the whole tree is then unresolved. */
  readonly incomplete?: string | undefined;
  /** Set if it is incomplete because the call passed its limit on entries. */
  readonly tooLarge?: true;
}

export interface TreeEntry {
  /** Its path from the root, with `/` between the names. */
  readonly relative: string;
  /** For a symbolic link, this is the path of the link itself. */
  readonly real: string;
  readonly directory: boolean;
  readonly link: boolean;
}

/** The evidence for one call. */
export interface Evidence {
  gather(check: TreeCheck, signal: AbortSignal | undefined): Promise<void>;
  /** A tree that was not gathered is unresolved. */
  of(check: TreeCheck): Tree;
  readonly tracked: TrackedEvidence;
  /** By the key of their check. */
  readonly losses: Map<string, LossReport>;
}

/** How many entries one call may look at, in all its trees together. */
const ENTRY_LIMIT = 50_000;
const ENTRIES_BETWEEN_YIELDS = 2000;

const TOO_LARGE: Tree = {
  entries: [],
  incomplete: `it holds over ${ENTRY_LIMIT} entries, too many to check`,
  tooLarge: true,
};
const NOT_WALKED: Tree = { entries: [], incomplete: "its files were not looked at, and one may be denied" };

export function createEvidence(paths: Paths): Evidence {
  let spent = 0;
  const trees = new Map<string, Tree>();
  const keyOf = ({ root, filter }: TreeCheck): string => JSON.stringify([root, filter]);
  return {
    async gather(check, signal) {
      const spend = async (entries: number): Promise<boolean> => {
        const isDue = (spent % ENTRIES_BETWEEN_YIELDS) + entries >= ENTRIES_BETWEEN_YIELDS;
        spent += entries;
        if (isDue) await yieldToEventLoop(undefined, { signal });
        return spent <= ENTRY_LIMIT;
      };
      if (!trees.has(keyOf(check))) trees.set(keyOf(check), await walk(check, paths, spend));
    },
    of: (check) => trees.get(keyOf(check)) ?? NOT_WALKED,
    tracked: createTrackedEvidence(),
    losses: new Map(),
  };
}

/** `spend` counts entries against the limit, and returns false once the limit is passed. */
async function walk(
  { root, filter }: TreeCheck,
  paths: Paths,
  spend: (entries: number) => Promise<boolean>,
): Promise<Tree> {
  const entries: TreeEntry[] = [];
  let incomplete: string | undefined;
  // A Map visits what is added while it is iterated, and takes a directory once however many links lead to it.
  const directories = new Map([
    [root, { prefix: "", inherited: filter?.skipsHidden ? whitelistAbove(root, paths) : [] }],
  ]);
  const visit = (child: DirectoryEntry, directory: string, prefix: string, whitelist: Whitelist): void => {
    const real = paths.flavour.path.join(directory, child.name);
    const inner = directoryAt(child, real, filter, paths);
    if (filter && !reaches(filter, whitelist, child.name, inner !== undefined)) return;
    const relative = prefix + child.name;
    entries.push({ relative, real, directory: child.isDirectory(), link: child.isSymbolicLink() });
    if (inner !== undefined && !directories.has(inner))
      directories.set(inner, { prefix: `${relative}/`, inherited: whitelist });
  };
  for (const [directory, { prefix, inherited }] of directories) {
    const children = tryToList(directory);
    if (typeof children === "string") {
      incomplete ??= `the directory ${directory} cannot be listed (${children}), so its files are not known`;
      continue;
    }
    if (!(await spend(children.length))) return TOO_LARGE;
    const whitelist = filter?.skipsHidden
      ? whitelistIn(
          directory,
          inherited,
          children.map(({ name }) => name),
        )
      : [];
    for (const child of children) visit(child, directory, prefix, whitelist);
  }
  return { entries, incomplete };
}

/** The real directory that the walk enters at this entry, if it enters one. */
function directoryAt(
  child: DirectoryEntry,
  real: string,
  filter: TreeFilter | undefined,
  paths: Paths,
): string | undefined {
  if (child.isDirectory()) return real;
  const target = child.isSymbolicLink() && filter?.followsLinks ? paths.resolve(real) : undefined;
  return target?.kind === "resolved" && target.entry === "directory" ? target.path : undefined;
}
