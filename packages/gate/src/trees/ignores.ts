/** Which entries a search skips because of `.gitignore` and the like. */
import { existsSync } from "node:fs";
import { type IgnoreRules, parseIgnoreRules, type TreeFilter } from "@pi-permissions/bash-access-intent";
import { encodePath } from "@pi-permissions/path-canon";
import { lstatOf, textOf, withAncestors } from "../disk.ts";

interface IgnoreFile {
  /** Its position in the filter's `ignoreFiles`. */
  readonly rank: number;
  readonly isOfGit: boolean;
  /** The path of its directory from the root of the walk. It is empty for a file above the root. */
  readonly prefix: string;
  readonly rules: IgnoreRules;
}

/** What applies in one directory. */
export interface Ignores {
  /** The strongest first, and of the same rank the nearest first. */
  readonly files: readonly IgnoreFile[];
  readonly isInRepository: boolean;
}

export const NO_IGNORES: Ignores = { files: [], isInRepository: false };

const LARGEST_FILE = 100_000;
const KEEPS_EVERYTHING = "!*";

/** Versions of ripgrep differ on how they match a whole path against a file above the root, so only names count. */
export function ignoresAbove(root: string, filter: TreeFilter): Ignores {
  if (filter.ignoresOnlyNames) return NO_IGNORES;
  return withAncestors(root)
    .slice(1)
    .reduceRight((outer, real) => ignoresIn({ real, prefix: "", isAbove: true }, outer, filter), NO_IGNORES);
}

/** Adds a directory's own ignore files to those that it inherits. */
export function ignoresIn(
  {
    real,
    prefix,
    isAbove = false,
  }: { readonly real: string; readonly prefix: string; readonly isAbove?: boolean },
  inherited: Ignores,
  { ignoreFiles = [], ignoresOnlyNames = false }: TreeFilter,
): Ignores {
  const isTop = [".git", ".jj"].some((name) => existsSync(encodePath(`${real}/${name}`)));
  const isInRepository = inherited.isInRepository || existsSync(encodePath(`${real}/.git`));
  const syntax = { namesOnly: isAbove || ignoresOnlyNames, plainOnly: ignoresOnlyNames };
  const own = ignoreFiles.flatMap((name, rank): IgnoreFile[] => {
    const isOfGit = name.startsWith(".git");
    const text = isOfGit && !ignoresOnlyNames && !isInRepository ? undefined : rulesIn(`${real}/${name}`);
    return text ? [{ rank, isOfGit, prefix, rules: parseIgnoreRules(text, syntax) }] : [];
  });
  // Git's files do not apply in another repository that is beneath them.
  const outer = inherited.files.filter(({ isOfGit }) => !isTop || !isOfGit);
  return { files: [...own, ...outer].sort((a, b) => a.rank - b.rank), isInRepository };
}

/** A link ignores nothing, because the same line may change its target under another name. */
function rulesIn(file: string): string | undefined {
  const stats = lstatOf(file);
  return stats && ((stats.isFile() ? textOf(file, LARGEST_FILE) : undefined) ?? KEEPS_EVERYTHING);
}

export function isIgnored(
  { files }: Ignores,
  { ignoresOnlyNames }: TreeFilter,
  relative: string,
  isDirectory: boolean,
): boolean {
  const results = files.map(({ prefix, rules }) => rules(relative.slice(prefix.length), isDirectory));
  // ag gives the files no order, so an exception in any of them counts.
  return ignoresOnlyNames && results.includes("kept") ? false : results.find(Boolean) === "ignored";
}
