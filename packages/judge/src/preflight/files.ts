import { lstatSync, readdirSync, type Stats } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { isBuildOutput } from "./build.ts";
import { type FindRepository, ignoredAs, type Status } from "./git.ts";

/** The state of one preflight. */
export interface Scan {
  readonly cwd: string;
  /** The text of the call. Ignored files only count as build output if it names them. */
  readonly text: string;
  readonly repositoryOf: FindRepository;
  /** For each thing checked so far, a sentence that says why it can be recovered. */
  readonly checked: string[];
  /** How many more directory entries may be visited before the preflight gives up. */
  steps: number;
}

/** Why something would be lost for good, or undefined if it would not. */
export type Loss = string | undefined;

export function displayPath(path: string, { cwd }: Scan): string {
  return isWithin(cwd, path) ? relative(cwd, path) || "." : path;
}

export const isWithin = (directory: string, path: string): boolean =>
  path === directory || path.startsWith(directory.endsWith(sep) ? directory : directory + sep);

export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Lists a directory, and counts its entries against the limit in `steps`. */
export function childrenOf(directory: string, scan: Scan): string[] {
  const names = readdirSync(directory).sort();
  scan.steps -= names.length;
  if (scan.steps < 0) throw new Error(`there are too many files under ${displayPath(directory, scan)}`);
  return names.map((name) => join(directory, name));
}

/**
 * What would be lost if everything at or under this path were destroyed. A file is recoverable only if git
 * lists it under exactly this name, so a difference in spelling sends the call to the human.
 */
export async function lossAt(path: string, scan: Scan): Promise<Loss> {
  const entry = entryAt(path);
  if (!entry || entry.isCharacterDevice() || entry.isFIFO() || entry.isSocket()) return undefined;
  if (entry.isBlockDevice()) return `${path} is a disk`;
  const repository = await scan.repositoryOf(dirname(path));
  return lossInTree(path, await repository?.status(), scan);
}

function lossInTree(root: string, status: Status | undefined, scan: Scan): Loss {
  const pending = [root];
  const holds = new Set<string>();
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    const stats = lstatSync(path);
    if (isHistory(path, stats)) return `${displayPath(path, scan)} holds a repository's history`;
    if (status && isBuildOutput(path, status, (name) => isNamed(name, scan)))
      holds.add("ignored files that look like build output");
    else if (stats.isDirectory()) for (const child of childrenOf(path, scan).reverse()) pending.push(child);
    else if (status?.committed.has(path)) holds.add("content that is committed in git");
    else if (stats.size > 0) return `${displayPath(path, scan)} ${whyUnrecoverable(path, status)}`;
  }
  const contents = [...holds].join(" and ") || "empty files";
  scan.checked.push(`${displayPath(root, scan)} holds nothing but ${contents}`);
  return undefined;
}

function isHistory(path: string, stats: Stats): boolean {
  return isInGitDirectory(path) || (stats.isDirectory() && entryAt(join(path, ".git")) !== undefined);
}

export const isInGitDirectory = (path: string): boolean => path.toLowerCase().split(sep).includes(".git");

const isNamed = (name: string, { text, cwd }: Scan): boolean =>
  text.includes(name) || cwd.split(sep).includes(name);

function whyUnrecoverable(path: string, status: Status | undefined): string {
  if (!status) return "is in no git repository";
  if (status.changed.has(path)) return "has uncommitted changes";
  return ignoredAs(path, status) ? "is ignored by git, so no commit has it" : "is untracked";
}

export async function firstLoss<Item>(
  items: Iterable<Item>,
  check: (item: Item) => Promise<Loss>,
): Promise<Loss> {
  for (const item of items) {
    const loss = await check(item);
    if (loss) return loss;
  }
  return undefined;
}
