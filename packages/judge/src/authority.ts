import type { Verdict } from "./model.ts";

export type Mode = "shadow" | "enforce";

export interface Circumstances {
  readonly mode: Mode;
  readonly auditHealthy: boolean;
  /** Null if there is no judgment: the preflight stopped the call, or the model failed. */
  readonly verdict: Verdict | null;
  readonly recorded: boolean;
  /** The request was not aborted, and the session and the config are the ones that it was made under. */
  readonly current: boolean;
}

export type Row = "mode" | "audit_health" | "judgment" | "verdict" | "record" | "current";

/** The Enforce truth table. Returns the first row that fails, or null if the Judge has authority to allow. */
export function blockedBy({ mode, auditHealthy, verdict, recorded, current }: Circumstances): Row | null {
  if (mode !== "enforce") return "mode";
  if (!auditHealthy) return "audit_health";
  if (verdict === null) return "judgment";
  if (verdict !== "allow") return "verdict";
  if (!recorded) return "record";
  if (!current) return "current";
  return null;
}
