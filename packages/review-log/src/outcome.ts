import type { LoggedGrant } from "./call.ts";
import { type DecisionSource, finalDecider } from "./decision-source.ts";
import type { FinalEntry } from "./entry.ts";

/** Whether a call may run, and who decided that. Rules, authorizers, humans and parent sessions all answer with one. */
export type Outcome =
  | {
      readonly approved: true;
      readonly decidedBy: DecisionSource;
      /** What the requester's session may do from now on without asking. */
      readonly grants?: readonly LoggedGrant[] | undefined;
      /** The config file that the grants were saved to, if they are to outlast the session. */
      readonly savedTo?: string | undefined;
    }
  | { readonly approved: false; readonly decidedBy: DecisionSource; readonly reason?: string | undefined };

type EventFields = Pick<FinalEntry, "event" | "resolution">;

/** The event under which a call with this outcome is logged. */
export function finalEventOf(outcome: Outcome): EventFields {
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

function answered(outcome: Outcome): EventFields {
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
