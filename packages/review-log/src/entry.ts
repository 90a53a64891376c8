import type { Call, LoggedGrant } from "./call.ts";
import type { DecisionSource } from "./decision-source.ts";

/** Any entry that the gate writes to the review log. */
export type LogEntry =
  FinalEntry | WaitingEntry | ForwardingEntry | ChainEntry | SessionEntry | CheckpointEntry;

/** @deprecated Use `LogEntry`. */
export type Entry = LogEntry;

export type FinalEvent = `permission_request.${
  | "allowed"
  | "approved"
  | "denied"
  | "blocked"
  | "session_approved"
  | "auto_approved"
  | "infrastructure_auto_allowed"}`;

/** How a call ended. Each call has exactly one. */
export interface FinalEntry extends Call {
  readonly event: FinalEvent;
  readonly decidedBy: DecisionSource;
  readonly sessionId: string;
  /** The session's working directory. */
  readonly cwd: string;
  readonly resolution?: string | undefined;
  readonly denialReason?: string | undefined;
  /** The id of the checkpoint that was taken before the call ran. It is kept only if the call changes a file. */
  readonly checkpoint?: string | undefined;
}

/** A call has ended and changed files, so its checkpoint is kept. */
interface CheckpointEntry extends Pick<FinalEntry, "sessionId" | "cwd"> {
  readonly event: "checkpoint.saved";
  readonly checkpoint: string;
}

interface WaitingEntry extends Call, Pick<FinalEntry, "sessionId" | "cwd"> {
  readonly event: "permission_request.waiting";
}

type ForwardingEntry = Partial<Omit<FinalEntry, "event" | "decidedBy" | "sessionId" | "cwd">> & {
  readonly sessionId?: string | undefined;
  readonly cwd?: string | undefined;
  readonly targetSessionId?: string | undefined;
  readonly responderSessionId?: string | undefined;
  readonly requesterAgentName?: string | null | undefined;
  readonly reason?: string | undefined;
  readonly grants?: readonly LoggedGrant[] | undefined;
} & (
    | {
        /** A parent's answer. The call's own final entry is written by the child. */
        readonly event: `forwarded_permission.${"approved" | "denied" | "auto_approved" | "auto_denied"}`;
        readonly requestId: string;
        readonly decidedBy: DecisionSource;
      }
    | {
        readonly event: `forwarded_permission.${
          | "request_created"
          | "request_rejected"
          | "response_received"
          | "response_timed_out"
          | "no_serving_session"
          | "serving_started"
          | "serving_stopped"
          | "prompted"
          | "session_recorded"}`;
        readonly decidedBy?: DecisionSource | undefined;
      }
  );

interface ChainEntry {
  readonly event: `authorizer_chain_${"resolved" | "delegated" | "unregistered_link" | "link_failed"}`;
  readonly requestId?: string | undefined;
  readonly sessionId?: string | undefined;
  /** The authorizers that were consulted, in order. The stored format calls them links. */
  readonly links?: readonly string[] | undefined;
  readonly name?: string | undefined;
  readonly reason?: string | undefined;
}

interface SessionEntry {
  readonly event:
    | "config.resolved"
    | "project_trust.skipped"
    | "project_trust.accepted"
    | "authorizer_link_vacant"
    | "child_node_absent";
  readonly sessionId?: string | undefined;
  readonly cwd?: string | undefined;
  readonly files?: readonly string[] | undefined;
  readonly name?: string | undefined;
  readonly reason?: string | undefined;
}

/** A line of a log, as it is read back. */
export type LoggedEntry = LoggedDecision | LoggedEvent;

/** A final entry. Older logs lack some fields, so only the event is certain. */
export interface LoggedDecision extends Partial<Omit<FinalEntry, "event">> {
  readonly kind: "decision";
  readonly timestamp: string;
  readonly event: FinalEvent;
  /** Whether the call ran. */
  readonly allowed: boolean;
  /** The fields in which something was masked or cut, so they no longer say exactly what was asked. */
  readonly altered: readonly string[];
}

/** An entry of the log that is not a final decision, such as the start of a session. */
export interface LoggedEvent {
  readonly kind: "event";
  readonly timestamp: string;
  readonly event: string;
  readonly fields: Readonly<Record<string, unknown>>;
}
