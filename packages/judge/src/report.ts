import { isHumanDecision, type Progress, readLog } from "@pi-permissions/review-log";

/** How the Judge's shadow verdicts compare with what a human then answered. */
export interface ShadowReport extends Tally {
  /** The same figures for each model. */
  readonly models: Readonly<Record<string, Tally>>;
  /** Each call that the Judge would have allowed and the human refused, oldest first. */
  readonly wrongAllows: readonly WrongAllow[];
  /** The lines of either log that could not be read. */
  readonly damaged: number;
}

export interface Tally {
  /** Calls that the Judge evaluated in shadow mode. */
  heard: number;
  /** Calls that the preflight stopped. They count as not allowed by the Judge. */
  stopped: number;
  /** Calls with no verdict, because the model failed or was paused, or the session ended. */
  failed: number;
  /** Calls that had a verdict or a preflight stop, and that a human then answered. */
  compared: number;
  /** Calls that the Judge and the human both allowed, or that neither allowed. */
  agreed: number;
  /** Calls that both allowed. Enforce mode would have skipped these dialogs. */
  spared: number;
}

export interface WrongAllow {
  readonly timestamp: string;
  readonly requestId: string;
  readonly call: string;
  readonly model: string;
  /** The Judge's reason for allowing the call. */
  readonly reason: string;
  readonly denialReason: string | undefined;
}

interface Evaluation extends Omit<WrongAllow, "denialReason"> {
  readonly allows: boolean;
}

const emptyTally = (): Tally => ({ heard: 0, stopped: 0, failed: 0, compared: 0, agreed: 0, spared: 0 });

/** Joins the two logs by request id. The review log is streamed. */
export async function shadowReport(files: { auditFile: string; reviewFile: string }): Promise<ShadowReport> {
  const total = emptyTally();
  const models = new Map<string, Tally>();
  const count = (model: string, figure: keyof Tally): void => {
    const tally = models.get(model) ?? emptyTally();
    models.set(model, tally);
    tally[figure]++;
    total[figure]++;
  };
  const damaged = { audit: 0, review: 0 };
  const countDamaged = (log: keyof typeof damaged) => (progress: Progress) => {
    damaged[log] = progress.damaged;
  };

  const evaluations = await readEvaluations(files.auditFile, count, countDamaged("audit"));
  const wrongAllows: WrongAllow[] = [];
  for await (const entry of readLog(files.reviewFile, countDamaged("review"))) {
    if (entry.kind !== "decision" || !entry.decidedBy || !isHumanDecision(entry.decidedBy)) continue;
    const evaluation = evaluations.get(entry.requestId);
    if (!evaluation) continue;
    evaluations.delete(entry.requestId);
    const { allows, ...judged } = evaluation;
    count(judged.model, "compared");
    if (allows === entry.allowed) count(judged.model, "agreed");
    if (allows && entry.allowed) count(judged.model, "spared");
    else if (allows) wrongAllows.push({ ...judged, denialReason: entry.denialReason });
  }
  const damagedLines = damaged.audit + damaged.review;
  return { ...total, models: Object.fromEntries(models), wrongAllows, damaged: damagedLines };
}

async function readEvaluations(
  auditFile: string,
  count: (model: string, figure: keyof Tally) => void,
  onProgress: (progress: Progress) => void,
): Promise<Map<string | undefined, Evaluation>> {
  const evaluations = new Map<string | undefined, Evaluation>();
  for await (const entry of readLog(auditFile, onProgress)) {
    if (entry.kind !== "event" || entry.event !== "judge.consulted" || entry.fields.mode !== "shadow")
      continue;
    const { timestamp, fields } = entry;
    const text = (name: string): string => (typeof fields[name] === "string" ? fields[name] : "");
    const judged = {
      timestamp,
      requestId: text("requestId"),
      call: text("call"),
      model: text("model"),
      reason: text("reason"),
    };
    count(judged.model, "heard");
    if (fields.result === "preflight_stop") count(judged.model, "stopped");
    if (fields.result !== "preflight_stop" && fields.result !== "judgment") count(judged.model, "failed");
    else evaluations.set(judged.requestId, { ...judged, allows: fields.verdict === "allow" });
  }
  return evaluations;
}
