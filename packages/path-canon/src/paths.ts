import { type Disk, type Entry, isStream, lookUpForAnother, openDisk } from "./disk.ts";
import { contains, type Flavour, hostFlavour, posixRoute, type Route, windowsRoute } from "./flavour.ts";
import { homeDirectory } from "./spelling.ts";

export type Resolution =
  /** Whatever exists and is not a directory is a `file`. */
  | { kind: "resolved"; path: string; entry: "file" | "directory" | "missing" }
  /** `path` is only the spelling made absolute: fit to show, but no proof of where it leads. */
  | { kind: "unresolved"; path: string; why: string };

/** One view of the disk. It remembers its lookups, so make a new one for each decision. */
export interface Paths {
  cwd: string;
  realCwd: string;
  home: string;
  flavour: Flavour;
  /** `from` defaults to `cwd`. With `follow: false`, a link in the last component is kept, as `rm` does. */
  resolve(spelling: string, from?: string, options?: { follow?: boolean }): Resolution;
}

/** A real path, linked to its directory so that `..` costs no lookup. */
interface Place {
  path: string;
  entry: "file" | "directory" | "missing";
  parent: Place | undefined;
  /** Set if it is a link. */
  target: string | undefined;
  /** The names in it that have been looked up. */
  children: Map<string, Arrival> | undefined;
}
type Arrival = Place | { why: string };

interface View {
  flavour: Flavour;
  lookUp: Disk;
  route(spelling: string, from: string): Route;
  root(path: string): Place;
  /** Where relative spellings start, for a process whose working directory is `from`. */
  start(from: string): Arrival;
}

/** Linux gives up after 40 links, macOS after 32 and Windows after 63. */
const MOST_LINKS = 63;

export function createPaths(options: { cwd: string; home?: string; flavour?: Flavour; disk?: Disk }): Paths {
  const { cwd, home = homeDirectory(), flavour = hostFlavour, disk = openDisk(cwd) } = options;
  const view =
    flavour.name === "posix" ? posixView(flavour, disk, cwd) : windowsView(flavour, disk, cwd, home);

  const resolve: Paths["resolve"] = (spelling, from = cwd, { follow = true } = {}) => {
    const end = walk(view, view.start(from), spelling, follow);
    if (!("why" in end)) return { kind: "resolved", path: end.path, entry: end.entry };
    const path = flavour.path.resolve(cwd, flavour.native(from), flavour.native(spelling));
    return { kind: "unresolved", path, why: end.why };
  };
  return { cwd, realCwd: resolve(".").path, home, flavour, resolve };
}

function posixView(flavour: Flavour, disk: Disk, cwd: string): View {
  const view: View = {
    flavour,
    lookUp: (path) => lookUpForAnother(disk, path),
    root: remembering(directoryAt),
    route: posixRoute,
    start: remembering((from) => walk(view, from === cwd ? view.root("/") : view.start(cwd), from, true)),
  };
  return view;
}

function windowsView(flavour: Flavour, disk: Disk, cwd: string, home: string): View {
  return {
    flavour,
    lookUp: disk,
    root: remembering(directoryAt),
    route(spelling, from) {
      const route = windowsRoute(spelling, from);
      if ("why" in route || !route.root?.startsWith("\\\\")) return route;
      // Merely looking at a share signs in to its host, so only those already in use are looked at.
      const share = route.root;
      const isInUse = [cwd, home].some((path) => contains(share, `${path}\\`, flavour));
      return isInUse ? route : { why: `${share} is on another machine` };
    },
    start: (from) => directoryAt(flavour.path.resolve(cwd, flavour.native(from))),
  };
}

function remembering<T extends object>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    let value = known.get(key);
    if (!value) {
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}

function placeAt(path: string, entry: Place["entry"], parent?: Place, target?: string): Place {
  return { path, entry, parent, target, children: undefined };
}

function directoryAt(path: string): Place {
  return placeAt(path, "directory");
}

/** Takes one name at a time, as the kernel does, so that a link is followed before the `..` after it. */
function walk(view: View, from: Arrival, spelling: string, follow: boolean): Arrival {
  if (spelling.includes("\0")) return { why: "it holds a NUL character" };
  const ahead: string[] = [];
  let at = setOut(view, from, spelling, ahead);
  let links = 0;
  for (let name = ahead.pop(); name !== undefined && !("why" in at); name = ahead.pop()) {
    const next = step(view, at, name, follow || ahead.length > 0);
    if (typeof next !== "string") at = next;
    else if (++links > MOST_LINKS) at = { why: "its links form a loop, or too long a chain" };
    else at = setOut(view, at, next, ahead);
  }
  return at;
}

/** Stacks the names of `spelling` on `ahead`, and returns the place that they start from. */
function setOut(view: View, from: Arrival, spelling: string, ahead: string[]): Arrival {
  const route = view.route(spelling, "why" in from ? "" : from.path);
  if ("why" in route) return route;
  for (const name of route.names.reverse()) ahead.push(name);
  return route.root === undefined ? from : view.root(route.root);
}

/** Returns where `name` leads, or the target of the link that has to be followed first. */
function step(view: View, at: Place, name: string, follow: boolean): Arrival | string {
  if (isStream(at.path)) return { why: `${at.path} depends on the process that opens it` };
  if (name === "" || name === ".") return at;
  // Lookups resume after `missing/..`, because `mkdir -p` makes such a path real as it goes.
  if (name === "..") return at.parent ?? at;
  at.children ??= new Map();
  let child = at.children.get(name);
  if (!child) {
    child = childOf(view, at, name);
    at.children.set(name, child);
  }
  return follow && "target" in child ? (child.target ?? child) : child;
}

function childOf(view: View, parent: Place, name: string): Arrival {
  const prefix = parent.parent ? parent.path + view.flavour.path.sep : parent.path;
  const entry: Entry = parent.entry === "directory" ? view.lookUp(prefix + name) : { kind: "missing" };
  if (entry.kind === "unknown") return { why: entry.why };
  if (entry.kind === "missing") return placeAt(prefix + name, "missing", parent);
  const path = prefix + (entry.name ?? name);
  return entry.kind === "link"
    ? placeAt(path, "file", parent, entry.target)
    : placeAt(path, entry.kind, parent);
}
