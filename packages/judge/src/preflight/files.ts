import { lstatSync, readdirSync, type Stats } from "node:fs";
import { basename, dirname, extname, join, relative, sep } from "node:path";
import type { FindRepository, Status } from "./git.ts";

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

const BUILD_FOLDER =
  /^(?:[._]?(?:build|dist|out|target|obj|bin|lib|gen|generated|coverage|venv|vendor|deps)(?:[-_.].*)?|.*(?:cache|cache__|[-_.]build|\.egg-info)|cmake-build-.*|node_modules|_site|htmlcov|Pods|DerivedData|\.(?:next|nuxt|turbo|svelte-kit|astro|vite|gradle|tox|nox|nyc_output|dart_tool))$/;
const BUILD_FILE = /^\.(?:o|obj|a|so|dylib|dll|exe|class|pyc|pyo|map|tsbuildinfo)$/;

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
    if (status && isBuildOutput(path, status, survey)) holds.add("build output that git ignores");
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
  return path.split(sep).some((name) => name.toLowerCase() === ".git");
}

/** The path, or the directory above it, that an ignore rule matches. */
function ignoredAs(path: string, { ignored }: Status): string | undefined {
  for (let at = path; dirname(at) !== at; at = dirname(at)) if (ignored.has(at)) return at;
  return undefined;
}

/** Being ignored is not enough: so are `.env` and a local database. */
function isBuildOutput(path: string, status: Status, { text, cwd }: Survey): boolean {
  const ignored = ignoredAs(path, status);
  if (ignored === undefined) return false;
  if (!lstatSync(ignored).isDirectory() && BUILD_FILE.test(extname(path)))
    return text.includes(extname(path));
  const folder = [ignored, dirname(ignored)].find(
    (at) => BUILD_FOLDER.test(basename(at)) && isIgnoredFolder(at, status),
  );
  return folder !== undefined && (text.includes(basename(folder)) || isWithin(folder, cwd));
}

/** A rule such as `dist/*` matches the entries of the folder, and not the folder. */
function isIgnoredFolder(path: string, { ignored }: Status): boolean {
  if (!lstatSync(path).isDirectory()) return false;
  const isIgnored = (name: string): boolean =>
    ignored.has(join(path, name)) || /^\.(?:gitignore|gitkeep|keep)$/.test(name);
  return ignored.has(path) || readdirSync(path).every(isIgnored);
}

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
