import type { Sweep } from "./analysis.ts";
import { compilePattern, matches, type Pattern } from "./expand/pattern.ts";

const compiled = new WeakMap<readonly string[], readonly Pattern[]>();

/**
 * Whether a recursive use reaches an entry, by its base name. A directory that is not reached is not entered.
 * Where a pattern is not fully understood, the entry counts as reached.
 */
export function inSweep(sweep: Sweep, name: string, isDirectory: boolean): boolean {
  const isIncluded =
    sweep.include && patternsOf(sweep.include).some((pattern) => pattern.isLoose || matches(pattern, name));
  const excluded = patternsOf((isDirectory ? sweep.excludeDirectories : sweep.exclude) ?? []);
  if (excluded.some((pattern) => !pattern.isLoose && matches(pattern, name))) return false;
  // A pattern that names a hidden entry brings it back in.
  if (sweep.skipsHidden && name.startsWith(".")) return isIncluded === true;
  return isDirectory || isIncluded !== false || sweep.include?.length === 0;
}

function patternsOf(globs: readonly string[]): readonly Pattern[] {
  const patterns =
    compiled.get(globs) ?? globs.map((glob) => compilePattern(glob.replace(/\{([^{}]*)\}/g, "@($1)")));
  compiled.set(globs, patterns);
  return patterns;
}
