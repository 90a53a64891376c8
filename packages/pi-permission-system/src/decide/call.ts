/** Every call goes through here: it is assessed, somebody decides it if it asks, and the outcome is recorded. */
import {
  type Assessment,
  type AssessOptions,
  blockingFindings,
  isStillApproved,
  loggedCall,
  outcomeByPolicy,
} from "@pi-permissions/gate";
import { type Grant, suggestGrants } from "@pi-permissions/policy-core";
import { finalEventOf } from "@pi-permissions/review-log";
import type { Destination } from "@pi-permissions/sandbox";
import { lazy } from "../common/lazy.ts";
import { failed, type IncomingCall, isAllowedByJudge, type Outcome, unavailable } from "../common/request.ts";
import { denialText } from "../record/denial.ts";
import { announceDecision, announceFailure } from "../siblings/events.ts";
import { formatInput } from "../siblings/service.ts";
import type { GateSession } from "./session.ts";

/** A call that may run has its assessment. A refused one has the text for the agent. */
export type CallResult = { readonly assessment: Assessment } | { readonly denial: string };

export const loadAsk: () => Promise<typeof import("./ask.ts")> = lazy(() => import("./ask.ts"));

/** How a call was decided. `assessment` is missing if assessing failed. */
interface Decision {
  readonly assessment: Assessment | undefined;
  readonly outcome: Outcome;
  readonly grants?: readonly Grant[] | undefined;
  /** The id of the checkpoint that was taken for the call. */
  readonly checkpoint?: string | undefined;
}

/**
 * This never rejects. An error becomes a refusal. The checkpoint is taken last, so that it is not blamed for what the
 * user edits while a dialog is open. `checkpointFailure` is set when the call is decided again because that failed.
 */
export async function decideCall(
  call: IncomingCall,
  session: GateSession,
  checkpointFailure?: string,
): Promise<CallResult> {
  const withoutCheckpoint = checkpointFailure !== undefined;
  const assess = async (): Promise<Assessment> => {
    const now = await session.gate.assess(call, { ...assessOptions(call, session), withoutCheckpoint });
    session.onConfig(now.config);
    return withoutCheckpoint ? withCause(now, checkpointFailure) : now;
  };
  const decision = await decide(call, session, assess, withoutCheckpoint);
  const { assessment, outcome } = decision;
  if (!assessment || !outcome.approved) return conclude(call, decision, session);
  const { checkpoint, failure } = await session.checkpoints.start(call, assessment);
  // The Judge is told of a call's checkpoint, so its allow does not hold if that fails.
  const isReliedOn = assessment.reliesOnCheckpoint?.length || isAllowedByJudge(outcome);
  if (failure !== undefined && !withoutCheckpoint && isReliedOn) return decideCall(call, session, failure);
  if (failure !== undefined)
    session.warn(`Calls run without a checkpoint, so undo cannot take them back: ${failure}`);
  return conclude(call, { ...decision, checkpoint }, session);
}

/** A connection that a contained call makes. `during` is the assessment with which that call runs. */
type Connection = IncomingCall & { readonly connection: Destination; readonly during: Assessment };

export function assessConnection(call: Connection, session: GateSession): Assessment {
  return session.gate.assessConnection(call.connection, {
    ...assessOptions(call, session),
    during: call.during,
  });
}

export async function decideConnection(call: Connection, session: GateSession): Promise<CallResult> {
  return conclude(call, await decide(call, session, async () => assessConnection(call, session)), session);
}

async function decide(
  call: IncomingCall,
  session: GateSession,
  assess: () => Promise<Assessment>,
  withoutCheckpoint = false,
): Promise<Decision> {
  let assessment: Assessment | undefined;
  try {
    assessment = await assess();
    const { verdict, paths } = assessment;
    if (verdict.action !== "ask") return { assessment, outcome: outcomeByPolicy(verdict) };

    const grants = suggestGrants(blockingFindings(verdict), paths);
    const outcome = await (await loadAsk()).resolveOwnAsk(
      call,
      assessment,
      { grants, withoutCheckpoint },
      session,
    );
    if (!outcome.approved || outcome.decidedBy.kind === "yolo") {
      const isUnanswered = outcome.decidedBy.kind === "unavailable" && call.callerEnded?.aborted;
      return { assessment, outcome: isUnanswered ? CALLER_ENDED : outcome, grants };
    }

    // The disk or the policy may have changed during the wait, and the approval covers only what was asked.
    const now = await assess();
    const stale = staleApproval(assessment, now, "it changed while it waited for approval, so try it again");
    return {
      assessment: stale ? now : { ...now, verdict },
      outcome: stale ?? withdrawal(call) ?? outcome,
      grants,
    };
  } catch (error) {
    return { assessment, outcome: failed(error) };
  }
}

