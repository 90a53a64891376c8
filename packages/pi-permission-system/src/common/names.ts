import { join } from "node:path";
import type { Gate } from "@pi-permissions/gate";

export const EXTENSION_ID = "pi-permission-system";

export function logFiles({ host }: Pick<Gate, "host">): Record<"review" | "debug" | "judge", string> {
  const { logDirectory } = host.layout;
  return {
    review: join(logDirectory, `${EXTENSION_ID}-permission-review.jsonl`),
    debug: join(logDirectory, `${EXTENSION_ID}-debug.jsonl`),
    judge: join(logDirectory, "judge-audit.jsonl"),
  };
}
