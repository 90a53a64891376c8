/** Walks a directory tree as a program would, and keeps only the entries that matter to the verdict. */
import type { TreeFilter } from "@pi-permissions/bash-access-intent";
import { type DirectoryEntry, yieldIfDue } from "@pi-permissions/path-canon";
import { type PathName, pathName } from "@pi-permissions/policy-core";
import type { CallContext } from "../access/context.ts";
import { entriesIn } from "./directories.ts";
import { type Basis, createEarlierWalks } from "./earlier-walks.ts";
import { gitTreeAt } from "./git-tree.ts";
import { NO_IGNORES } from "./ignores.ts";
import {
  isGitDirectory,
  isReached,
  isSelected,
  NO_FILTER,
  rootScope,
  type Scope,
  scopeIn,
  wholeScopeIn,
  withIgnoreFiles,
} from "./scope.ts";

export interface TreeQuery {
  readonly root: PathName;
  readonly filter?: TreeFilter | undefined;
  /** Set if another program takes each directory that the filter selects, with everything in it. */
  readonly takesDirectories?: { readonly throughLinks: boolean } | undefined;
  /** Returns a quick test for the names in a directory. An entry that fails it is not kept, unless it is a link. */
  screen(directory: PathName): (name: string) => boolean;
  keeps(entry: TreeEntry): boolean;
  /** Takes a real path. Without it, the filter alone decides which directories are entered. */
  enters?(directory: string): boolean;
  /** Set if `keeps` looks only at the policy and at names. Walks with the same value then keep the same entries. */
  readonly sharedAs?: string | undefined;
  /** The walk ends when it has kept this many entries. */
  readonly most: number;
}

export interface Tree {
  /** The entries that were kept. Those nearest to the root come first. */
  readonly entries: readonly TreeEntry[];
  /** Says why there may be more. Whatever depends on the whole tree is then unresolved. */
  readonly incomplete?: string | undefined;
  /** Set if it is incomplete because the call passed its limit on entries or on time. */
  readonly overLimit?: true;
}

export interface TreeEntry {
  /** Its path from the root, with `/` between the names. */
  readonly relative: string;
  /** For a symbolic link, this is the path of the link itself. */
  readonly real: string;
  readonly directory: boolean;
  readonly link: boolean;
}

/** How many more entries the call may look at. */
export interface Budget {
  entries: number;
}

interface Walk {
  readonly query: TreeQuery;
  readonly context: CallContext;
  readonly basis: Basis;
  readonly entries: TreeEntry[];
  /** The directories to visit. It grows while it is iterated. */
  readonly scopes: Scope[];
  /** The directories that links lead to. Each is entered once, however many links lead to it. */
  readonly linked: Set<string>;
  hasFollowedLink: boolean;
}

const earlierWalks = createEarlierWalks<Tree>();

/** Returns undefined if the budget is spent. */
export async function walkTree(
  query: TreeQuery,
  context: CallContext,
  budget: Budget,
  signal: AbortSignal | undefined,
): Promise<Tree | undefined> {
  const { root, filter = NO_FILTER } = query;
  const gitTree = filter.git && (await gitTreeAt(root.real, filter.git, context, signal));
  const basis: Basis = { policy: context.policy, gitTree, listings: [] };
  const key = sharedKeyOf(query, context);
  const earlier = key === undefined ? undefined : await earlierWalks.find(key, basis, signal);
  if (earlier) {
    // A verdict does not depend on which calls came before.
    for (const [, children] of earlier.basis.listings) budget.entries -= children.length;
    return budget.entries < 0 ? undefined : earlier.result;
  }
  const scopes = [rootScope(root.real, filter, gitTree, context)];
  const walk: Walk = {
    query,
    context,
    basis,
    entries: [],
    scopes,
    linked: new Set(),
    hasFollowedLink: false,
  };
  const tree = await walkScopes(walk, budget, signal);
  if (key !== undefined && tree && !tree.incomplete && !walk.hasFollowedLink)
    earlierWalks.add(key, tree, basis);
  return tree;
}

