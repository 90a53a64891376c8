/** Decides whether a row accounts for a whole call, and so what the call is proven to be. */
import type { Behaviour, Proof } from "./behaviour.ts";
import { isHarmless } from "./grammar.ts";
import type { Claim, Facts, Row, RowCall } from "./row.ts";
import { describesOperands } from "./uses.ts";

type Proofs = Pick<Behaviour, "readOnly" | "proof">;

export const UNPROVEN: Proofs = { readOnly: false, proof: undefined };

export function holds(claim: Claim | undefined, call: RowCall): boolean {
  return typeof claim === "function" ? claim(call) : claim === true;
}

/** Whether every option is listed, and none of them is of the given kind. */
function hasNoOption(kind: "unsafe" | "opaque", row: Row, call: RowCall): boolean {
  if (call.unlisted || (call.mayHideOptions && !row.noUnsafeOptions)) return false;
  return !call.options.some(({ option }) => option[kind]);
}

export function accountsFor(kind: "unsafe" | "opaque", row: Row, call: RowCall): boolean {
  return row.anyWords === true || (hasNoOption(kind, row, call) && describesOperands(row, call));
}

/** What a call that is not read-only is still proven to be. `isQuery` says that its row claims `readOnly`. */
export function proofOf(
  row: Row,
  call: RowCall,
  { uses, hazards, mayDestroy }: Pick<Behaviour, "uses" | "hazards" | "mayDestroy">,
  isQuery: boolean,
): Proof | undefined {
  if (!isQuery && !row.changesOnlyFiles && !row.gitLocal) return undefined;
  if (hazards.length > 0 || mayDestroy || !accountsFor("opaque", row, call)) return undefined;
  if (holds(row.gitLocal, call)) return "gitLocal";
  // A query that was given a file to write, as in `sort -o out`, does nothing but write it.
  const writesOutput =
    isQuery && uses.some(({ use }) => !isHarmless(use)) && uses.every(({ use }) => use !== "unknown");
  return writesOutput || holds(row.changesOnlyFiles, call) ? "changesOnlyFiles" : undefined;
}

/** What is left of a subcommand's proofs, given the program's own options before it. */
export function proofsAfter(row: Row, call: RowCall, facts: Facts, inner: Proofs): Proofs {
  // An unknown option may have taken the word that looks like the subcommand.
  if (!hasNoOption("unsafe", row, call)) return UNPROVEN;
  const { readOnly = true, keepsProof = readOnly } = facts;
  return { readOnly: inner.readOnly && readOnly, proof: keepsProof ? inner.proof : undefined };
}
