import { isAbsolute } from "node:path";
import { setImmediate } from "node:timers/promises";
import { maskAndCut } from "@pi-permissions/review-log";
import { type AuditRecord, type Health, openAudit } from "./audit.ts";
import { blockedBy, type Condition, type Mode } from "./authority.ts";
import { type JudgedCall, summaryOf } from "./call.ts";
import { withDeadline } from "./deadline.ts";
import { fitsWhole, promptFor } from "./evidence.ts";
import { askModel, type Model, noJudgment, type Result, reasonWithReply } from "./model.ts";
import { countFailures, describePause, type FailureCounter, type Pause } from "./pause.ts";
import { preflight } from "./preflight.ts";
import { PROMPT_VERSION } from "./prompt.ts";

export interface JudgeOptions {
  readonly auditFile: string;
  /** Called once when the audit log fails, and once when the Judge pauses after repeated model failures. */
  readonly warn: (message: string) => void;
}

/** A call that needs approval, with the settings in force when it was made. */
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
  /** Aborts when the human would rather decide than wait. It has no effect in shadow mode. */
  readonly skip?: AbortSignal | undefined;
  /** Whether the session and the config are still the same. If this throws, they are not. */
  isCurrent(): boolean;
}

/** The Judge can allow a call or defer to a human. It cannot deny. */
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
  /** In shadow mode this defers at once, and asks the model in the background. */
  evaluate(request: JudgeRequest): Promise<JudgeVerdict>;
  /** @deprecated Use `evaluate`. */
  hear(request: JudgeRequest): Promise<JudgeVerdict>;
  /** Checks the audit log, and warns if it has just become unhealthy. */
  check(): Health;
  /** Undefined unless the model of this name is paused because it keeps failing. */
  pauseOf(model: string): Pause | undefined;
  /** Waits briefly for background evaluations to finish, and then aborts the rest. */
  close(): Promise<void>;
}

/** The preflight's time limit, which is separate from the model's. */
const PREFLIGHT_TIMEOUT_MS = 10_000;
const CLOSING_GRACE_MS = 500;
const FIELD_WIDTH = 1000;

export function createJudge({ auditFile, warn }: JudgeOptions): Judge {
  const audit = openAudit(auditFile);
  const failures = countFailures(warn);
  const closing = new AbortController();
  const shadows = new Set<Promise<unknown>>();
  let warned = false;

  const warnIfUnhealthy = (health: Health): Health => {
    if (!health.healthy && !warned) {
      warn(`The Judge cannot allow calls while its audit log ${auditFile} is unhealthy: ${health.problem}`);
    }
    warned ||= !health.healthy;
    return health;
  };

  async function decide(
    request: JudgeRequest,
    signal: AbortSignal,
    onChecked?: () => void,
  ): Promise<JudgeVerdict> {
    const started = performance.now();
    const health = warnIfUnhealthy(audit.check());
    const result = health.healthy
      ? await checkAndAsk(request, failures, signal, onChecked)
      : noJudgment("not_asked", `its audit log is unhealthy: ${health.problem}`);
    const facts = { mode: request.mode, auditHealthy: health.healthy, verdict: result.verdict };
    const unmetCondition = (recorded: boolean): Condition | null =>
      blockedBy({ ...facts, recorded, current: !signal.aborted && isCurrent(request) });

    // The record assumes that writing it succeeds, because otherwise nobody can read it.
    const record = recordOf(request, result, performance.now() - started, unmetCondition(true));
    const recorded = warnIfUnhealthy(audit.append(record)).healthy;
    if (recorded) warned = false;
    const unmet = recorded ? (record.blockedBy ?? unmetCondition(true)) : unmetCondition(false);
    if (recorded && unmet !== record.blockedBy)
      warnIfUnhealthy(audit.append({ ...record, event: "judge.lapsed", blockedBy: unmet }));
    if (unmet === null) return { kind: "allow", reason: result.reason };
    return { kind: "defer", reason: explain(unmet, result) };
  }

  const evaluate = async (request: JudgeRequest): Promise<JudgeVerdict> => {
    if (request.mode === "enforce") {
      const signals = [closing.signal, request.signal, request.skip].filter((one) => one !== undefined);
      const verdict = await decide(request, AbortSignal.any(signals));
      return request.skip?.aborted ? { kind: "defer", reason: "you skipped its review" } : verdict;
    }
    // Shadow mode ignores the request's signal: the model must finish even if the human answers first.
    const pendingCheck = new Promise<void>((onChecked) => {
      const shadow: Promise<unknown> = setImmediate()
        .then(() => decide(request, closing.signal, onChecked))
        .catch(() => {})
        .finally(() => {
          onChecked();
          shadows.delete(shadow);
        });
      shadows.add(shadow);
    });
    return { kind: "defer", pendingCheck, looking: pendingCheck };
  };

  return {
    evaluate,
    hear: evaluate,
    check: () => warnIfUnhealthy(audit.check()),
    pauseOf: failures.pauseOf,
    async close() {
      await withDeadline(() => Promise.all(shadows), CLOSING_GRACE_MS, undefined);
      closing.abort();
      await Promise.all(shadows);
    },
  };
}

function isCurrent(request: JudgeRequest): boolean {
  try {
    return request.isCurrent() === true;
  } catch {
    return false;
  }
}

async function checkAndAsk(
  request: JudgeRequest,
  failures: FailureCounter,
  signal: AbortSignal,
  onChecked: (() => void) | undefined,
): Promise<Result> {
  const { call, model, userMessages } = request;
  const pause = failures.pauseOf(model.name);
  if (pause) return noJudgment("not_asked", describePause(pause));
  // The preflight would look for such a path in the wrong place, and find nothing to lose.
  if (!isAbsolute(call.cwd) || ("path" in call && !isAbsolute(call.path)))
    return noJudgment("preflight_stop", 'the call\'s "cwd" and "path" must be absolute');

  const settled = await withDeadline((inner) => preflight(call, inner), PREFLIGHT_TIMEOUT_MS, signal);
  onChecked?.();
  if (settled.kind === "aborted")
    return noJudgment("withdrawn", "the request ended before the model was asked");
  if (settled.kind === "failed")
    return noJudgment("preflight_stop", `the check for lost data failed: ${settled.why}`);
  if (settled.value.kind === "irreversible")
    return noJudgment("preflight_stop", `may be irreversible: ${settled.value.why}`);
  if (!fitsWhole(call))
    return noJudgment("preflight_stop", "the call is too long to show to the model whole");

  const prompt = promptFor({ call, userMessages, checked: settled.value.checked });
  const result = await askModel(model, prompt, request.timeoutMs, signal);
  failures.note(model.name, result);
  return result;
}

function recordOf(request: JudgeRequest, result: Result, ms: number, unmet: Condition | null): AuditRecord {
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
    reply: result.reply,
    latencyMs: Math.round(ms),
    tokens: result.tokens ?? null,
    cost: result.cost,
    blockedBy: unmet,
  };
}

function explain(unmet: Condition, result: Result): string {
  const { verdict, reason } = result;
  if (unmet === "record") return `would allow, but could not write its audit record (${reason})`;
  if (unmet === "current") return `would allow, but the session or the config changed meanwhile (${reason})`;
  if (verdict === "deny") return `advises against it: ${reason}`;
  return verdict === "defer" ? `leaves it to you: ${reason}` : reasonWithReply(result);
}
