import type { TreeFilter } from "./analysis.ts";
import { expandBraces } from "./expand/braces.ts";
import { compilePattern, matches, type Pattern } from "./expand/pattern.ts";
import { bareText } from "./syntax/tree.ts";

const compiled = new WeakMap<readonly string[], readonly Pattern[]>();

/**
 * Whether a recursive use reaches an entry, by its base name. A directory that is not reached is not entered.
 * Where a pattern is not fully understood, the entry counts as reached.
 */
export function passesFilter(filter: TreeFilter, name: string, isDirectory: boolean): boolean {
  const { include, skipsHidden } = filter;
  const excluded = isDirectory ? filter.excludeDirectories : filter.exclude;
  if (excluded && patternsOf(excluded, false).some((pattern) => !pattern.isLoose && matches(pattern, name)))
    return false;
  const isIncluded = include?.length
    ? patternsOf(include, true).some((pattern) => matches(pattern, name))
    : undefined;
  // A pattern that names a hidden entry brings it back in.
  if (skipsHidden && name.startsWith(".")) return isIncluded === true;
  return isDirectory || isIncluded !== false;
}

/** Some programs expand braces and some do not, so they may only widen what is reached. */
function patternsOf(globs: readonly string[], withBraces: boolean): readonly Pattern[] {
  const patterns =
    compiled.get(globs) ?? [...globs, ...(withBraces ? globs.flatMap(variantsOf) : [])].map(compilePattern);
  compiled.set(globs, patterns);
  return patterns;
}

function variantsOf(glob: string): string[] {
  const variants = expandBraces([{ kind: "text", text: glob, quoted: false }]);
  return variants?.map((parts) => bareText(parts) ?? "") ?? ["*"];
}
