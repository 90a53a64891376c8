/** Which entries of one directory a program reaches, and which of its directories the program enters. */
import {
  passesFilter,
  passesTest,
  type TestedEntry,
  type TreeFilter,
} from "@pi-permissions/bash-access-intent";
import type { DirectoryEntry } from "@pi-permissions/path-canon";
import type { CallContext } from "../access/context.ts";
import { type GitTree, nameKey } from "./git-tree.ts";
import { type Ignores, ignoresAbove, ignoresIn, isIgnored, NO_IGNORES } from "./ignores.ts";
import { reaches, type Whitelist, whitelistAbove, whitelistIn } from "./whitelists.ts";

/** A directory of a walk, with all that decides what is reached in it. */
export interface Scope {
  readonly real: string;
  /** Its path from the root, with a final `/`. It is empty for the root. */
  readonly prefix: string;
  /** The depth of its entries. */
  readonly depth: number;
  readonly filter: TreeFilter;
  readonly whitelist: Whitelist;
  readonly ignores: Ignores;
  readonly gitTree: GitTree | undefined;
}

export const NO_FILTER: TreeFilter = {};

export function rootScope(
  real: string,
  filter: TreeFilter,
  gitTree: GitTree | undefined,
  context: CallContext,
): Scope {
  const whitelist = filter.skipsHidden ? whitelistAbove(real, context) : [];
  const ignores = filter.ignoreFiles ? ignoresAbove(real, filter) : NO_IGNORES;
  return { real, prefix: "", depth: 1, filter, whitelist, ignores, gitTree };
}

/** Adds what the directory's own ignore files say. */
export function withIgnoreFiles(scope: Scope, children: readonly DirectoryEntry[]): Scope {
  const { real, filter, whitelist, ignores } = scope;
  if (!filter.skipsHidden && !filter.ignoreFiles) return scope;
  const hidden = children.filter(({ name }) => name.startsWith(".")).map(({ name }) => name.toLowerCase());
  if (hidden.length === 0) return scope;
  return {
    ...scope,
    whitelist: filter.skipsHidden ? whitelistIn(real, whitelist, hidden) : whitelist,
    ignores: filter.ignoreFiles ? ignoresIn(scope, ignores, filter) : ignores,
  };
}

/** Whether the program looks at the entry at all. For a link that it follows, `isDirectory` is about the target. */
export function isReached(scope: Scope, name: string, isDirectory: boolean): boolean {
  const { filter, whitelist, ignores, gitTree, prefix, depth } = scope;
  if (depth > (filter.maxDepth ?? depth) || (gitTree && !gitTree.has(nameKey(name)))) return false;
  // A link that stands where git has a directory is gone through, whatever its name is.
  if (!reaches(filter, whitelist, name, isDirectory || isGitDirectory(scope, name))) return false;
  if (ignores.files.length === 0 || !isIgnored(ignores, filter, prefix + name, isDirectory)) return true;
  return Boolean(filter.include?.length) && passesFilter({ include: filter.include }, name, false);
}

export function isGitDirectory({ gitTree }: Scope, name: string): boolean {
  return typeof gitTree?.get(nameKey(name)) === "object";
}

/** Whether the program acts on an entry that it reaches, or prints its name. */
export function isSelected(scope: Scope, child: DirectoryEntry): boolean {
  const { selects } = scope.filter;
  if (isGitDirectory(scope, child.name)) return false;
  return !selects || passesTest(selects, tested(scope, child)) !== false;
}

/** The scope inside a directory that the program reaches. Undefined if it would select nothing there. */
export function scopeIn(scope: Scope, child: DirectoryEntry, real: string): Scope | undefined {
  const { maxDepth, prunes, selects } = scope.filter;
  if (scope.depth === maxDepth || (prunes && passesTest(prunes, tested(scope, child)))) return undefined;
  if (selects && passesTest(selects, { path: `${tested(scope, child).path}/` }) === false) return undefined;
  const inGit = scope.gitTree?.get(nameKey(child.name));
  return {
    ...scope,
    real,
    prefix: `${scope.prefix}${child.name}/`,
    depth: scope.depth + 1,
    // Every file of a submodule counts.
    gitTree: inGit === "listed" ? undefined : inGit,
  };
}

/** The scope inside a directory of which everything is reached. */
export function wholeScopeIn({ prefix, depth }: Scope, name: string, real: string): Scope {
  const unfiltered = { filter: NO_FILTER, whitelist: [], ignores: NO_IGNORES, gitTree: undefined };
  return { real, prefix: `${prefix}${name}/`, depth: depth + 1, ...unfiltered };
}

function tested({ filter, prefix }: Scope, child: DirectoryEntry): TestedEntry {
  return { path: (filter.pathPrefix ?? "") + prefix + child.name, type: typeOf(child) };
}

function typeOf(entry: DirectoryEntry): TestedEntry["type"] {
  if (entry.isDirectory()) return "directory";
  if (entry.isSymbolicLink()) return "link";
  return entry.isFile() ? "file" : "other";
}
