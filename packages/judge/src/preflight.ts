import { findLosses } from "@pi-permissions/recovery";
import type { JudgedCall } from "./call.ts";

export type Preflight =
  | { readonly kind: "irreversible"; readonly why: string }
  /** No known kind of loss was found. `checked` says what was looked at. */
  | { readonly kind: "passed"; readonly checked: readonly string[] };

/** Looks for content that a call would destroy for good. What it only might destroy counts too. */
export async function preflight(call: JudgedCall, signal?: AbortSignal): Promise<Preflight> {
  if (call.kind === "other") return { kind: "passed", checked: [] };
  const { losses, checked } = await findLosses(call, { includePossible: true, signal });
  const loss = losses.find(({ basis }) => basis !== "possible") ?? losses[0];
  return loss ? { kind: "irreversible", why: loss.why } : { kind: "passed", checked };
}
