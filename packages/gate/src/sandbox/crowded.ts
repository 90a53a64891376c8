/**
 * Each protected file costs a mount, and the time for the mounts grows with the square of their number. So in a large
 * plan, a directory that is full of protected files, such as test certificates, is protected as a whole. That never
 * lets a command read or change more than before.
 */
import { dirname, join } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import type { Plan } from "@pi-permissions/sandbox";
import { childrenOf, withAncestors } from "../disk.ts";
import type { Levels } from "./levels.ts";
import { contentOf, type Substitute } from "./substitutes.ts";

/** This many mounts take about a tenth of a second. A smaller plan follows the rules exactly. */
const LARGE_PLAN = 200;

/** A directory is crowded if it holds this many protected files, and not many more of other files. */
const MIN_FILES = 32;
const MAX_FILES_FOR_EACH = 8;

/** No directory that holds one of the paths `kept` is closed. Returns the substitutes that are still needed. */
export function closeCrowdedDirectories(
  levels: Levels,
  substitutes: readonly Substitute[],
  kept: readonly string[],
): readonly Substitute[] {
  const { writable, readOnly, hidden } = levels.lists();
  if (readOnly.length + hidden.length <= LARGE_PLAN) return substitutes;
  const holders = new Set([...writable, ...kept].flatMap(withAncestors));
  const mayClose = (directory: string): boolean => !holders.has(directory) && levels.at(directory) !== "none";

  // A file that is as git has it shows nothing that its substitute would not, so it only has to be read-only.
  const unchanged = new Set(substitutes.filter(isUnchanged).map(({ path }) => path));
  const uncovered = new Set<string>();
  for (const [directory, paths] of crowdedDirectories([...readOnly, ...unchanged], mayClose)) {
    for (const path of [directory, ...paths]) levels.set(path, "read");
    for (const path of paths) if (levels.at(path) === "read") uncovered.add(path);
  }

  const substituted = new Set(substitutes.map(({ path }) => path));
  const closed = hidden.filter((path) => !substituted.has(path));
  for (const [directory, paths] of Map.groupBy(closed, (path) => dirname(path)))
    if (paths.length >= MIN_FILES && mayClose(directory)) hideDirectory(levels, directory, paths.length);
  return substitutes.filter(({ path }) => !uncovered.has(path));
}

function isUnchanged({ path, source }: Substitute): boolean {
  const copy = contentOf(source);
  return copy !== undefined && contentOf(path)?.equals(copy) === true;
}

/** The deepest directories that are crowded with these paths, each with the paths that it holds. */
function crowdedDirectories(
  paths: readonly string[],
  mayClose: (directory: string) => boolean,
): [directory: string, paths: string[]][] {
  const held = paths.flatMap((path) => withAncestors(dirname(path)).map((holder) => ({ holder, path })));
  const deepestFirst = [...Map.groupBy(held, ({ holder }) => holder)].sort(([a], [b]) => b.length - a.length);
  const left = new Set(paths);
  return deepestFirst.flatMap(([directory, all]) => {
    const own = all.map(({ path }) => path).filter((path) => left.has(path));
    if (own.length < MIN_FILES || !mayClose(directory)) return [];
    if (hasMoreFiles(directory, all.length * MAX_FILES_FOR_EACH)) return [];
    for (const path of own) left.delete(path);
    return [[directory, own]];
  });
}

function hasMoreFiles(directory: string, limit: number): boolean {
  const directories = [directory];
  let count = 0;
  for (const next of directories) {
    for (const entry of childrenOf(next)) {
      if (entry.isDirectory()) directories.push(join(next, entry.name));
      else if (++count > limit) return true;
    }
  }
  return false;
}

/** The other entries keep their level. Each of them then needs a mount, which a link cannot have. */
function hideDirectory(levels: Levels, directory: string, hiddenCount: number): void {
  const entries = childrenOf(directory);
  if (entries.length >= 2 * hiddenCount || entries.some((entry) => entry.isSymbolicLink())) return;
  for (const path of entries.map(({ name }) => join(directory, name))) levels.set(path, levels.at(path));
  levels.set(directory, "none");
}

/** Says what to do about a plan that has too many paths for the sandbox. */
export function adviceOnSize({ readOnly = [], hidden = [], substitutes = [] }: Plan): string {
  const paths = [...readOnly, ...hidden, ...substitutes.map(({ path }) => path)].sort();
  // Whatever holds most of the sorted paths holds the one in the middle.
  const directory = withAncestors(dirname(paths[paths.length >> 1] ?? "/")).find(
    (holder) => paths.filter((path) => contains(holder, path)).length > paths.length / 2,
  );
  return `Most are files in ${JSON.stringify(directory)} that the "path" rules protect one by one. The user can allow those that are not secret, with a rule such as "*/fixtures/*": "allow", or move them to one directory and deny that.`;
}
