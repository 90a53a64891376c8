/** Looks at the project's files by their relative paths, and never through a symbolic link. */
import { createHash } from "node:crypto";
import { closeSync, constants, lstatSync, openSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join, posix } from "node:path";
import { decodePath, encodePath } from "@pi-permissions/path-canon";
import { ABSENT, type FileState } from "./format.ts";
import type { Settings } from "./options.ts";

/** One view of the project. It remembers which directories are real, so make a new one after any change. */
export interface DiskView {
  /** Undefined if nothing is there, or if a directory on the way is missing or is a link. */
  stats(path: string): Stats | undefined;
  read(path: string): Buffer;
  /** `hashOf` is called for a file that may be stored. It returns the hash, or why the file is not covered after all. */
  stateOf(path: string, hashOf?: HashOf): FileState;
}

export type HashOf = (path: string, stats: Stats) => string | { readonly why: string };

export const NOT_A_FILE = "it is not a regular file";

/** The project itself is the path "". */
export function parentOf(path: string): string {
  return path.includes("/") ? posix.dirname(path) : "";
}

/** The directories above a path, nearest first and without the project itself. */
export function ancestorsOf(path: string): string[] {
  const ancestors: string[] = [];
  for (let above = parentOf(path); above !== ""; above = parentOf(above)) ancestors.push(above);
  return ancestors;
}

export function isWithin(directory: string, path: string): boolean {
  return directory === "" || path === directory || path.startsWith(`${directory}/`);
}

export function sha256(content: Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

/** A text that changes when the file does, so that a change can be noticed without reading the file. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

export function modeOf(stats: Stats): number {
  return stats.mode & 0o7777;
}

export function viewDisk({ project, isExcluded, limits }: Settings): DiskView {
  const onDisk = (path: string): string | Buffer => encodePath(join(project, path));
  const directories = new Map([["", true]]);
  const isDirectory = (path: string): boolean => {
    const known = directories.get(path) ?? stats(path)?.isDirectory() === true;
    directories.set(path, known);
    return known;
  };
  const stats: DiskView["stats"] = (path) =>
    isDirectory(parentOf(path)) ? lstatSync(onDisk(path), { throwIfNoEntry: false }) : undefined;
  const read: DiskView["read"] = (path) => {
    // A link or a FIFO may have taken the file's place since it was looked at.
    const file = openSync(onDisk(path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      return readFileSync(file);
    } finally {
      closeSync(file);
    }
  };
  const fileState = (path: string, found: Stats, hashOf: HashOf): FileState => {
    const uncovered = (why: string): FileState => ({ kind: "uncovered", why, stamp: stampOf(found) });
    if (!found.isFile()) return uncovered(NOT_A_FILE);
    if (isExcluded(join(project, path))) return uncovered("the policy keeps it out of checkpoints");
    if (found.size > limits.fileBytes) return uncovered("it is over the size limit for one file");
    const hash = hashOf(path, found);
    return typeof hash === "string" ? { kind: "file", mode: modeOf(found), hash } : uncovered(hash.why);
  };

  return {
    stats: (path) => unlessForbidden(() => stats(path)),
    read,
    stateOf(path, hashOf = () => sha256(read(path))) {
      const state = unlessForbidden((): FileState => {
        const found = stats(path);
        if (!found) return ABSENT;
        if (found.isDirectory()) return { kind: "directory", mode: modeOf(found) };
        if (!found.isSymbolicLink()) return fileState(path, found, hashOf);
        return { kind: "link", target: decodePath(readlinkSync(onDisk(path), "buffer")) };
      }, onDisk(path));
      return state ?? { kind: "uncovered", why: "it cannot be read", stamp: "" };
    },
  };
}

/** Returns undefined if the user may not look at the file, or if it vanished. Errors about other files are thrown. */
function unlessForbidden<T>(look: () => T, file?: string | Buffer): T | undefined {
  try {
    return look();
  } catch (error) {
    const { code = "", syscall, path } = error as NodeJS.ErrnoException;
    const isOwn = syscall === "lstat" || path === file?.toString();
    if (isOwn && ["EACCES", "EPERM", "ENOENT", "ELOOP"].includes(code)) return undefined;
    throw error;
  }
}
