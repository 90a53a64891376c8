/** Finds a git repository as git does, from the disk alone. */
import { dirname, isAbsolute, join } from "node:path";
import { canonical, exists, lstatOf, textOf } from "../disk.ts";

/** Every path is real. */
export interface Repository {
  /** The top of the work tree. For a bare repository, it is the repository itself. */
  readonly top: string;
  readonly isBare: boolean;
  readonly gitDirectory: string;
  /** The directory with the config and the hooks, which all work trees of a repository share. */
  readonly commonDirectory: string;
}

/** The repository that git uses when it runs in a real directory. */
export function findRepository(directory: string): Repository | undefined {
  for (let top = directory; ; top = dirname(top)) {
    const entry = join(top, ".git");
    const found = repositoryAt(top, pathIn(entry, "gitdir: ") ?? entry) ?? repositoryAt(top, top);
    if (found || dirname(top) === top) return found;
  }
}

function repositoryAt(top: string, spelt: string): Repository | undefined {
  if (!exists(join(spelt, "HEAD"))) return undefined;
  const gitDirectory = canonical(spelt);
  const commonDirectory = pathIn(join(gitDirectory, "commondir"), "") ?? gitDirectory;
  if (!exists(join(commonDirectory, "objects")) || !exists(join(commonDirectory, "refs"))) return undefined;
  return { top, isBare: spelt === top, gitDirectory, commonDirectory };
}

/** Whether git is sure to accept the repository. If it does not, it goes on to look in the directories above. */
export function isWellFormed({ gitDirectory, commonDirectory }: Repository): boolean {
  const head = join(gitDirectory, "HEAD");
  if (!exists(`${commonDirectory}/objects/.`) || !exists(`${commonDirectory}/refs/.`)) return false;
  if (!lstatOf(head)?.isFile()) return false;
  return /^(?:ref:[ \t]*refs\/|[\da-f]{40})/.test(textOf(head) ?? "");
}

/** The real path that a file holds after `lead`. It may be relative to the file. */
function pathIn(file: string, lead: string): string | undefined {
  const text = textOf(file);
  if (!text?.startsWith(lead)) return undefined;
  const [path = ""] = text
    .slice(lead.length)
    .replace(/(?<![\r\n])[\r\n]+$/, "")
    .split("\0", 1);
  // `join` would drop a `..` that follows a symbolic link.
  return canonical(isAbsolute(path) ? path : `${dirname(file)}/${path}`);
}

/** The line of an ignore file for this path from the top of the work tree. A line cannot hold a newline, so `?` stands for one. */
export function ignorePatternFor(name: string): string {
  return `/${name.replace(/[\\*?[\] ]/g, "\\$&").replace(/[\r\n]/g, "?")}`;
}
