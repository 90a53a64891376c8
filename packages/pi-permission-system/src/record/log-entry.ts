/** What the review log is told of a call. */
import { type Assessment, blockingFindings, type Subject, type ToolCall } from "@pi-permissions/gate";
import type { Finding, Grant } from "@pi-permissions/policy-core";
import { type Call, type FinalEntry, finalDecider, type LoggedFinding } from "@pi-permissions/review-log";
import type { Destination } from "@pi-permissions/sandbox";
import type { Outcome, Request } from "../common/request.ts";

/** A tool call, and where in the session it comes from. */
export interface IncomingCall extends ToolCall {
  readonly id: string;
  readonly toolCallId?: string | undefined;
  /** Set if another tool, such as codemode, makes the call. */
  readonly parentToolCallId?: string | undefined;
  readonly agentName: string | null;
  readonly signal?: AbortSignal | undefined;
  /** If a tool made the call, as a codemode script does, this aborts when that tool has ended. */
  readonly callerEnded?: AbortSignal | undefined;
  /** Set if what is decided is a connection that the call makes while it runs. */
  readonly connection?: Destination | undefined;
}

const LOGGED_FINDINGS = 20;

/** The gate knows a skill that the user loads as the tool `/skill`. Logs and events call it `skill`. */
export function loggedToolName({ toolName }: ToolCall): string {
  return toolName === "/skill" ? "skill" : toolName;
}

export function sourceOf(subject: Subject | undefined, findings: readonly Finding[]): Request["source"] {
  if (subject?.kind === "skill") return "skill_input";
  return findings[0]?.access.kind === "skill" ? "skill_read" : "tool_call";
}

/** The fields that every entry about the call has. Without an assessment, the whole input is logged. */
export function loggedCall(call: IncomingCall, assessment?: Assessment, grants: readonly Grant[] = []): Call {
  const blocking = assessment ? blockingFindings(assessment.verdict) : [];
  return {
    requestId: call.id,
    source: sourceOf(assessment?.subject, blocking),
    agentName: call.agentName,
    toolCallId: call.toolCallId,
    toolName: assessment?.subject.kind === "skill" ? undefined : loggedToolName(call),
    ...subjectFields(assessment?.subject ?? { kind: "other" }, call),
    containment: assessment?.containment?.kind,
    access: assessment?.containment && (call.input as Pick<Call, "access">).access,
    connection: call.connection,
    ...findingFields(blocking),
    suggestedGrants: grants.length > 0 ? grants.slice(0, LOGGED_FINDINGS) : undefined,
  };
}

function findingFields(blocking: readonly Finding[]): Partial<Call> | undefined {
  const [first] = blocking;
  if (!first) return undefined;
  const command = first.surface === "bash" && first.access.kind === "command" ? first.access : undefined;
  return {
    ...(first.access.kind === "path" && { path: first.access.path.written }),
    surface: first.surface,
    matchedPattern: first.rule.pattern,
    executedUnit: command && first.value,
    commandContext: command?.context,
    findings: blocking.slice(0, LOGGED_FINDINGS).map(loggedFinding),
  };
}

function subjectFields(subject: Subject, { toolName, input }: ToolCall): Partial<Call> {
  switch (subject.kind) {
    case "command":
      return {
        command: subject.command,
        commandCwd: subject.givenCwd,
        invokedToolName: toolName === "bash" || toolName === "powershell" ? undefined : toolName,
      };
    case "file":
      return { path: subject.path, skillName: subject.skill };
    case "skill":
      return { skillName: subject.name };
    case "other":
      return { path: subject.path, target: subject.target, input };
  }
}

function loggedFinding({ action, surface, value, rule }: Finding): LoggedFinding {
  const { pattern, origin, file, line } = rule;
  return { action, surface, value, pattern, origin, file, line };
}

type FinalEvent = Pick<FinalEntry, "event" | "resolution">;

export function finalEvent(outcome: Outcome): FinalEvent {
  switch (outcome.decidedBy.kind) {
    case "rule":
      return outcome.approved
        ? { event: "permission_request.allowed", resolution: "policy_allow" }
        : { event: "permission_request.blocked", resolution: "policy_denied" };
    case "gate_error":
      return { event: "permission_request.blocked", resolution: "gate_error" };
    case "session_approval":
      return { event: "permission_request.session_approved", resolution: "session_approved" };
    case "yolo":
      return { event: "permission_request.auto_approved", resolution: "auto_approved" };
    case "infrastructure_read":
      return { event: "permission_request.infrastructure_auto_allowed" };
    case "unavailable":
      return { event: "permission_request.denied", resolution: "confirmation_unavailable" };
    case "unanswered":
      return { event: "permission_request.denied", resolution: "prompt_unanswered" };
    case "user":
    case "authorizer":
    case "forwarded":
      return answered(outcome);
  }
}

function answered(outcome: Outcome): FinalEvent {
  if (!outcome.approved) {
    const isUnavailable = finalDecider(outcome.decidedBy)?.kind === "unavailable";
    const refusal = outcome.reason ? "denied_with_reason" : "denied";
    return {
      event: "permission_request.denied",
      resolution: isUnavailable ? "confirmation_unavailable" : refusal,
    };
  }
  const scope = outcome.savedTo ? "approved_always" : "approved_for_session";
  return { event: "permission_request.approved", resolution: outcome.grants ? scope : "approved" };
}
