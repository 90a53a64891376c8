import type { Verdict } from "./reply.ts";

export type Mode = "shadow" | "enforce";

export interface Facts {
  readonly mode: Mode;
  readonly auditHealthy: boolean;
  /** Null if there is no judgment: the preflight stopped the call, or the model failed. */
  readonly verdict: Verdict | null;
  readonly recorded: boolean;
  /** Whether the request is still wanted: it was not aborted, and the session and config have not changed. */
  readonly current: boolean;
}

export type Condition = "mode" | "audit_health" | "judgment" | "verdict" | "record" | "current";

/** Returns the first condition that is not met, or null if the Judge may allow the call. */
export function blockedBy({ mode, auditHealthy, verdict, recorded, current }: Facts): Condition | null {
  if (mode !== "enforce") return "mode";
  if (!auditHealthy) return "audit_health";
  if (verdict === null) return "judgment";
  if (verdict !== "allow") return "verdict";
  if (!recorded) return "record";
  if (!current) return "current";
  return null;
}
