import { lstatSync, readdirSync, type Stats } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { isBuildOutput } from "./build.ts";
import { type FindRepository, ignoredAs, type Status } from "./git.ts";

/** What one preflight knows and has found so far. */
export interface Survey {
  readonly cwd: string;
  /** The text of the call. Ignored files only count as build output if it names them. */
  readonly text: string;
  readonly repositoryOf: FindRepository;
  /** Why each thing that was looked at can be recovered. */
  readonly checked: string[];
  /** The directory entries that may still be visited. */
  steps: number;
}

/** Why something would be lost for good, or undefined if it would not. */
export type Loss = string | undefined;

export function shown(path: string, { cwd }: Survey): string {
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

/** The entries of a directory, paid for from the survey's budget. */
export function childrenOf(directory: string, survey: Survey): string[] {
  const names = readdirSync(directory).sort();
  survey.steps -= names.length;
  if (survey.steps < 0) throw new Error(`there are too many files under ${shown(directory, survey)}`);
  return names.map((name) => join(directory, name));
}

/**
 * What would be lost if the content at this path, and beneath it, were destroyed. A file is safe only if git
 * vouches for it, so a name that git spells differently errs towards the human.
 */
export async function lossAt(path: string, survey: Survey): Promise<Loss> {
  const entry = entryAt(path);
  if (!entry || entry.isCharacterDevice() || entry.isFIFO() || entry.isSocket()) return undefined;
  if (entry.isBlockDevice()) return `${path} is a disk`;
  const repository = await survey.repositoryOf(dirname(path));
  return lossInTree(path, await repository?.status(), survey);
}

function lossInTree(root: string, status: Status | undefined, survey: Survey): Loss {
  const pending = [root];
  const holds = new Set<string>();
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    const stats = lstatSync(path);
    if (isHistory(path, stats)) return `${shown(path, survey)} holds a repository's history`;
    if (status && isBuildOutput(path, status, (name) => isNamed(name, survey)))
      holds.add("ignored files that look like build output");
    else if (stats.isDirectory()) for (const child of childrenOf(path, survey).reverse()) pending.push(child);
    else if (status?.committed.has(path)) holds.add("content that is committed in git");
    else if (stats.size > 0) return `${shown(path, survey)} ${standingOf(path, status)}`;
  }
  survey.checked.push(
    `${shown(root, survey)} holds nothing but ${[...holds].join(" and ") || "empty files"}`,
  );
  return undefined;
}

function isHistory(path: string, stats: Stats): boolean {
  if (stats.isDirectory() && entryAt(join(path, ".git"))) return true;
  return isInGitDirectory(path);
}

export const isInGitDirectory = (path: string): boolean => path.toLowerCase().split(sep).includes(".git");

const isNamed = (name: string, { text, cwd }: Survey): boolean =>
  text.includes(name) || cwd.split(sep).includes(name);

function standingOf(path: string, status: Status | undefined): string {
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