/** Undefined if the result depends on more than listings, which show neither ignore rules nor a link's target. */
function sharedKeyOf({ root, filter, sharedAs }: TreeQuery, { paths }: CallContext): string | undefined {
  if (sharedAs === undefined || filter?.skipsHidden || filter?.ignoreFiles) return undefined;
  return JSON.stringify([
    sharedAs,
    root.absolute,
    root.real,
    filter,
    paths.cwd,
    paths.realCwd,
    paths.projects,
  ]);
}

async function walkScopes(
  walk: Walk,
  budget: Budget,
  signal: AbortSignal | undefined,
): Promise<Tree | undefined> {
  let incomplete: string | undefined;
  for (const scope of walk.scopes) {
    await yieldIfDue(signal);
    const children = await entriesIn(scope.real, signal);
    if (typeof children === "string") {
      incomplete ??= `the directory ${scope.real} cannot be listed (${children}), so its files are not known`;
      continue;
    }
    budget.entries -= children.length;
    if (budget.entries < 0) return undefined;
    walk.basis.listings.push([scope.real, children]);
    await visitAll(children, withIgnoreFiles(scope, children), walk, signal);
    if (walk.entries.length === walk.query.most) break;
  }
  return { entries: walk.entries, incomplete };
}

async function visitAll(
  children: readonly DirectoryEntry[],
  scope: Scope,
  walk: Walk,
  signal: AbortSignal | undefined,
): Promise<void> {
  const { query, context, entries } = walk;
  const written = context.paths.flavour.path.join(query.root.absolute, scope.prefix);
  const mayMatter = query.screen(pathName(context.paths, written, { real: scope.real, directory: true }));
  for (const child of children) {
    const mayKeep = child.isSymbolicLink() || mayMatter(child.name);
    if (!mayKeep && !child.isDirectory()) continue;
    visit(child, mayKeep, scope, walk);
    if (entries.length === query.most) return;
    const pause = yieldIfDue(signal);
    if (pause) await pause;
  }
}

function visit(child: DirectoryEntry, mayKeep: boolean, scope: Scope, walk: Walk): void {
  const { query, context, entries } = walk;
  const [{ name }, directory, link] = [child, child.isDirectory(), child.isSymbolicLink()];
  const real = context.paths.flavour.path.join(scope.real, name);
  const follows = link && (scope.filter.followsLinks || isGitDirectory(scope, name));
  if (follows) walk.hasFollowedLink = true;
  const linked = follows ? directoryBehind(real, context) : undefined;
  if (!isReached(scope, name, directory || linked !== undefined)) return;

  const entry = { relative: scope.prefix + name, real, directory, link };
  const isTaken = isSelected(scope, child);
  const isKept = mayKeep && isTaken && query.keeps(entry);
  if (isKept) entries.push(entry);
  if (linked !== undefined) enterLink(scopeIn(scope, child, linked), walk);
  else if (directory) enterDirectory(child, real, isTaken, scope, walk);
  // A link that is kept already stops the call, whatever is behind it.
  else if (link && isTaken && !isKept) enterTakenLink(name, real, scope, walk);
}

function directoryBehind(link: string, { paths }: CallContext): string | undefined {
  const target = paths.resolve(link);
  return target.kind === "resolved" && target.entry === "directory" ? target.path : undefined;
}

function enterDirectory(
  child: DirectoryEntry,
  real: string,
  isTaken: boolean,
  scope: Scope,
  walk: Walk,
): void {
  const { takesDirectories, enters } = walk.query;
  if (enters?.(real) === false) return;
  const inner =
    isTaken && takesDirectories ? wholeScopeIn(scope, child.name, real) : scopeIn(scope, child, real);
  if (inner) walk.scopes.push(inner);
}

function enterTakenLink(name: string, real: string, scope: Scope, walk: Walk): void {
  const target = walk.query.takesDirectories?.throughLinks ? directoryBehind(real, walk.context) : undefined;
  if (target !== undefined) enterLink(wholeScopeIn(scope, name, target), walk);
}

/** What is ignored or pruned depends on the way to a directory, so neither counts behind a link. */
function enterLink(scope: Scope | undefined, { scopes, linked }: Walk): void {
  if (!scope) return;
  if (scope.gitTree) scopes.push(scope);
  else if (!linked.has(scope.real)) {
    linked.add(scope.real);
    const filter = { ...scope.filter, ignoreFiles: undefined, prunes: undefined };
    scopes.push({ ...scope, filter, ignores: NO_IGNORES });
  }
}
