import { absoluteDirectory } from "./directory.ts";
import { type Disk, type DiskEntry, isStream, lookUpAsOtherProcess, openDisk } from "./disk.ts";
import { contains, type Flavour, hostFlavour, type SplitPath, splitPosix, splitWindows } from "./flavour.ts";
import { homeDirectory } from "./home.ts";
import { respell } from "./names.ts";

/** Anything that exists and is not a directory counts as a `file`. */
type Kind = "file" | "directory" | "missing";

export type Resolution =
  | { kind: "resolved"; path: string; entry: Kind }
  /** `path` is only the spelling made absolute. It can be shown, but may not be the file that is opened. */
  | { kind: "unresolved"; path: string; why: string };

/** One view of the disk. It remembers its lookups, so make a new one for each decision. */
export interface Paths {
  cwd: string;
  realCwd: string;
  /** The real directories that count as the project, the main one first. Without them, `cwd` is the project. */
  projects?: readonly string[] | undefined;
  home: string;
  flavour: Flavour;
  /** `from` defaults to `cwd`. With `follow: false`, a link in the last component is kept, as `rm` does. */
  resolve(spelling: string, from?: string, options?: { follow?: boolean }): Resolution;
}

/** A real path. It points to its parent so that `..` costs no lookup. */
interface PathNode {
  path: string;
  entry: Kind;
  parent: PathNode | undefined;
  /** The target, if this is a link. */
  target: string | undefined;
  /** The names in it that have been looked up. */
  children: Map<string, NodeOrError> | undefined;
}
type NodeOrError = PathNode | { why: string };

interface Resolver {
  flavour: Flavour;
  lookUp: Disk;
  split(spelling: string, from: string): SplitPath;
  root(path: string): PathNode;
  /** Where relative spellings start, for a process whose working directory is `from`. */
  start(from: string): NodeOrError;
}

/** Linux gives up after 40 links, macOS after 32 and Windows after 63. */
const MAX_LINKS = 63;

export function createPaths(options: { cwd: string; home?: string; flavour?: Flavour; disk?: Disk }): Paths {
  const flavour = options?.flavour ?? hostFlavour;
  if (flavour.name !== "posix" && flavour.name !== "windows")
    throw new TypeError('"flavour" must be one of the exported objects `posix` and `windows`.');
  const cwd = absoluteDirectory(options?.cwd, "cwd", flavour);
  const home =
    options.home === undefined ? homeDirectory() : absoluteDirectory(options.home, "home", flavour);
  const { disk = openDisk(cwd) } = options;
  const resolver =
    flavour.name === "posix" ? posixResolver(flavour, disk, cwd) : windowsResolver(flavour, disk, cwd, home);

  const resolve: Paths["resolve"] = (spelling, from = cwd, { follow = true } = {}) => {
    if (typeof spelling !== "string" || typeof from !== "string")
      throw new TypeError("A path, and the directory that it starts from, must be strings.");
    const end = walk(resolver, resolver.start(from), respell(spelling), follow);
    if (!("why" in end)) return { kind: "resolved", path: end.path, entry: end.entry };
    const path = flavour.path.resolve(cwd, flavour.native(from), flavour.native(spelling));
    return { kind: "unresolved", path, why: end.why };
  };
  return { cwd, realCwd: resolve(".").path, home, flavour, resolve };
}

function posixResolver(flavour: Flavour, disk: Disk, cwd: string): Resolver {
  const resolver: Resolver = {
    flavour,
    lookUp: (path) => lookUpAsOtherProcess(disk, path),
    root: memoize(nodeAt),
    split: splitPosix,
    start: memoize((from) =>
      walk(resolver, from === cwd ? resolver.root("/") : resolver.start(cwd), from, true),
    ),
  };
  return resolver;
}

function windowsResolver(flavour: Flavour, disk: Disk, cwd: string, home: string): Resolver {
  return {
    flavour,
    lookUp: disk,
    root: memoize(nodeAt),
    split(spelling, from) {
      const split = splitWindows(spelling, from);
      if ("why" in split || !split.root?.startsWith("\\\\")) return split;
      // Looking at a network share signs in to its host, so only shares that are already in use are looked at.
      const share = split.root;
      const isInUse = [cwd, home].some((path) => contains(share, `${path}\\`, flavour));
      return isInUse ? split : { why: `${share} is on another machine` };
    },
    start: (from) => nodeAt(flavour.path.resolve(cwd, flavour.native(from))),
  };
}

function memoize<T extends object>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}

function nodeAt(path: string, entry: Kind = "directory", parent?: PathNode, target?: string): PathNode {
  return { path, entry, parent, target, children: undefined };
}

/** Takes one name at a time, as the kernel does, so that a link is followed before the `..` after it. */
function walk(resolver: Resolver, from: NodeOrError, spelling: string, follow: boolean): NodeOrError {
  if (spelling.includes("\0")) return { why: "it holds a NUL character" };
  const pending: string[] = [];
  let at = pushNames(resolver, from, spelling, pending);
  let links = 0;
  for (let name = pending.pop(); name !== undefined && !("why" in at); name = pending.pop()) {
    const next = step(resolver, at, name, follow || pending.length > 0);
    if (typeof next !== "string") at = next;
    else if (++links > MAX_LINKS) at = { why: "its links form a loop, or too long a chain" };
    else at = pushNames(resolver, at, next, pending);
  }
  return at;
}

/** Pushes the names of `spelling` on `pending`, and returns the node that they start from. */
function pushNames(resolver: Resolver, from: NodeOrError, spelling: string, pending: string[]): NodeOrError {
  const split = resolver.split(spelling, "why" in from ? "" : from.path);
  if ("why" in split) return split;
  for (const name of split.names.reverse()) pending.push(name);
  return split.root === undefined ? from : resolver.root(split.root);
}

/** Returns where `name` leads, or the target of the link that has to be followed first. */
function step(resolver: Resolver, at: PathNode, name: string, follow: boolean): NodeOrError | string {
  if (isStream(at.path)) return { why: `${at.path} depends on the process that opens it` };
  if (name === "" || name === ".") return at;
  // Lookups continue after `missing/..`, because `mkdir -p` creates the missing directory on its way.
  if (name === "..") return at.parent ?? at;
  at.children ??= new Map();
  const known = at.children.get(name);
  const child = known ?? childOf(resolver, at, name);
  if (!known) at.children.set(name, child);
  return follow && "target" in child ? (child.target ?? child) : child;
}

function childOf(resolver: Resolver, parent: PathNode, name: string): NodeOrError {
  const prefix = parent.parent ? parent.path + resolver.flavour.path.sep : parent.path;
  const entry: DiskEntry =
    parent.entry === "directory" ? resolver.lookUp(prefix + name) : { kind: "missing" };
  if (entry.kind === "unknown") return { why: entry.why };
  if (entry.kind === "missing") return nodeAt(prefix + name, "missing", parent);
  const path = prefix + (entry.name ?? name);
  if (entry.kind === "link") return nodeAt(path, "file", parent, entry.target);
  return nodeAt(path, entry.kind, parent);
}
