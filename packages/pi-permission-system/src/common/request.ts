import type { Containment, IdentifiedCall, Subject } from "@pi-permissions/gate";
import type { Finding, Grant } from "@pi-permissions/policy-core";
import { finalDecider, type Outcome } from "@pi-permissions/review-log";

export type { Outcome };

/** A tool call, and where in the session it comes from. */
export interface IncomingCall extends IdentifiedCall {
  /** Set if another tool, such as codemode, makes the call. */
  readonly parentToolCallId?: string | undefined;
  readonly agentName: string | null;
  readonly signal?: AbortSignal | undefined;
  /** If a tool made the call, as a codemode script does, this aborts when that tool has ended. */
  readonly callerEnded?: AbortSignal | undefined;
}

/** A call that the policy asks about. It is plain data, because a subagent sends it to its parent as JSON. */
export interface Request {
  readonly id: string;
  readonly source: "tool_call" | "skill_input" | "skill_read";
  readonly requester: Requester;
  readonly toolName: string;
  readonly toolCallId?: string | undefined;
  /** For a command, the spans of the findings point into its text. */
  readonly subject: Subject & InputPreview;
  /** Where a command would run. `running` means that it runs in the sandbox, and one of its connections waits. */
  readonly containment?: Containment["kind"] | "running" | undefined;
  /** The directories outside the project in which an approval lets a contained command create any file. */
  readonly opens?: readonly string[] | undefined;
  /** Whether a checkpoint will cover what the call may change. Only the Judge reads this. */
  readonly checkpointed?: boolean | undefined;
  /** Every finding that asks. Whoever allows the call clears them all. */
  readonly findings: readonly Finding[];
  /** Grants that together cover the findings. Empty if the call can only be allowed once. */
  readonly grants: readonly Grant[];
  /** The sessions that forwarded it, starting with the requester. Empty in the requester's own session. */
  readonly route: readonly string[];
}

interface Requester {
  readonly sessionId: string;
  readonly agentName: string | null;
  /** What a subagent of an earlier release is called by its spawner. It is only shown. */
  readonly label?: string | undefined;
  readonly cwd: string;
}

/** What the human is shown of a subject of the kind `other`. */
export interface InputPreview {
  readonly preview?: string | undefined;
  /** The input as JSON, if another extension wrote the preview. */
  readonly whole?: string | undefined;
}

export function isAllowedByJudge({ approved, decidedBy }: Outcome): boolean {
  const decider = finalDecider(decidedBy);
  return approved && decider?.kind === "authorizer" && decider.name === "judge";
}

/** The refusal of a call that nobody could decide. */
export function unavailable(reason: string): Outcome {
  return { approved: false, decidedBy: { kind: "unavailable", reason } };
}

/** The refusal of a call whose check threw an error. */
export function failed(error: unknown): Outcome {
  return { approved: false, decidedBy: { kind: "gate_error", reason: messageOf(error) } };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
