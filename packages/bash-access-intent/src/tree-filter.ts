import { createRequire } from "node:module";
import type { Minimatch, MinimatchOptions } from "minimatch";
import type { TreeFilter } from "./analysis.ts";
import { BUDGETS } from "./limits.ts";

/** In programs' globs, `*` matches a leading dot, and `#` and `!` are plain text. */
const OPTIONS: MinimatchOptions = {
  dot: true,
  nocomment: true,
  nonegate: true,
  nobrace: true,
  platform: "linux",
};

/** Programs differ on extended globs, collating symbols, the rarer classes and a trailing backslash. */
const UNCERTAIN =
  /[?*+@!]\(|\[(?!:(?:alnum|alpha|digit|lower|space|upper|xdigit):)([:.=]).+\1\]|\\$|^.{256}/s;
/** Braces that are nested, unpaired or mixed with escapes. */
const UNCERTAIN_BRACES = /\}[^{]*\}|\{.*\\|\\.*\{/s;

let library: typeof import("minimatch") | undefined;
const compiled = new WeakMap<readonly string[], readonly Minimatch[]>();

/**
 * Whether a recursive use reaches an entry, by its base name. A directory that is not reached is not entered.
 * Where a pattern is not fully understood, the entry counts as reached.
 */
export function passesFilter(filter: TreeFilter, name: string, isDirectory: boolean): boolean {
  const { include, skipsHidden } = filter;
  const exclude = isDirectory ? filter.excludeDirectories : filter.exclude;
  if (exclude && matchesAny(exclude, name, excludedBy) === true) return false;
  const isIncluded = include?.length ? matchesAny(include, name, includedBy) !== false : undefined;
  // A hidden entry is reached after all if an include pattern matches it.
  if (skipsHidden && name.startsWith(".")) return isIncluded === true;
  return isDirectory || isIncluded !== false;
}

const MAX_CACHED_GLOBS = 2000;
const matchers = new Map<string, (text: string) => boolean | undefined>();

/** Undefined if the glob is not fully understood. */
export function matchesGlob(glob: string, text: string): boolean | undefined {
  if (matchers.size > MAX_CACHED_GLOBS) matchers.clear();
  const matcher = matchers.get(glob) ?? matcherFor(glob);
  matchers.set(glob, matcher);
  return dependsOnEncoding(glob, text) ? undefined : matcher(text);
}

/** Beyond ASCII, the program and its locale decide whether `?` or a bracket stands for a byte or a character. */
function dependsOnEncoding(glob: string, text: string): boolean {
  return /[?[]/.test(glob) && /[\u0080-\uffff]/.test(glob + text);
}

function matcherFor(glob: string): (text: string) => boolean | undefined {
  if (!/[*?[\\]/.test(glob)) return (text) => text === glob;
  // Each further star multiplies the time that a failing match can take.
  if (UNCERTAIN.test(glob) || glob.split(/\*+/).length > 4) return () => undefined;
  const pattern = new (minimatch().Minimatch)(glob, OPTIONS);
  return (text) => pattern.match(text);
}

function excludedBy(glob: string): string[] {
  return UNCERTAIN.test(glob) ? [] : [glob];
}

/** Only some programs expand braces, so an include pattern counts both as it is and expanded. */
function includedBy(glob: string): string[] {
  if (UNCERTAIN.test(glob) || UNCERTAIN_BRACES.test(glob)) return ["*"];
  const expanded = minimatch().braceExpand(glob, { braceExpandMax: BUDGETS.words });
  return expanded.length < BUDGETS.words ? [...new Set([glob, ...expanded])] : ["*"];
}

/** Undefined if no glob is sure to match, but one may. */
function matchesAny(
  globs: readonly string[],
  name: string,
  interpret: (glob: string) => string[],
): boolean | undefined {
  const patterns =
    compiled.get(globs) ?? globs.flatMap(interpret).map((glob) => new (minimatch().Minimatch)(glob, OPTIONS));
  compiled.set(globs, patterns);
  const results = patterns.map((each) =>
    dependsOnEncoding(each.pattern, name) ? undefined : each.match(name),
  );
  return results.includes(true) || (results.includes(undefined) ? undefined : false);
}

/** Loads minimatch on first use, as that takes over 10 ms. A bundle can find it only through this package. */
function minimatch(): typeof import("minimatch") {
  library ??= createRequire(createRequire(import.meta.url).resolve("@pi-permissions/bash-access-intent"))(
    "minimatch",
  );
  return library as typeof import("minimatch");
}