/** Adds to each loss that blocks the call why no checkpoint covers it. */
function withCause(assessment: Assessment, failure: string): Assessment {
  const findings = assessment.verdict.findings.map((finding) =>
    finding.surface === "irreversible"
      ? { ...finding, note: [finding.note, `the checkpoint failed: ${failure}`].filter(Boolean).join("; ") }
      : finding,
  );
  return { ...assessment, verdict: { ...assessment.verdict, findings } };
}

const CALLER_ENDED: Outcome = unavailable("the script or tool that made the call has ended");

/** Returns a refusal if the call can no longer run, so that the log does not say that it was approved. */
function withdrawal({ signal, callerEnded }: IncomingCall): Outcome | undefined {
  if (callerEnded?.aborted) return CALLER_ENDED;
  return signal?.aborted ? unavailable("the call was aborted before it could run") : undefined;
}

/** Checks a call again after another extension has edited its input. By then nobody can be asked. */
export function decideEditedCall(call: IncomingCall, earlier: Assessment, session: GateSession): CallResult {
  const options = { ...assessOptions(call, session), earlier };
  const relying = session.gate.assessSync(call, options);
  // It is too late to take another checkpoint.
  const taken = session.checkpoints.of(call);
  const isHeld = (relying.reliesOnCheckpoint ?? []).every((path) => taken?.holds(path));
  const now = isHeld ? relying : session.gate.assessSync(call, { ...options, withoutCheckpoint: true });
  const effectOf = ({ accesses, containment }: Assessment): string => JSON.stringify([accesses, containment]);
  if (effectOf(now) === effectOf(earlier)) return { assessment: now };
  const stale = staleApproval(earlier, now, "another extension changed it after it was assessed");
  if (!stale && now.verdict.action !== "allow") return { assessment: now };
  const checkpoint = stale ? undefined : taken?.id;
  return conclude(
    call,
    { assessment: now, outcome: stale ?? outcomeByPolicy(now.verdict), checkpoint },
    session,
  );
}

function assessOptions({ agentName, signal }: IncomingCall, { grants }: GateSession): AssessOptions {
  return { agent: agentName, grants: grants.list(), signal };
}

/** Returns a refusal if the approval of `before` does not cover the call as it is `now`. */
function staleApproval(before: Assessment, now: Assessment, reason: string): Outcome | undefined {
  if (now.verdict.action === "deny") return outcomeByPolicy(now.verdict);
  return isStillApproved(before, now) ? undefined : unavailable(reason);
}

/** Writes the call's one final log entry and tells other extensions. */
function conclude(
  call: IncomingCall,
  { assessment, outcome, grants = [], checkpoint }: Decision,
  session: GateSession,
): CallResult {
  const { log, emit } = session;
  const wasPreviewed = assessment?.verdict.action === "ask" && assessment.subject.kind === "other";
  const logged = loggedCall(call, assessment, grants);
  log.review({
    ...finalEventOf(outcome),
    ...logged,
    toolInputPreview: wasPreviewed ? formatInput(call, session) : undefined,
    denialReason: outcome.approved ? undefined : outcome.reason,
    decidedBy: outcome.decidedBy,
    checkpoint,
    sessionId: session.id,
    cwd: session.gate.cwd,
  });
  session.tellJudge(call.id, outcome);
  const about = { requestId: call.id, agentName: call.agentName };
  if (assessment) {
    // The command tells the log which secrets to mask in the words of the findings.
    const command = assessment.subject.kind === "command" ? assessment.subject.command : undefined;
    log.debug("permission_request.assessed", { ...about, command, findings: assessment.verdict.findings });
    announceDecision(emit, about, assessment.verdict.findings, outcome);
    if (outcome.approved) return { assessment };
  } else announceFailure(emit, about, logged.toolName ?? call.toolName);
  const denial = denialText(outcome, assessment);
  session.summary.add({ denial, outcome, grants, assessment });
  return { denial };
}
