/** The ranges of commits whose differences git's subcommands write into the work tree. */
import type { Word } from "../../analysis.ts";
import { has, valuesOf } from "../options.ts";
import type { Row, RowCall } from "../row.ts";
import { isKnown } from "../words.ts";

const UPSTREAM = "@{upstream}";

/** Adds to a row the ranges that `rangesOf` finds. */
export function updates(rangesOf: (call: RowCall) => string[], row: Row): Row {
  return {
    ...row,
    repository: (call) => {
      const ranges = has(call, "--abort", "--continue", "--skip", "--quit") ? [] : rangesOf(call);
      return { ...row.repository?.(call), ...(ranges.length > 0 && { updates: ranges }) };
    },
  };
}

function revisionsIn(words: readonly Word[]): string[] {
  return words.filter(isKnown).map((word) => (word === "-" ? "@{-1}" : word));
}

export function switchRanges({ operands }: RowCall): string[] {
  return revisionsIn(operands.length === 1 ? operands : []).map((target) => `HEAD..${target}`);
}

export function mergeRanges({ operands }: RowCall): string[] {
  return revisionsIn(operands.length > 0 ? operands : [UPSTREAM]).map((other) => `HEAD...${other}`);
}

/** A rebase checks out the new base first, which also takes away what the branch has changed. */
export function rebaseRanges(call: RowCall): string[] {
  const named = [...valuesOf(call, "--onto"), ...call.operands];
  return revisionsIn(named.length > 0 ? named : [UPSTREAM]).map((base) => `HEAD..${base}`);
}

/** Only what has been fetched before is known. */
export function pullRanges(call: RowCall): string[] {
  const [remote, branch] = call.operands.filter(isKnown);
  return [`HEAD${has(call, "--rebase") ? ".." : "..."}${branch ? `${remote}/${branch}` : UPSTREAM}`];
}
