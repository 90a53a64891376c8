import { lstatSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname } from "node:path";
import { encodePath, listDirectory } from "./names.ts";

/** What a directory holds under one name. `name` is the spelling on disk, where that may differ. */
export type DiskEntry =
  | { kind: "file" | "directory"; name?: string }
  | { kind: "link"; target: string; name?: string }
  | { kind: "missing" }
  | { kind: "unknown"; why: string };

/** @deprecated Use `DiskEntry`. */
export type Entry = DiskEntry;

/** Looks up an absolute path whose directory is already resolved. A link is reported and not followed. */
export type Disk = (path: string) => DiskEntry;

const MISSING: DiskEntry = { kind: "missing" };
const DIRECTORY: DiskEntry = { kind: "directory" };
const IF_PRESENT = { throwIfNoEntry: false } as const;
const LONGEST_NAME = 255;
const SHORTEST_PATH_LIMIT = 1024;
const REALPATH_KNOWS_CASE = process.platform === "darwin" || process.platform === "win32";

/** The real disk, for one decision of a process that works in `cwd`. */
export function openDisk(cwd: string): Disk {
  const prefix = `${cwd}/`;
  let isCwdReal: boolean | undefined;
  return (path) => {
    if (prefix[path.length] !== "/" || !prefix.startsWith(path)) return lookUp(path);
    // Nearly every path starts with `cwd`, and one `realpath` call shows that none of its directories is a
    // link.
    isCwdReal ??= realPath(prefix) === cwd;
    return isCwdReal ? DIRECTORY : lookUp(path);
  };
}

function lookUp(path: string): DiskEntry {
  try {
    const stats = lstatSync(encodePath(path), IF_PRESENT);
    if (!stats) return isMisdecoded(path) ? { kind: "unknown", why: `${path} is not UTF-8` } : MISSING;
    const name = nameOnDisk(path, stats);
    if (!stats.isSymbolicLink()) return { kind: stats.isDirectory() ? "directory" : "file", name };
    const target = readlinkSync(encodePath(path));
    // Decoding lost some bytes, so the next lookup would use a different name than the kernel does.
    if (target.includes("\uFFFD")) return { kind: "unknown", why: `the target of ${path} is not UTF-8` };
    return { kind: "link", target, name };
  } catch (error) {
    return failedLookup(path, (error as NodeJS.ErrnoException).code);
  }
}

/** Whether the name is what Node makes of one that is not UTF-8, as in `process.cwd()` or a variable. */
function isMisdecoded(path: string): boolean {
  const wanted = basename(path);
  if (!wanted.includes("\uFFFD")) return false;
  return listDirectory(dirname(path)).some(({ name }) => encodePath(name).toString() === wanted);
}

function failedLookup(path: string, code: string | undefined): DiskEntry {
  if (code !== "ENAMETOOLONG") return { kind: "unknown", why: `${dirname(path)} cannot be read (${code})` };
  // A file cannot have too long a name. But one with too long a path can exist, and be reached through links.
  if (basename(path).length > LONGEST_NAME || Buffer.byteLength(path) < SHORTEST_PATH_LIMIT) return MISSING;
  return { kind: "unknown", why: "the real path is too long to look up" };
}

/** Where the disk ignores case, `.ENV` opens `.env`, and a rule must see it under that name. */
function nameOnDisk(path: string, stats: Stats): string | undefined {
  // For a link, or a file with several hard links, `realpath` may give a completely different name.
  const hasOneName = stats.isDirectory() || (stats.isFile() && stats.nlink === 1);
  if (REALPATH_KNOWS_CASE && hasOneName) return basename(realPath(path) ?? path);
  // Linux can mount such disks too (WSL, Docker Desktop). On them, the name also exists in the other case.
  const name = basename(path);
  const other = inOtherCase(name);
  if (other === undefined || !lstatSync(encodePath(path.slice(0, -name.length) + other), IF_PRESENT))
    return undefined;
  const names = listDirectory(dirname(path)).map((entry) => entry.name);
  return names.includes(name) ? name : names.find((held) => held.toLowerCase() === name.toLowerCase());
}

/** A few letters change length with their case, and could make the name too long to look up. */
function inOtherCase(name: string): string | undefined {
  for (const letter of name) {
    const other = letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase();
    const isCasePair = other !== letter && other.length === letter.length;
    if (isCasePair && Buffer.byteLength(other) === Buffer.byteLength(letter))
      return name.replace(letter, other);
  }
  return undefined;
}

function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    // The file may be missing. Also, `realpath` fails on some readable Windows volumes, such as RAM disks.
    return undefined;
  }
}

const STREAMS = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];
const DESCRIPTOR = /^\/(?:dev|proc\/self)\/fd\/([^/]+)$/;

export function isStream(path: string): boolean {
  return STREAMS.includes(path);
}

/**
 * Looks a path up as another process would see it. What `/proc/self` and `/dev/fd` hold depends on the
 * process that asks, so our own view of them says nothing about the program that will open them.
 */
export function lookUpAsOtherProcess(disk: Disk, path: string): DiskEntry {
  if (!path.startsWith("/dev/") && !path.startsWith("/proc/")) return disk(path);
  if (isStream(path)) return { kind: "file" };
  if (path === "/proc/self") return { kind: "directory" };
  if (path === "/proc/self/root") return { kind: "link", target: "/" };
  const unknown: DiskEntry = { kind: "unknown", why: `${path} depends on the process that opens it` };
  if (path === "/proc/thread-self") return unknown;
  const descriptor = DESCRIPTOR.exec(path)?.[1];
  if (descriptor !== undefined) {
    const stream = STREAMS.find((_, number) => String(number) === descriptor);
    return stream ? { kind: "link", target: stream } : unknown;
  }
  const entry = disk(path);
  const isOwn = path.startsWith("/proc/self/") && (entry.kind === "link" || entry.kind === "missing");
  return isOwn ? unknown : entry;
}
