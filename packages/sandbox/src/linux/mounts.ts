/** Turns a plan into bubblewrap's mounts. */
import { readlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { contains, createPaths, encodePath } from "@pi-permissions/path-canon";
import { parentsOf } from "../disk.ts";
import { type Level, levelAt, namedLevels, type Plan } from "../plan.ts";
import { createLookup, type Found } from "./lookup.ts";

export interface MountContext {
  /** Paths that must never be writable. */
  readonly trusted: readonly string[];
  readonly sockets: readonly string[];
  /** Keeps a placeholder at a path, and says whether it has no real content. */
  claim(path: string): boolean;
  /** The directory that a command sees in place of a placeholder. */
  readonly blank: string;
}

/** A plan while it is being compiled. */
interface Layout {
  readonly named: Map<string, Level>;
  readonly sources: Map<string, string>;
  readonly lookUp: (path: string) => Found;
  /** The option for each mount point, without that path, which comes last. */
  readonly mounts: Map<string, readonly string[]>;
  /** Files that must keep their place, because a directory there could hold a protected path. */
  readonly pinnedFiles: Set<string>;
}

const EMPTY_DIRECTORY = ["--tmpfs"];
/** bubblewrap mounts it without the right to open devices, so both reading and writing fail. */
const CLOSED_FILE = ["--ro-bind", "/dev/null"];

/** The sandbox has its own of these. Root could change the kernel's settings if the last two were writable. */
const isSystemPath = (path: string, level: Level): boolean =>
  (contains("/dev", path) && !contains("/dev/shm", path)) ||
  contains("/proc", path) ||
  (contains("/sys", path) && level === "write");

/** A mount cannot sit on a link, so what protects a link protects its target. A link never widens a plan. */
function moveToTarget({ named, sources, mounts, lookUp }: Layout, path: string, level: Level): void {
  if (level === "write")
    throw new Error(`The writable path ${JSON.stringify(path)} is not real: it has a link in it.`);
  named.delete(path);
  // In a hidden directory the link itself has to be made again, as /bin and /lib64 do when all else is hidden.
  if (level === "read" && lookUp(path).path === path && levelAt(named, path) === "none")
    mounts.set(path, ["--symlink", readlinkSync(encodePath(path))]);
  const target = createPaths({ cwd: "/", home: "/" }).resolve(path);
  if (
    target.kind !== "resolved" ||
    isSystemPath(target.path, level) ||
    levelAt(named, target.path) === "none"
  )
    return;
  named.set(target.path, level);
  const source = sources.get(path);
  if (source) sources.set(target.path, source);
}

function createLayout(plan: Plan, { trusted, sockets }: MountContext): Layout {
  const named = new Map([...namedLevels(plan)].filter(([path, level]) => !isSystemPath(path, level)));
  const sources = new Map(plan.substitutes?.map(({ path, source }) => [resolve(path), source]));
  const layout: Layout = {
    named,
    sources,
    lookUp: createLookup(),
    mounts: new Map(),
    pinnedFiles: new Set(),
  };
  for (const [path, level] of [...named])
    if (layout.lookUp(path).kind === "link") moveToTarget(layout, path, level);
  for (const path of [...trusted, "/sys"]) if (levelAt(named, path) === "write") named.set(path, "read");
  named.set("/proc", "read").set("/dev", "none");
  for (const path of sockets) if (layout.lookUp(path).kind === "file") named.set(path, "none");
  return layout;
}

function mountFor(path: string, level: Level, isDirectory: boolean): readonly string[] {
  if (level === "none") return isDirectory ? EMPTY_DIRECTORY : CLOSED_FILE;
  return [level === "write" ? "--bind" : "--ro-bind", path];
}

/** Keeps a command from making a protected path that is not there, or from opening the way to one. */
function protectAbsent(layout: Layout, path: string, level: Level, context: MountContext): void {
  const { mounts } = layout;
  const found = layout.lookUp(path);
  const obstacle = found.kind === "missing" ? dirname(found.path) : found.path;
  if (obstacle !== path && levelAt(layout.named, obstacle) !== "write") return;
  if (found.kind === "file") return void layout.pinnedFiles.add(obstacle);
  if (found.kind === "closed") return void mounts.set(obstacle, ["--ro-bind", obstacle]);
  try {
    mounts.set(path, context.claim(path) ? ["--ro-bind", context.blank] : mountFor(path, level, true));
  } catch (error) {
    if (!/^(EACCES|EPERM|EROFS)$/.test((error as NodeJS.ErrnoException).code ?? "")) throw error;
    // The command cannot write there either, unless it first changes the directory's mode.
    mounts.set(obstacle, mountFor(obstacle, obstacle === path ? level : "read", true));
  }
}

function addMount(layout: Layout, path: string, level: Level, context: MountContext): void {
  const { named, mounts } = layout;
  const inherited = levelAt(named, dirname(path));
  const source = level === "read" ? layout.sources.get(path) : undefined;
  if (level === inherited && !source) return;
  if (parentsOf(path).some((parent) => mounts.get(parent)?.[1] === context.blank)) return;
  const found = layout.lookUp(path);
  const exists = found.path === path && found.kind !== "missing";
  if (source && found.kind !== "closed") {
    if (!exists || found.kind !== "file")
      throw new Error(`The substituted path ${JSON.stringify(path)} is not a file.`);
    mounts.set(path, ["--ro-bind", source]);
  } else if (exists && !(found.kind === "placeholder" && inherited === "write")) {
    mounts.set(path, mountFor(path, level, found.kind !== "file"));
  } else if (level !== "write") protectAbsent(layout, path, level, context);
}

/**
 * Keeps the writable parents of every mount from being renamed, which would carry a protected file to a path that the
 * next plan does not name.
 *
 * The kernel refuses to rename what is a mount point anywhere in the namespace. So these mounts go on a second view of
 * the files, which the sandbox's /dev then covers. Binding each parent onto itself would break moving files out of it,
 * and a background process could swap one for a link, and so get the link's target mounted writable.
 */
function pins({ named, mounts, pinnedFiles }: Layout): string[] {
  const parents = new Set([...mounts.keys(), ...pinnedFiles].flatMap(parentsOf));
  const movable = [...parents].filter((path) => !mounts.has(path) && levelAt(named, path) === "write");
  if (movable.length + pinnedFiles.size === 0) return [];
  return [
    ...["--ro-bind", "/", "/dev"],
    ...[...pinnedFiles].flatMap((path) => [...CLOSED_FILE, `/dev${path}`]),
    // A mount hides what is beneath it, so children come first.
    ...movable
      .sort()
      .reverse()
      .flatMap((path) => ["--tmpfs", `/dev${path}`]),
  ];
}

/**
 * Parents come before their children. What only hides comes last, so that it stays on top even if a background process
 * swaps a read-only path for a link to it while bubblewrap is at work.
 */
function inMountOrder(mounts: Layout["mounts"]): [path: string, option: readonly string[]][] {
  const parents = new Set([...mounts.keys()].flatMap(parentsOf));
  const onlyHides = ([path, option]: [string, readonly string[]]): number =>
    Number((option === EMPTY_DIRECTORY || option === CLOSED_FILE) && !parents.has(path));
  return [...mounts]
    .filter(([path]) => path !== "/")
    .sort((a, b) => onlyHides(a) - onlyHides(b) || (a[0] < b[0] ? -1 : 1));
}

/** The options that build a call's view of the files. They leave /dev writable, for the caller to add to and close. */
export function mountOptions(plan: Plan, context: MountContext): string[] {
  const layout = createLayout(plan, context);
  const { named, mounts } = layout;
  const root = mountFor("/", levelAt(named, "/"), true);
  mounts.set("/", root);
  // A path sorts after its parents.
  for (const path of [...named.keys()].sort())
    if (path !== "/" && path !== "/dev") addMount(layout, path, levelAt(named, path), context);
  return [
    ...[...root, "/"],
    ...pins(layout),
    ...["--dev", "/dev", "--perms", "1777", "--tmpfs", "/dev/shm"],
    ...inMountOrder(mounts).flatMap(([path, option]) => [...option, path]),
    // Only now, because bubblewrap has to make the mount points inside them.
    ...[...mounts].flatMap(([path, option]) => (option === EMPTY_DIRECTORY ? ["--remount-ro", path] : [])),
  ];
}
