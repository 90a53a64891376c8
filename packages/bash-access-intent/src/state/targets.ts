import type { Paths } from "@pi-permissions/path-canon";
import type { PartialWord, Target, Word } from "../analysis.ts";
import { concat, startOf, unknown } from "../partial.ts";
import type { Directory } from "./directories.ts";

/** What the kernel reaches when a process in `directory` opens `word`. */
export function targetOf(paths: Paths, word: Word, directory: Directory, follow = true): Target {
  const from = typeof directory.logical === "string" ? directory.logical : paths.cwd;
  const path = anchored(paths, word, directory);
  if (typeof path !== "string") return partialTarget(paths, path, from);
  const resolution = paths.resolve(path, from, { follow });
  if (resolution.kind === "unresolved") return partialTarget(paths, unknown(path), from);
  return { kind: "known", written: path, from, real: resolution.path, entry: resolution.entry };
}

/** A path with its directory put before it, if that is only partly known. */
export function anchored(paths: Paths, word: Word, { logical }: Directory): Word {
  const isAnchored = typeof logical === "string" || isAbsoluteIn(paths, startOf(word)) || isAnywhere(word);
  return isAnchored ? word : beneath(logical, word);
}

export function isAbsoluteIn({ flavour }: Paths, path: string): boolean {
  return path.startsWith("/") || flavour.path.isAbsolute(path);
}

function isAnywhere(word: Word): boolean {
  return typeof word !== "string" && word.gap === "any";
}

/** A relative path from a directory that is only partly known. */
function beneath(directory: Word, path: Word): Word {
  if (path === ".") return directory;
  const joined = concat([directory, "/", path]);
  return typeof joined === "string" ? joined : { ...joined, splits: false };
}

function partialTarget(paths: Paths, word: PartialWord, from: string): Target {
  const { sources, prefix, suffix, gap, splits } = word;
  const slash = prefix.lastIndexOf("/") + 1;
  const start = prefix.slice(slash);
  const climbs =
    /(?:^|\/)\.\.(?:\/|$)/.test(suffix) ||
    (/^\.\.?$/.test(start) && /^\.?(?:\/|$)/.test(suffix) && gap !== "listing");
  const root = gap === "any" || climbs ? undefined : paths.resolve(prefix.slice(0, slash) || ".", from);
  // Text that is split may end its first word anywhere.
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
  return { kind: "partial", sources, root: root.path, prefix: start, suffix: ending, listed };
}

/** As much of a suffix as the real path is sure to end with. */
function plainEnding(suffix: string): string {
  const [first = "", ...rest] = suffix.split("/");
  const names = rest.filter((name) => name !== "" && name !== ".");
  const climb = names.lastIndexOf("..");
  if (climb < 0 && !/^\.\.?$/.test(first)) return [first, ...names].join("/");
  return ["", ...names.slice(climb + 1)].join("/");
}

/** The directory that a program is in after `chdir` to each of some paths, as for `git -C`. */
export function enter(paths: Paths, start: Directory, steps: readonly Word[] = []): Directory {
  return steps.reduce((directory, step): Directory => {
    const target = targetOf(paths, step === "" ? "." : step, directory);
    if (target.kind === "known")
      return { logical: target.real, real: target.real, exists: target.entry === "directory" };
    const isAnchored = isAnywhere(step) || isAbsoluteIn(paths, startOf(step));
    const logical = isAnchored ? step : beneath(directory.logical, step);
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
