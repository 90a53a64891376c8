/** Who decided, in the terms of the log and of the event bus. */
import type { Finding, Verdict } from "@pi-permissions/policy-core";
import { type DecisionSource, type FinalEntry, finalDecider } from "@pi-permissions/review-log";
import type { Outcome } from "./request.ts";

/** The outcome of a verdict that needs nobody's say. */
export function outcomeByPolicy({ action, findings }: Verdict): Outcome {
  const deciding = findings.filter((finding) => finding.action === action);
  if (action === "deny") {
    return { approved: false, decidedBy: byRule(deciding[0]), reason: deciding[0]?.rule.reason };
  }
  const [granted, ...more] = deciding.filter(({ rule }) => rule.origin === "session");
  if (granted) {
    const isAlone = more.every(({ rule }) => rule.pattern === granted.rule.pattern);
    const pattern = isAlone ? granted.rule.pattern : null;
    return { approved: true, decidedBy: { kind: "session_approval", surface: granted.surface, pattern } };
  }
  if (deciding.some(isInfrastructureRead))
    return { approved: true, decidedBy: { kind: "infrastructure_read" } };
  return { approved: true, decidedBy: byRule(deciding.find(isOnTool) ?? deciding[0]) };
}

function byRule(finding: Finding | undefined): DecisionSource {
  if (!finding) return { kind: "rule", surface: "*", pattern: null, origin: "builtin" };
  const { pattern, origin, file, line } = finding.rule;
  return { kind: "rule", surface: finding.surface, pattern, origin, file, line };
}

/** Whether it is about the tool's own surface, rather than a path or a skill on the way. */
function isOnTool({ access, surface }: Finding): boolean {
  return (
    surface !== "unresolved" && (access.kind === "command" || access.kind === "tool" || access.kind === "mcp")
  );
}

function isInfrastructureRead({ rule }: Finding): boolean {
  return rule.pattern === "<infrastructure-read>";
}

export function isYoloClearable({ clearedBy }: Finding): boolean {
  return clearedBy === "link" || clearedBy === "yolo";
}

export function unavailable(reason: string): Outcome {
  return { approved: false, decidedBy: { kind: "unavailable", reason } };
}

type Ending = Pick<FinalEntry, "event" | "resolution">;

export function endingOf(outcome: Outcome): Ending {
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
    default:
      return answered(outcome);
  }
}

function answered(outcome: Outcome): Ending {
  if (!outcome.approved) {
    const isUnavailable = finalDecider(outcome.decidedBy)?.kind === "unavailable";
    const refusal = outcome.reason ? "denied_with_reason" : "denied";
    return {
      event: "permission_request.denied",
      resolution: isUnavailable ? "confirmation_unavailable" : refusal,
    };
  }
  const span = outcome.savedTo ? "approved_always" : "approved_for_session";
  return { event: "permission_request.approved", resolution: outcome.grants ? span : "approved" };
}

const ON_THE_BUS: Readonly<Record<DecisionSource["kind"], readonly [approved: string, refused: string]>> = {
  user: ["user_approved", "user_denied"],
  // A parent that does not say who decided is taken at its word, as a human would be.
  forwarded: ["user_approved", "user_denied"],
  authorizer: ["authorizer_allowed", "authorizer_denied"],
  rule: ["policy_allow", "policy_deny"],
  session_approval: ["session_approved", "gate_error"],
  yolo: ["auto_approved", "gate_error"],
  infrastructure_read: ["infrastructure_auto_allowed", "gate_error"],
  unavailable: ["gate_error", "confirmation_unavailable"],
  unanswered: ["gate_error", "prompt_unanswered"],
  gate_error: ["gate_error", "gate_error"],
};

/** The `resolution` of a `permissions:decision` event. */
export function resolutionOf(outcome: Outcome): string {
  const { kind } = finalDecider(outcome.decidedBy) ?? outcome.decidedBy;
  if (kind === "user" && outcome.approved && outcome.grants) return "user_approved_for_session";
  return ON_THE_BUS[kind][outcome.approved ? 0 : 1];
}
