/** Describes the content of tracked files that a call of git prints or copies. */
import type { RepositoryUse, Word } from "../../analysis.ts";
import { has, valuesOf } from "../options.ts";
import type { RowCall } from "../row.ts";
import { isKnown } from "../words.ts";

type Content = Pick<RepositoryUse, "shows" | "objects">;

/** With these options, a hunk does not plainly follow the header of its file in the output. */
const RESHAPES_PATCH = ["--graph", "--line-prefix", "--check", "--binary", "--output"];
/** With these, git shows files that its pathspecs do not match. */
const WIDENS_PATHSPECS = ["--follow", "--full-diff", "--relative", "--find-copies-harder"];

/** For content in any form but a plain patch. No pathspec means any file. */
export function copiesTracked(call: RowCall, pathspecs: readonly Word[]): Content {
  return { shows: { pathspecs: certainPathspecs(call, pathspecs), format: "other" } };
}

export function patchOf(call: RowCall, pathspecs: readonly Word[]): Content {
  const [prefixes, relativeTo] = [
    valuesOf(call, "--src-prefix", "--dst-prefix"),
    valuesOf(call, "--relative"),
  ];
  const isPlain = (word: Word): word is string => isKnown(word) && /^[ -~]*$/.test(word);
  if (has(call, ...RESHAPES_PATCH) || !prefixes.every(isPlain) || !relativeTo.every(isPlain))
    return copiesTracked(call, pathspecs);
  const format = has(call, "--word-diff", "--word-diff-regex", "--color-words") ? "word-patch" : "patch";
  return { shows: { pathspecs: certainPathspecs(call, pathspecs), format, prefixes, relativeTo } };
}

function certainPathspecs(call: RowCall, pathspecs: readonly Word[]): readonly string[] {
  const changesMatching = call.words.some((word) => isKnown(word) && /^--\w+-pathspecs$/.test(word));
  if (changesMatching || call.unlisted || call.mayHideOptions || has(call, ...WIDENS_PATHSPECS)) return [];
  return pathspecs.every(isKnown) ? pathspecs : [];
}

export function objectIds(revisions: readonly Word[]): Content {
  const objects = revisions.filter(isKnown).flatMap((word) => /^[\da-f]{4,64}(?=$|\^\{)/i.exec(word) ?? []);
  return objects.length > 0 ? { objects: objects.map((id) => id.toLowerCase()) } : {};
}
