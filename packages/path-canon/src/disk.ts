import { lstatSync, readdirSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname } from "node:path";

/** What a directory holds under one name. `name` is the spelling on disk, where that may differ. */
export type Entry =
  | { kind: "file" | "directory"; name?: string }
  | { kind: "link"; target: string; name?: string }
  | { kind: "missing" }
  | { kind: "unknown"; why: string };

/** Looks up the last name of an absolute path, whose directory is real, without following it. */
export type Disk = (path: string) => Entry;

const MISSING: Entry = { kind: "missing" };
const DIRECTORY: Entry = { kind: "directory" };
const IF_PRESENT = { throwIfNoEntry: false } as const;
const LONGEST_NAME = 255;
const SHORTEST_PATH_LIMIT = 1024;
const REALPATH_KNOWS_CASE = process.platform === "darwin" || process.platform === "win32";

/** The real disk, for one decision of a process that works in `cwd`. */
export function openDisk(cwd: string): Disk {
  const prefix = `${cwd}/`;
  let isPlain: boolean | undefined;
  return (path) => {
    if (prefix[path.length] !== "/" || !prefix.startsWith(path)) return lookUp(path);
    // Nearly every path starts with the directories of `cwd`, and one call clears them all.
    isPlain ??= realPath(prefix) === cwd;
    return isPlain ? DIRECTORY : lookUp(path);
  };
}

function lookUp(path: string): Entry {
  try {
    const stats = lstatSync(path, IF_PRESENT);
    if (!stats) return MISSING;
    const name = nameOnDisk(path, stats);
    if (!stats.isSymbolicLink()) return { kind: stats.isDirectory() ? "directory" : "file", name };
    const target = readlinkSync(path);
    // Decoding lost the bytes, so the next lookup would ask for another name than the kernel does.
    if (target.includes("\uFFFD")) return { kind: "unknown", why: `the target of ${path} is not UTF-8` };
    return { kind: "link", target, name };
  } catch (error) {
    return failedLookup(path, (error as NodeJS.ErrnoException).code);
  }
}

function failedLookup(path: string, code: string | undefined): Entry {
  if (code !== "ENAMETOOLONG") return { kind: "unknown", why: `${dirname(path)} cannot be read (${code})` };
  // No file has too long a name. But one with too long a path can exist, and be reached through links.
  if (basename(path).length > LONGEST_NAME || Buffer.byteLength(path) < SHORTEST_PATH_LIMIT) return MISSING;
  return { kind: "unknown", why: "the real path is too long to look up" };
}

/** Where the disk ignores case, `.ENV` opens `.env`, and a rule must see it under that name. */
function nameOnDisk(path: string, stats: Stats): string | undefined {
  // Of a link, or of a file with several names, `realpath` may give another name altogether.
  const hasOneName = stats.isDirectory() || (stats.isFile() && stats.nlink === 1);
  if (REALPATH_KNOWS_CASE && hasOneName) return basename(realPath(path) ?? path);
  // Linux mounts such disks too (WSL, Docker Desktop). They show by finding the other case as well.
  const name = basename(path);
  const other = inOtherCase(name);
  if (other === undefined || !lstatSync(path.slice(0, -name.length) + other, IF_PRESENT)) return undefined;
  const names = readdirSync(dirname(path));
  return names.includes(name) ? name : names.find((held) => held.toLowerCase() === name.toLowerCase());
}

/** A few letters change length with their case, and could make the name too long to look up. */
function inOtherCase(name: string): string | undefined {
  for (const letter of name) {
    const other = letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase();
    const isTwin = other !== letter && other.length === letter.length;
    if (isTwin && Buffer.byteLength(other) === Buffer.byteLength(letter)) return name.replace(letter, other);
  }
  return undefined;
}

function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    // It may be missing. And some Windows volumes, such as RAM disks, can be read but cannot name their files.
    return undefined;
  }
}

const STREAMS = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];
const DESCRIPTOR = /^\/(?:dev|proc\/self)\/fd\/([^/]+)$/;

export function isStream(path: string): boolean {
  return STREAMS.includes(path);
}

/**
 * The disk as another process will see it. `/proc/self` and `/dev/fd` answer whoever asks,
 * so what they tell us says nothing of the program that will open them.
 */
export function lookUpForAnother(disk: Disk, path: string): Entry {
  if (!path.startsWith("/dev/") && !path.startsWith("/proc/")) return disk(path);
  if (isStream(path)) return { kind: "file" };
  if (path === "/proc/self") return { kind: "directory" };
  if (path === "/proc/self/root") return { kind: "link", target: "/" };
  const unknown: Entry = { kind: "unknown", why: `${path} depends on the process that opens it` };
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
