/** The places whose files are treated apart: the temp directory, the project's worktrees and `.git`. */
import { readdirSync, readFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { findRepository, type Repository } from "../git.ts";
import { entryAt, realPathOf, type Scan } from "./scan.ts";

/** The parts of a path that can be a loss. In the temp directory those are only the project's own. */
export function withoutTemporary(path: string, scan: Scan): string[] {
  if (!isTemporary(path, scan)) return [path];
  return ownDirectories(scan).filter((own) => contains(path, own));
}

export function isTemporary(path: string, scan: Scan): boolean {
  const isIn = (directory: string): boolean => contains(directory, path);
  return temporaryDirectories(scan).some(isIn) && !ownDirectories(scan).some(isIn);
}

function homeOf(scan: Scan): string {
  const home = scan.env?.HOME || homedir();
  return scan.once("home", () => realPathOf(home) ?? home);
}

function temporaryDirectories(scan: Scan): string[] {
  return scan.once("temp", () => {
    const named = realPathOf((scan.env ? scan.env.TMPDIR : tmpdir()) || "/tmp");
    // A variable that names the home directory, or one above it, does not make the user's files temporary.
    const isUsable = named !== undefined && !contains(named, homeOf(scan));
    return [realPathOf("/tmp") ?? "/tmp", ...(isUsable ? [named] : [])];
  });
}

/** The project, and every work tree of its repository. */
export function ownDirectories(scan: Scan): string[] {
  return scan.once("own", () => {
    const repository = findRepository(scan.project);
    if (!repository) return [scan.project];
    const common = commonDirectoryOf(repository);
    const records = join(common, "worktrees");
    const linked = (entryAt(records)?.isDirectory() ? readdirSync(records) : []).flatMap(
      (name) => pathIn(join(records, name, "gitdir")) ?? [],
    );
    const others = [...(common.endsWith(`${sep}.git`) ? [common] : []), ...linked].map(dirname);
    return [...new Set([repository.top, ...others])];
  });
}

/** The directory with the config and the objects, which all work trees of a repository share. */
export function commonDirectoryOf({ gitDirectory }: Repository): string {
  return pathIn(join(gitDirectory, "commondir")) ?? gitDirectory;
}

function pathIn(file: string): string | undefined {
  const path = textOf(file)?.trimEnd();
  return path === undefined || isAbsolute(path) ? path : resolve(dirname(file), path);
}

const LARGEST_FILE = 2 ** 20;

/** The text of a regular file of modest size. Reading anything else, such as a FIFO, could hang. */
export function textOf(file: string): string | undefined {
  const entry = entryAt(file);
  return entry?.isFile() && entry.size <= LARGEST_FILE ? readFileSync(file, "utf8") : undefined;
}

/** Locks, the last messages and the sample hooks are in `.git` too, but nothing depends on them. */
const LEFTOVER = /(?:\.lock|\.sample|\.swp|MSG|FETCH_HEAD|gc\.log)$/;

export function isInGitDirectory(path: string): boolean {
  return path.toLowerCase().split(sep).includes(".git");
}

export function isHistory(path: string): boolean {
  return isInGitDirectory(path) && !LEFTOVER.test(path);
}
