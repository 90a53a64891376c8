import { setImmediate } from "node:timers/promises";
import { maskAndCut } from "@pi-permissions/review-log";
import { type AuditRecord, type Health, openAudit } from "./audit.ts";
import { blockedBy, type Mode, type Row } from "./authority.ts";
import { type JudgedCall, summaryOf } from "./call.ts";
import { withDeadline } from "./deadline.ts";
import { fitsWhole, promptFor } from "./evidence.ts";
import { askModel, type Model, noJudgment, type Result } from "./model.ts";
import { createPause, type Pause } from "./pause.ts";
import { preflight } from "./preflight/index.ts";
import { PROMPT_VERSION } from "./prompt.ts";

export interface JudgeOptions {
  readonly auditFile: string;
  /** Told once when the audit log fails, and once when the Judge pauses. */
  readonly warn: (message: string) => void;
}

/** One ask, with the settings that it was made under. */
export interface JudgeRequest {
  readonly requestId: string;
  readonly sessionId: string;
  readonly call: JudgedCall;
  /** What a human typed, oldest first. */
  readonly userMessages: readonly string[];
  readonly mode: Mode;
  readonly model: Model;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
  /** Whether the session and the config are still the same. */
  isCurrent(): boolean;
}

/** The Judge has no way to deny. */
export type JudgeVerdict =
  | { readonly kind: "allow"; readonly reason: string }
  | {
      readonly kind: "defer";
      readonly reason?: string;
      /** In shadow mode, the call must not run until this resolves: the preflight is still reading the disk. */
      readonly pendingCheck?: Promise<void>;
      /** @deprecated Use `pendingCheck`. */
      readonly looking?: Promise<void>;
    };

export interface Judge {
  /** In shadow mode it defers at once, and forms its opinion in the background. */
  evaluate(request: JudgeRequest): Promise<JudgeVerdict>;
  /** @deprecated Use `evaluate`. */
  hear(request: JudgeRequest): Promise<JudgeVerdict>;
  /** Checks the audit log, and warns if it has just become unhealthy. */
  check(): Health;
  /** Gives shadow evaluations a moment to finish, and withdraws the rest. */
  close(): Promise<void>;
}

/** For the preflight, besides the model's own time. */
const PREFLIGHT_TIMEOUT_MS = 10_000;
const CLOSING_GRACE_MS = 500;
const FIELD_WIDTH = 1000;

export function createJudge({ auditFile, warn }: JudgeOptions): Judge {
  const audit = openAudit(auditFile);
  const pause = createPause(warn);
  const closing = new AbortController();
  const shadows = new Set<Promise<unknown>>();
  let warned = false;

  const heed = (health: Health): Health => {
    if (!health.healthy && !warned) {
      warn(`The Judge has no authority while its audit log ${auditFile} is unhealthy: ${health.problem}`);
    }
    warned ||= !health.healthy;
    return health;
  };

  const decide = async (
    request: JudgeRequest,
    signal: AbortSignal,
    looked?: () => void,
  ): Promise<JudgeVerdict> => {
    const started = performance.now();
    const health = heed(audit.check());
    const result = health.healthy
      ? await deliberate(request, pause, signal, looked)
      : noJudgment("not_asked", `its audit log is unhealthy: ${health.problem}`);
    const rowFailing = (recorded: boolean): Row | null =>
      blockedBy({
        mode: request.mode,
        auditHealthy: health.healthy,
        verdict: result.verdict,
        recorded,
        current: !signal.aborted && request.isCurrent(),
      });

    // A record that is read back was written, so it may take its own row for granted.
    const record = recordOf(request, result, performance.now() - started, rowFailing(true));
    const recorded = heed(audit.append(record)).healthy;
    if (recorded) warned = false;
    const row = recorded ? (record.blockedBy ?? rowFailing(true)) : rowFailing(false);
    if (recorded && row !== record.blockedBy)
      heed(audit.append({ ...record, event: "judge.lapsed", blockedBy: row }));
    return row === null
      ? { kind: "allow", reason: result.reason }
      : { kind: "defer", reason: explain(row, result) };
  };

  const evaluate: Judge["evaluate"] = async (request) => {
    if (request.mode === "enforce") {
      return decide(request, AbortSignal.any([closing.signal, ...(request.signal ? [request.signal] : [])]));
    }
    // The human's answer must not cut a shadow request short, or there would be nothing to compare.
    const pendingCheck = new Promise<void>((looked) => {
      const shadow: Promise<unknown> = setImmediate()
        .then(() => decide(request, closing.signal, looked))
        .catch(() => {})
        .finally(() => {
          looked();
          shadows.delete(shadow);
        });
      shadows.add(shadow);
    });
    return { kind: "defer", pendingCheck, looking: pendingCheck };
  };

  return {
    evaluate,
    hear: evaluate,
    check: () => heed(audit.check()),
    async close() {
      await withDeadline(() => Promise.all(shadows), CLOSING_GRACE_MS, undefined);
      closing.abort();
      await Promise.all(shadows);
    },
  };
}

async function deliberate(
  request: JudgeRequest,
  pause: Pause,
  signal: AbortSignal,
  looked: (() => void) | undefined,
): Promise<Result> {
  const { call, model, userMessages } = request;
  const paused = pause.reason(model.name);
  if (paused) return noJudgment("not_asked", paused);

  const settled = await withDeadline((inner) => preflight(call, inner), PREFLIGHT_TIMEOUT_MS, signal);
  looked?.();
  if (settled.kind === "aborted")
    return noJudgment("withdrawn", "the request ended before the model was asked");
  if (settled.kind === "failed")
    return noJudgment("preflight_stop", `what it would lose could not be checked: ${settled.why}`);
  if (settled.value.kind === "irreversible")
    return noJudgment("preflight_stop", `may be irreversible: ${settled.value.why}`);
  if (!fitsWhole(call))
    return noJudgment("preflight_stop", "the call is too long to show to the model whole");

  const prompt = promptFor({ call, userMessages, checked: settled.value.checked });
  const result = await askModel(model, prompt, request.timeoutMs, signal);
  pause.note(model.name, result);
  return result;
}

function recordOf(request: JudgeRequest, result: Result, latencyMs: number, row: Row | null): AuditRecord {
  return {
    timestamp: new Date().toISOString(),
    event: "judge.consulted",
    requestId: request.requestId,
    sessionId: request.sessionId,
    cwd: maskAndCut(request.call.cwd, FIELD_WIDTH),
    call: maskAndCut(summaryOf(request.call), FIELD_WIDTH),
    mode: request.mode,
    model: request.model.name,
    promptVersion: PROMPT_VERSION,
    result: result.kind,
    verdict: result.verdict,
    reason: result.reason,
    latencyMs: Math.round(latencyMs),
    tokens: result.tokens ?? null,
    blockedBy: row,
  };
}

function explain(row: Row, { verdict, reason }: Result): string {
  if (row === "record") return `would allow, but could not write its audit record (${reason})`;
  if (row === "current") return `would allow, but the session or the config changed meanwhile (${reason})`;
  if (verdict === "deny") return `advises against it: ${reason}`;
  return verdict === "defer" ? `leaves it to you: ${reason}` : reason;
}
