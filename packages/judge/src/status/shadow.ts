import { isHumanDecision, type LoggedDecision, readLog } from "@pi-permissions/review-log";
import { type AuditHistory, type Evaluation, readAudit } from "./records.ts";

/** How the Judge's shadow verdicts compare with what a human then answered. */
export interface ShadowReport extends Tally {
  /** The same figures for each model. */
  readonly models: Readonly<Record<string, Tally>>;
  /** Each call that the Judge would have allowed and the human refused, oldest first. */
  readonly wrongAllows: readonly WrongAllow[];
  /** Each call on which the model deferred, oldest first. */
  readonly defers: readonly Defer[];
  /** The lines of either log that could not be read. */
  readonly damaged: number;
}

export interface Tally {
  /** Calls that the Judge evaluated in shadow mode. */
  heard: number;
  /** Calls that the preflight stopped before the model was asked. */
  stopped: number;
  /** Calls with no verdict, because the model failed or was paused, or the session ended. */
  failed: number;
  /** Calls that both the model and a human answered. */
  compared: number;
  /** Calls that the model and the human both allowed, or that neither allowed. */
  agreed: number;
  /** Calls that both allowed. Enforce mode would have skipped these dialogs. */
  spared: number;
}

/** A call with the model's reason for its verdict. */
export type ListedCall = Pick<Evaluation, "timestamp" | "requestId" | "call" | "model" | "reason">;

export interface WrongAllow extends ListedCall {
  readonly denialReason: string | undefined;
}

export interface Defer extends ListedCall {
  /** The human's answer, or null if no human answered. */
  readonly allowed: boolean | null;
}

type Answer = Pick<LoggedDecision, "allowed" | "denialReason">;

/** Joins the two logs by request id. The review log is streamed. */
export async function shadowReport(files: { auditFile: string; reviewFile: string }): Promise<ShadowReport> {
  return compareWithHuman(await readAudit(files.auditFile), files.reviewFile);
}

export async function compareWithHuman(audit: AuditHistory, reviewFile: string): Promise<ShadowReport> {
  const shadows = audit.evaluations.filter(({ mode }) => mode === "shadow");
  const judgments = shadows.filter(({ result }) => result === "judgment");
  const { answers, damaged } = await readAnswers(reviewFile, judgments);
  const answerTo = ({ requestId }: Evaluation): Answer | undefined => answers.get(requestId);
  const byModel = [...Map.groupBy(shadows, ({ model }) => model)];
  return {
    ...tally(shadows, answerTo),
    models: Object.fromEntries(byModel.map(([model, its]) => [model, tally(its, answerTo)])),
    wrongAllows: judgments
      .filter((one) => one.verdict === "allow" && answerTo(one)?.allowed === false)
      .map((one) => ({ ...listed(one), denialReason: answerTo(one)?.denialReason })),
    defers: judgments
      .filter(({ verdict }) => verdict === "defer")
      .map((one) => ({ ...listed(one), allowed: answerTo(one)?.allowed ?? null })),
    damaged: audit.damaged + damaged,
  };
}

async function readAnswers(
  reviewFile: string,
  judgments: readonly Evaluation[],
): Promise<{ answers: Map<string | undefined, Answer>; damaged: number }> {
  const unanswered = new Set<string | undefined>(judgments.map(({ requestId }) => requestId));
  const found = { answers: new Map<string | undefined, Answer>(), damaged: 0 };
  for await (const entry of readLog(reviewFile, ({ damaged }) => Object.assign(found, { damaged }))) {
    if (entry.kind !== "decision" || !entry.decidedBy || !isHumanDecision(entry.decidedBy)) continue;
    if (unanswered.delete(entry.requestId)) found.answers.set(entry.requestId, entry);
  }
  return found;
}

function tally(shadows: readonly Evaluation[], answerTo: (one: Evaluation) => Answer | undefined): Tally {
  const stopped = shadows.filter(({ result }) => result === "preflight_stop");
  const judgments = shadows.filter(({ result }) => result === "judgment");
  const compared = judgments.filter(answerTo);
  const agreed = compared.filter((one) => (one.verdict === "allow") === answerTo(one)?.allowed);
  return {
    heard: shadows.length,
    stopped: stopped.length,
    failed: shadows.length - stopped.length - judgments.length,
    compared: compared.length,
    agreed: agreed.length,
    spared: agreed.filter(({ verdict }) => verdict === "allow").length,
  };
}

function listed({ timestamp, requestId, call, model, reason }: Evaluation): ListedCall {
  return { timestamp, requestId, call, model, reason };
}
