/** One way through: assess a call, have it settled if it asks, record who decided, and say why if it is refused. */
import { type Finding, type Grant, suggestGrants, type Verdict } from "@pi-permissions/policy-core";
import type { Assessment } from "../access/index.ts";
import { denialText } from "./denial.ts";
import type { Desk } from "./desk.ts";
import { lazy } from "./lazy.ts";
import { endingOf, outcomeByPolicy, unavailable } from "./provenance.ts";
import { type Arrival, announce, loggedCall, stopsOf } from "./record.ts";
import type { Outcome } from "./request.ts";

export type Decision =
  | { readonly allowed: true; readonly assessment: Assessment }
  | {
      readonly allowed: false;
      /** For the agent. */
      readonly reason: string;
      readonly outcome: Outcome;
      readonly stops: readonly Finding[];
      /** What would have let it through. */
      readonly grants: readonly Grant[];
    };

const asking = lazy(() => import("./authority.ts"));

/** `assess` reads the config, the grants and the disk afresh each time. Never rejects: an error is a refusal. */
export async function admit(arrival: Arrival, assess: () => Assessment, desk: Desk): Promise<Decision> {
  let assessment: Assessment | undefined;
  try {
    assessment = assess();
    if (assessment.verdict.action !== "ask") {
      return conclude(arrival, assessment, outcomeByPolicy(assessment.verdict), desk);
    }
    const grants = suggestGrants(stopsOf(assessment.verdict), assessment.moment.paths);
    const { settleCall } = await asking();
    const outcome = await settleCall(arrival, assessment, grants, desk);
    if (!outcome.approved || outcome.decidedBy.kind === "yolo") {
      return conclude(arrival, assessment, outcome, desk, grants);
    }
    // An answer takes time, and holds only for what was asked.
    const now = assess();
    const lapse = lapseOf(
      assessment.verdict,
      now.verdict,
      "it changed while it waited for approval, so try it again",
    );
    const asked = { ...now, verdict: assessment.verdict };
    return conclude(arrival, lapse ? now : asked, lapse ?? outcome, desk, grants);
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    return conclude(
      arrival,
      assessment,
      { approved: false, decidedBy: { kind: "gate_error", reason } },
      desk,
    );
  }
}

/** Judges a call that was edited after it was admitted. Nobody can be asked by then. */
export function readmit(arrival: Arrival, before: Verdict, now: Assessment, desk: Desk): Decision {
  const lapse = lapseOf(before, now.verdict, "another extension changed it after it was judged");
  if (lapse) return conclude(arrival, now, lapse, desk);
  if (now.verdict.action === "allow") return conclude(arrival, now, outcomeByPolicy(now.verdict), desk);
  return { allowed: true, assessment: now };
}

/** The refusal, if the call now stops on something that was not cleared before. */
function lapseOf(before: Verdict, now: Verdict, reason: string): Outcome | undefined {
  if (now.action === "deny") return outcomeByPolicy(now);
  const key = ({ surface, value }: Finding): string => `${surface} ${value}`;
  const cleared = new Set(stopsOf(before).map(key));
  return stopsOf(now).every((finding) => cleared.has(key(finding))) ? undefined : unavailable(reason);
}

function conclude(
  arrival: Arrival,
  assessment: Assessment | undefined,
  outcome: Outcome,
  desk: Desk,
  grants: readonly Grant[] = [],
): Decision {
  const about = { requestId: arrival.id, agentName: arrival.agentName };
  const decision: Decision =
    outcome.approved && assessment
      ? { allowed: true, assessment }
      : {
          allowed: false,
          reason: denialText(outcome, assessment),
          outcome,
          stops: assessment ? stopsOf(assessment.verdict) : [],
          grants,
        };
  const wasAsked = assessment?.verdict.action === "ask";
  desk.log.review({
    ...endingOf(outcome),
    ...loggedCall(arrival, assessment, grants),
    toolInputPreview: wasAsked && assessment.gist.kind === "other" ? desk.formatInput(arrival) : undefined,
    denialReason: outcome.approved ? undefined : outcome.reason,
    decidedBy: outcome.decidedBy,
    sessionId: desk.sessionId,
    cwd: desk.place.cwd,
  });
  if (assessment)
    desk.log.debug("permission_request.assessed", { ...about, findings: assessment.verdict.findings });
  if (assessment) announce(desk, about, assessment.verdict.findings, outcome);
  else
    desk.emit("permissions:decision", {
      ...about,
      ...FAILED,
      surface: arrival.toolName,
      value: arrival.toolName,
    });
  return decision;
}

const FAILED = { result: "deny", resolution: "gate_error", origin: null, matchedPattern: null };
