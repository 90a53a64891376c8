import { finalDecider, readLog } from "@pi-permissions/review-log";
import { auditHealth, type Health } from "../audit.ts";
import type { Mode } from "../authority.ts";
import { causeOf, type FailureCause, reasonWithReply, type Tokens } from "../model.ts";
import { countFailures, type Pause } from "../pause.ts";
import { type Evaluation, readAudit } from "./records.ts";
import { compareWithHuman, type ShadowReport } from "./shadow.ts";

export interface StatusOptions {
  readonly auditFile: string;
  readonly reviewFile: string;
  readonly enabled: boolean;
  readonly mode: Mode;
  /** Undefined if the Judge uses the session's model. */
  readonly model?: string | undefined;
  /** Without this, a pause is worked out from the audit log. */
  readonly session?: SessionState | undefined;
}

/** What only a running session knows of its Judge. */
export interface SessionState {
  readonly pause: Pause | undefined;
  /** Why the model cannot be used at all, such as a misspelt name. */
  readonly modelProblem: string | undefined;
}

/** How the Judge is doing. `enforce` and `shadow` are missing if the audit log cannot be read. */
export type Status = Health & {
  readonly enabled: boolean;
  readonly mode: Mode;
  readonly model: string | null;
  readonly auditFile: string;
  readonly modelProblem: string | null;
  readonly pause: Pause | null;
  /** The model's failures in either mode, the most frequent cause first. */
  readonly failures: readonly Failures[];
  readonly enforce?: EnforceReport;
  readonly shadow?: ShadowReport;
};

export interface Failures {
  readonly cause: FailureCause;
  readonly count: number;
  readonly last: { readonly timestamp: string; readonly model: string; readonly reason: string };
}

export interface EnforceReport {
  readonly evaluated: number;
  /** Calls that ran without a dialog. */
  readonly spared: number;
  /** Over the calls on which the model answered or failed. Null if there were none. */
  readonly medianWaitMs: number | null;
  readonly tokens: Tokens;
  /** In US dollars. */
  readonly cost: number;
}

/** Sums up the Judge's logs. It changes no file. */
export async function judgeStatus(options: StatusOptions): Promise<Status> {
  const { auditFile, reviewFile, enabled, mode, model = null, session } = options;
  const health = auditHealth(auditFile);
  // An audit log that cannot be read is the very thing that its health reports.
  const audit = await readAudit(auditFile).catch((error) => {
    if (health.healthy) throw error;
    return undefined;
  });
  const evaluations = audit?.evaluations ?? [];
  return {
    ...{ enabled, mode, model, auditFile, ...health },
    modelProblem: session?.modelProblem ?? null,
    pause: (session ? session.pause : loggedPause(evaluations, model)) ?? null,
    failures: failuresByCause(evaluations),
    ...(audit && {
      enforce: enforceReport(evaluations, await countSpared(evaluations, reviewFile)),
      shadow: await compareWithHuman(audit, reviewFile),
    }),
  };
}

/** The pause of the session that used the Judge last, unless another model has been configured since. */
function loggedPause(evaluations: readonly Evaluation[], configured: string | null): Pause | undefined {
  const counter = countFailures();
  for (const { sessionId, model, result, reason, timestamp } of evaluations) {
    if (sessionId === evaluations.at(-1)?.sessionId)
      counter.note(model, { kind: result, reason }, Date.parse(timestamp));
  }
  return counter.pauseOf(configured ?? evaluations.at(-1)?.model ?? "");
}

function failuresByCause(evaluations: readonly Evaluation[]): Failures[] {
  const causes = new Map<FailureCause, Failures>();
  for (const failure of evaluations.filter(({ result }) => result === "failure")) {
    const cause = causeOf(failure.reason);
    const last = { timestamp: failure.timestamp, model: failure.model, reason: reasonWithReply(failure) };
    causes.set(cause, { cause, count: (causes.get(cause)?.count ?? 0) + 1, last });
  }
  return [...causes.values()].sort((a, b) => b.count - a.count);
}

/** An allow spared no dialog if the review log shows that the call was decided otherwise, as after a change of mode. */
async function countSpared(evaluations: readonly Evaluation[], reviewFile: string): Promise<number> {
  const allows = evaluations.filter(({ mode, spared }) => mode === "enforce" && spared);
  const ids = new Set<string | undefined>(allows.map(({ requestId }) => requestId));
  if (ids.size === 0) return 0;
  for await (const entry of readLog(reviewFile)) {
    if (entry.kind !== "decision" || !entry.decidedBy) continue;
    if (!entry.allowed || finalDecider(entry.decidedBy)?.kind !== "authorizer") ids.delete(entry.requestId);
  }
  return ids.size;
}

function enforceReport(evaluations: readonly Evaluation[], spared: number): EnforceReport {
  const enforced = evaluations.filter(({ mode }) => mode === "enforce");
  const asked = enforced.filter(({ result }) => result === "judgment" || result === "failure");
  const sum = (field: "inputTokens" | "outputTokens" | "cost"): number =>
    asked.reduce((total, one) => total + one[field], 0);
  return {
    evaluated: enforced.length,
    spared,
    medianWaitMs: median(asked.map(({ latencyMs }) => latencyMs)),
    tokens: { input: sum("inputTokens"), output: sum("outputTokens") },
    cost: sum("cost"),
  };
}

function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const [low, high] = [sorted[Math.floor(middle)], sorted[Math.ceil(middle)]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}
