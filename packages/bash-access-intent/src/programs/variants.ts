/** Combines two readings of one call, for a program whose GNU and BSD versions read their words differently. */
import type { Word } from "../analysis.ts";
import { isNumeric, keyOf } from "../partial.ts";
import type { Behaviour, WordUse } from "./behaviour.ts";
import { isHarmless } from "./grammar.ts";
import type { Row, RunContext } from "./row.ts";
import { isKnown } from "./words.ts";

const variants = new WeakMap<Row, Row>();

/** The whole row of the other implementation, if the program has one. */
export function variantOf(row: Row): Row | undefined {
  if (!row.variant) return undefined;
  let variant = variants.get(row);
  if (!variant) {
    variant = { ...row, ...row.variant, options: `${row.options ?? ""} ${row.variant.options ?? ""}` };
    variants.set(row, variant);
  }
  return variant;
}

/** What a call may do under either reading. */
export function eitherReading<T extends Behaviour>(first: T, second: T, { entryAt }: RunContext): T {
  const seen = new Set(first.uses.map(keyOfUse));
  // The second reading often takes an option for the name of a file, and a file that is missing shows nothing.
  const isMissing = ({ word, use, within }: WordUse): boolean =>
    isHarmless(use) && !within && (isKnown(word) ? entryAt(word) === "missing" : isNumeric(word));
  const uses = second.uses.filter((use) => !seen.has(keyOfUse(use)) && !isMissing(use));
  const ran = new Set(first.runs.map((inner) => JSON.stringify(inner)));
  const runs = second.runs.filter((inner) => !ran.has(JSON.stringify(inner)));
  const readOnly = first.readOnly && second.readOnly;
  const proof = [first, second].every((one) => one.readOnly || one.proof)
    ? (first.proof ?? second.proof)
    : undefined;
  if (uses.length === 0 && runs.length === 0) return { ...first, readOnly, proof };
  return {
    ...first,
    role: first.role === "plain" ? second.role : first.role,
    readOnly,
    proof,
    uses: [...first.uses, ...uses],
    runs: [...first.runs, ...runs],
    stdout: undefined,
    passesLines: false,
  };
}

function keyOfUse({ word, use, recursive, nameOnly, filter, within = [] }: WordUse): string {
  const words: readonly Word[] = [word, ...within];
  return JSON.stringify([words.map(keyOf), use, recursive === true, nameOnly === true, filter]);
}
