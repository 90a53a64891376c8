/** Every call goes through here: it is assessed, somebody decides it if it asks, and the outcome is recorded. */
import { type Assessment, type AssessOptions, blockingFindings } from "@pi-permissions/gate";
import { type Finding, type Grant, suggestGrants, type Verdict } from "@pi-permissions/policy-core";
import { lazy } from "../common/lazy.ts";
import { failed, type Outcome, unavailable } from "../common/request.ts";
import { denialText } from "../record/denial.ts";
import { finalEvent, type IncomingCall, loggedCall, loggedToolName } from "../record/log-entry.ts";
import { outcomeByPolicy } from "../record/outcome.ts";
import { announceDecision, announceFailure } from "../siblings/events.ts";
import { formatInput } from "../siblings/service.ts";
import type { GateSession } from "./session.ts";

/** A call that may run has its assessment. A refused one has the text for the agent. */
export type CallResult = { readonly assessment: Assessment } | { readonly denial: string };

export const loadAsk: () => Promise<typeof import("./ask.ts")> = lazy(() => import("./ask.ts"));

/** This never rejects. An error becomes a refusal. */
export async function decideCall(call: IncomingCall, session: GateSession): Promise<CallResult> {
  const assess = async (): Promise<Assessment> => {
    const now = await session.gate.assess(call, assessOptions(call, session));
    session.onConfig(now.config);
    return now;
  };
  let assessment: Assessment | undefined;
  try {
    assessment = await assess();
    const { verdict, paths } = assessment;
    if (verdict.action !== "ask") return conclude(call, assessment, outcomeByPolicy(verdict), session);

    const grants = suggestGrants(blockingFindings(verdict), paths);
    const outcome = await (await loadAsk()).resolveOwnAsk(call, assessment, grants, session);
    if (!outcome.approved || outcome.decidedBy.kind === "yolo") {
      const isUnanswered = outcome.decidedBy.kind === "unavailable" && call.callerEnded?.aborted;
      return conclude(call, assessment, isUnanswered ? CALLER_ENDED : outcome, session, grants);
    }

    // The disk or the policy may have changed during the wait, and the approval covers only what was asked.
    const now = await assess();
    const stale = staleApproval(
      verdict,
      now.verdict,
      "it changed while it waited for approval, so try it again",
    );
    return conclude(
      call,
      stale ? now : { ...now, verdict },
      stale ?? withdrawal(call) ?? outcome,
      session,
      grants,
    );
  } catch (error) {
    return conclude(call, assessment, failed(error), session);
  }
}

const CALLER_ENDED: Outcome = unavailable("the script or tool that made the call has ended");

/** Returns a refusal if the call can no longer run, so that the log does not say that it was approved. */
function withdrawal({ signal, callerEnded }: IncomingCall): Outcome | undefined {
  if (callerEnded?.aborted) return CALLER_ENDED;
  return signal?.aborted ? unavailable("the call was aborted before it could run") : undefined;
}

/** Checks a call again after another extension has edited its input. By then nobody can be asked. */
export function decideEditedCall(call: IncomingCall, earlier: Assessment, session: GateSession): CallResult {
  const now = session.gate.assessSync(call, { ...assessOptions(call, session), earlier });
  if (JSON.stringify(now.accesses) === JSON.stringify(earlier.accesses)) return { assessment: now };
  const stale = staleApproval(
    earlier.verdict,
    now.verdict,
    "another extension changed it after it was assessed",
  );
  if (stale || now.verdict.action === "allow")
    return conclude(call, now, stale ?? outcomeByPolicy(now.verdict), session);
  return { assessment: now };
}

function assessOptions({ agentName, signal }: IncomingCall, { grants }: GateSession): AssessOptions {
  return { agent: agentName, grants: grants.list(), signal };
}

/** Returns a refusal if the call is now blocked by something that the earlier approval did not cover. */
function staleApproval(before: Verdict, now: Verdict, reason: string): Outcome | undefined {
  if (now.action === "deny") return outcomeByPolicy(now);
  const key = ({ surface, value }: Finding): string => `${surface} ${value}`;
  const cleared = new Set(blockingFindings(before).map(key));
  return blockingFindings(now).every((finding) => cleared.has(key(finding)))
    ? undefined
    : unavailable(reason);
}

/** Writes the call's one final log entry and tells other extensions. `assessment` is missing if assessing failed. */
function conclude(
  call: IncomingCall,
  assessment: Assessment | undefined,
  outcome: Outcome,
  session: GateSession,
  grants: readonly Grant[] = [],
): CallResult {
  const { log, emit } = session;
  const wasPreviewed = assessment?.verdict.action === "ask" && assessment.subject.kind === "other";
  log.review({
    ...finalEvent(outcome),
    ...loggedCall(call, assessment, grants),
    toolInputPreview: wasPreviewed ? formatInput(call, session) : undefined,
    denialReason: outcome.approved ? undefined : outcome.reason,
    decidedBy: outcome.decidedBy,
    sessionId: session.id,
    cwd: session.gate.cwd,
  });
  const about = { requestId: call.id, agentName: call.agentName };
  if (assessment) {
    // The command tells the log which secrets to mask in the words of the findings.
    const command = assessment.subject.kind === "command" ? assessment.subject.command : undefined;
    log.debug("permission_request.assessed", { ...about, command, findings: assessment.verdict.findings });
    announceDecision(emit, about, assessment.verdict.findings, outcome);
    if (outcome.approved) return { assessment };
  } else announceFailure(emit, about, loggedToolName(call));
  const denial = denialText(outcome, assessment);
  session.summary.add({
    denial,
    outcome,
    grants,
    finding: assessment && blockingFindings(assessment.verdict)[0],
    hasFault: assessment?.config.problems.some(({ severity }) => severity === "fault"),
  });
  return { denial };
}
