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
  /** Every shadow hearing. */
  heard: number;
  /** Those that ended in the preflight. They count as held back. */
  stopped: number;
  /** Those with no opinion at all: a failure, a pause or a session that ended. */
  failed: number;
  /** Those with an opinion, that a human then answered. */
  compared: number;
  /** Both allowed, or the Judge held back what the human refused. */
  agreed: number;
  /** Both allowed: the dialogs that enforcing would have spared. */
  spared: number;
}

export interface WrongAllow {
  readonly timestamp: string;
  readonly requestId: string;
  readonly call: string;
  readonly model: string;
  /** The Judge's. */
  readonly reason: string;
  readonly denialReason: string | undefined;
}

interface Heard extends Omit<WrongAllow, "denialReason"> {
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
  const noting = (log: keyof typeof damaged) => (progress: Progress) => {
    damaged[log] = progress.damaged;
  };

  const opinions = await readOpinions(files.auditFile, count, noting("audit"));
  const wrongAllows: WrongAllow[] = [];
  for await (const entry of readLog(files.reviewFile, noting("review"))) {
    if (entry.kind !== "decision" || !entry.decidedBy || !isHumanDecision(entry.decidedBy)) continue;
    const opinion = opinions.get(entry.requestId);
    if (!opinion) continue;
    opinions.delete(entry.requestId);
    const { allows, ...heard } = opinion;
    count(heard.model, "compared");
    if (allows === entry.allowed) count(heard.model, "agreed");
    if (allows && entry.allowed) count(heard.model, "spared");
    else if (allows) wrongAllows.push({ ...heard, denialReason: entry.denialReason });
  }
  return {
    ...total,
    models: Object.fromEntries(models),
    wrongAllows,
    damaged: damaged.audit + damaged.review,
  };
}

async function readOpinions(
  auditFile: string,
  count: (model: string, figure: keyof Tally) => void,
  onProgress: (progress: Progress) => void,
): Promise<Map<string | undefined, Heard>> {
  const opinions = new Map<string | undefined, Heard>();
  for await (const entry of readLog(auditFile, onProgress)) {
    if (entry.kind !== "event" || entry.event !== "judge.consulted" || entry.fields.mode !== "shadow")
      continue;
    const { timestamp, fields } = entry;
    const text = (name: string): string => (typeof fields[name] === "string" ? fields[name] : "");
    const heard = {
      timestamp,
      requestId: text("requestId"),
      call: text("call"),
      model: text("model"),
      reason: text("reason"),
    };
    count(heard.model, "heard");
    if (fields.result === "preflight_stop") count(heard.model, "stopped");
    if (fields.result !== "preflight_stop" && fields.result !== "judgment") count(heard.model, "failed");
    else opinions.set(heard.requestId, { ...heard, allows: fields.verdict === "allow" });
  }
  return opinions;
}
