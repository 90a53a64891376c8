/** Expands a glob under the options that the shell has at that point. */
import type { Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { unknownWords } from "../partial.ts";
import { variableOf } from "../state/state.ts";
import { directoryOf, type Expander } from "./expander.ts";
import { type GlobQuery, type GlobResult, type Segment, searchGlob } from "./glob-search.ts";
import { runSearch } from "./large-globs.ts";
import { compilePattern, literalOf, matches } from "./pattern.ts";
import { isOn } from "./variables.ts";

/** A glob costs about as much as looking at this many entries, even in an empty directory. */
const ENTRIES_PER_GLOB = 40;
const IN_C_LOCALE = [false, true];

/**
 * The names on disk that a pattern matches. If there are too many, a few partial words stand for them.
 * Returns undefined if the pattern starts from an unknown directory.
 */
export function glob(expander: Expander, pattern: string, source: string): Word[] | undefined {
  const { budget, options, created, mayGainAccess } = expander;
  const from = pattern.startsWith("/") ? "/" : directoryOf(expander).real;
  if (from === undefined) return undefined;
  if (budget.entries <= 0) return [unknownWords(source)];
  budget.entries -= ENTRIES_PER_GLOB;
  const segments = pattern
    .split("/")
    .map((text, index, all) => segmentOf(expander, text, index === all.length - 1));
  const mostWords = budget.steps > 0 ? BUDGETS.words : BUDGETS.alternatives;
  const given = { source, from, segments, mostWords, mayGainAccess, created: [...created] };
  const search = (isInCLocale: boolean): GlobResult | undefined => {
    const query: GlobQuery = { ...given, isInCLocale, entries: budget.entries };
    const result = runSearch(query, searchGlob(query, options.paths), options.largeGlobs);
    budget.entries = result?.entriesLeft ?? 0;
    return result;
  };
  const usual = search(false);
  const result = usual?.dependsOnLocale && expander.choose(IN_C_LOCALE, () => true) ? search(true) : usual;
  return result ? [...result.words] : [unknownWords(source)];
}

function segmentOf(expander: Expander, text: string, isLast: boolean): Segment {
  if (text === "**" && isOn(expander, "globstar"))
    return { kind: "globstar", seesHidden: showsHidden(expander) };
  const pattern = compilePattern(text);
  const name = literalOf(pattern);
  if (name !== undefined) return { kind: "name", name };
  const seesHidden =
    pattern.atoms[0] === "." || (pattern.isApproximate && /[(|]\\?\./.test(text)) || showsHidden(expander);
  // Before bash 5.2, `.*` also matches `..`.
  const mayGoUp = text.startsWith(".") && matches(pattern, "..") && !isOn(expander, "globskipdots", isLast);
  const goesUp = mayGoUp && expander.choose([false, true], () => true);
  return { kind: "pattern", text, seesHidden, ignoresCase: isOn(expander, "nocaseglob"), goesUp };
}

function showsHidden(expander: Expander): boolean {
  const ignores = variableOf(expander.state, "GLOBIGNORE").values.some((value) => value?.length);
  return ignores || isOn(expander, "dotglob");
}
