import { join } from "node:path";
import type { Gate } from "@pi-permissions/gate";

export const EXTENSION_ID = "pi-permission-system";
/** The type of the session entry that tells the user of a call that the Judge allowed. */
export const JUDGE_ALLOWED = "pi-permission-system:judge-allowed";

export function logFiles({ host }: Pick<Gate, "host">): Record<"review" | "debug" | "judge", string> {
  const { logDirectory } = host.layout;
  return {
    review: join(logDirectory, `${EXTENSION_ID}-permission-review.jsonl`),
    debug: join(logDirectory, `${EXTENSION_ID}-debug.jsonl`),
    judge: join(logDirectory, "judge-audit.jsonl"),
  };
}
