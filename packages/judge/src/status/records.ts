import { readLog } from "@pi-permissions/review-log";
import type { AuditRecord } from "../audit.ts";

/** An audit record as it is read back. A field that is missing or damaged is empty or zero. */
export interface Evaluation
  extends Pick<
    AuditRecord,
    "timestamp" | "requestId" | "sessionId" | "call" | "model" | "reason" | "result"
  > {
  readonly mode: string;
  readonly verdict: string;
  readonly reply: string;
  readonly latencyMs: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cost: number;
  /** Whether the Judge gave an allow with enforce authority. */
  spared: boolean;
}

export interface AuditHistory {
  /** Oldest first. */
  readonly evaluations: readonly Evaluation[];
  readonly damaged: number;
}

const text = (value: unknown): string => (typeof value === "string" ? value : "");
const amount = (value: unknown): number => (typeof value === "number" ? value : 0);

export async function readAudit(auditFile: string): Promise<AuditHistory> {
  const evaluations: Evaluation[] = [];
  let damaged = 0;
  for await (const entry of readLog(auditFile, (progress) => {
    damaged = progress.damaged;
  })) {
    if (entry.kind !== "event") continue;
    const { event, timestamp, fields } = entry;
    if (event === "judge.consulted") evaluations.push(evaluationOf(timestamp, fields));
    if (event !== "judge.lapsed") continue;
    const lapsed = evaluations.findLast(({ requestId }) => requestId === fields.requestId);
    if (lapsed) lapsed.spared = false;
  }
  return { evaluations, damaged };
}

function evaluationOf(timestamp: string, fields: Readonly<Record<string, unknown>>): Evaluation {
  const { input, output } = Object(fields.tokens);
  return {
    timestamp,
    requestId: text(fields.requestId),
    sessionId: text(fields.sessionId),
    call: text(fields.call),
    mode: text(fields.mode),
    model: text(fields.model),
    result: text(fields.result) as Evaluation["result"],
    verdict: text(fields.verdict),
    reason: text(fields.reason),
    reply: text(fields.reply),
    latencyMs: amount(fields.latencyMs),
    inputTokens: amount(input),
    outputTokens: amount(output),
    cost: amount(fields.cost),
    spared: fields.blockedBy === null,
  };
}
