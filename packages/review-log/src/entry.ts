import type { DecisionSource } from "./decision-source.ts";

/** Whatever the gate writes to the review log. */
export type Entry = FinalEntry | WaitingEntry | ForwardingEntry | ChainEntry | SessionEntry;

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
}

interface WaitingEntry extends Call {
  readonly event: "permission_request.waiting";
  readonly sessionId: string;
  readonly cwd: string;
}

/** What was asked for. `toolName` with `command`, `commandCwd`, `path` and `input` is enough to replay it. */
export interface Call {
  readonly requestId: string;
  readonly source?: string | undefined;
  readonly agentName?: string | null | undefined;
  readonly toolCallId?: string | undefined;
  readonly toolName?: string | undefined;
  readonly invokedToolName?: string | undefined;
  readonly skillName?: string | undefined;
  readonly path?: string | undefined;
  readonly command?: string | undefined;
  /** The shell tool's own working directory argument, as given. */
  readonly commandCwd?: string | undefined;
  readonly target?: string | undefined;
  /** The input of a tool that a command or a path does not describe, such as an MCP call. */
  readonly input?: Readonly<Record<string, unknown>> | undefined;
  readonly toolInputPreview?: string | undefined;
  readonly surface?: string | undefined;
  readonly matchedPattern?: string | null | undefined;
  readonly executedUnit?: string | undefined;
  readonly commandContext?: string | undefined;
  readonly forwarded?: boolean | undefined;
  readonly requesterSessionId?: string | undefined;
  /** The findings that stopped the call. */
  readonly findings?: readonly LoggedFinding[] | undefined;
  /** Rules that would have let it through. */
  readonly suggestedGrants?: readonly LoggedGrant[] | undefined;
}

export interface LoggedFinding {
  readonly action: "allow" | "ask" | "deny";
  readonly surface: string;
  readonly value: string;
  readonly pattern: string;
  readonly origin: string;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
}

export interface LoggedGrant {
  readonly surface: string;
  readonly pattern: string;
}

type ForwardingEntry = Partial<Call> & {
  readonly sessionId?: string | undefined;
  readonly cwd?: string | undefined;
  readonly targetSessionId?: string | undefined;
  readonly responderSessionId?: string | undefined;
  readonly requesterAgentName?: string | null | undefined;
  readonly resolution?: string | undefined;
  readonly reason?: string | undefined;
  readonly denialReason?: string | undefined;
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
  /** The links that were consulted, in order. */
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
  /** The fields in which something was masked or cut, so that they no longer say exactly what was asked. */
  readonly altered: readonly string[];
}

export interface LoggedEvent {
  readonly kind: "event";
  readonly timestamp: string;
  readonly event: string;
  readonly fields: Readonly<Record<string, unknown>>;
}
