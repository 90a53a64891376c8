import type { Paths } from "@pi-permissions/path-canon";
import type { PartialWord, Target, Word } from "../analysis.ts";
import { concat, startOf, unknown } from "../partial.ts";
import type { Directory } from "./directories.ts";

/** Resolves a word as the kernel would for a process in `directory`. */
export function targetOf(paths: Paths, word: Word, directory: Directory, follow = true): Target {
  const from = typeof directory.logical === "string" ? directory.logical : paths.cwd;
  const path = withDirectoryPrefix(paths, word, directory);
  if (typeof path !== "string") return partialTarget(paths, path, from);
  const resolution = paths.resolve(path, from, { follow });
  if (resolution.kind === "unresolved") return partialTarget(paths, unknown(path), from);
  return { kind: "known", written: path, from, real: resolution.path, entry: resolution.entry };
}

/** If the working directory is only partly known, prefixes a relative path with it. */
export function withDirectoryPrefix(paths: Paths, word: Word, { logical }: Directory): Word {
  const isAnchored = typeof logical === "string" || isAbsoluteIn(paths, startOf(word)) || isAnywhere(word);
  return isAnchored ? word : joinToDirectory(logical, word);
}

export function isAbsoluteIn({ flavour }: Paths, path: string): boolean {
  return path.startsWith("/") || flavour.path.isAbsolute(path);
}

function isAnywhere(word: Word): boolean {
  return typeof word !== "string" && word.gap === "any";
}

function joinToDirectory(directory: Word, path: Word): Word {
  if (path === ".") return directory;
  const joined = concat([directory, "/", path]);
  return typeof joined === "string" ? joined : { ...joined, splits: false };
}

function partialTarget(paths: Paths, word: PartialWord, from: string): Target {
  const { sources, prefix, suffix, gap, splits, selection } = word;
  const slash = prefix.lastIndexOf("/") + 1;
  const start = prefix.slice(slash);
  const goesUp =
    /(?:^|\/)\.\.(?:\/|$)/.test(suffix) ||
    (/^\.\.?$/.test(start) && /^\.?(?:\/|$)/.test(suffix) && gap !== "listing");
  const root = gap === "any" || goesUp ? undefined : paths.resolve(prefix.slice(0, slash) || ".", from);
  // If the word splits, its first part may end anywhere, so the suffix is not certain.
  const ending = gap === "any" && splits ? "" : plainEnding(suffix);
  const listed = gap === "listing";
  if (root?.kind !== "resolved") {
    const apparentPath =
      prefix === "" && from === paths.realCwd ? undefined : paths.flavour.path.resolve(from, prefix);
    return {
      kind: "partial",
      sources,
      root: undefined,
      apparentPath,
      prefix: "",
      suffix: ending,
      listed: false,
    };
  }
  // A listing that is used in another directory names other files than those that were selected.
  const isSelected = listed && selection && paths.resolve(selection.root).path === root.path;
  const filter = isSelected ? { filter: selection.filter } : {};
  return { kind: "partial", sources, root: root.path, prefix: start, suffix: ending, listed, ...filter };
}

/** The part of a suffix that the real path is sure to end with, once `.` and `..` are resolved. */
function plainEnding(suffix: string): string {
  const [first = "", ...rest] = suffix.split("/");
  const names = rest.filter((name) => name !== "" && name !== ".");
  const lastUp = names.lastIndexOf("..");
  if (lastUp < 0 && !/^\.\.?$/.test(first)) return [first, ...names].join("/");
  return ["", ...names.slice(lastUp + 1)].join("/");
}

/** The directory that a program is in after `chdir` to each of some paths, as for `git -C`. */
export function directoryAfter(paths: Paths, start: Directory, steps: readonly Word[] = []): Directory {
  return steps.reduce((directory, step): Directory => {
    const target = targetOf(paths, step === "" ? "." : step, directory);
    if (target.kind === "known")
      return { logical: target.real, real: target.real, exists: target.entry === "directory" };
    const isAnchored = isAnywhere(step) || isAbsoluteIn(paths, startOf(step));
    const logical = isAnchored ? step : joinToDirectory(directory.logical, step);
    return {
      logical: typeof logical === "string" ? unknown(logical) : logical,
      real: undefined,
      exists: true,
    };
  }, start);
}

/** A real path and each directory above it, the nearest first. */
export function ancestorsOf({ flavour }: Paths, real: string): string[] {
  const ancestors: string[] = [];
  for (let path = real; path !== ancestors.at(-1); path = flavour.path.dirname(path)) ancestors.push(path);
  return ancestors;
}
