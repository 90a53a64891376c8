import type { Finding, Grant } from "@pi-permissions/policy-core";
import type { DecisionSource } from "@pi-permissions/review-log";

/** One call that needs somebody's say. Plain data: it is forwarded to a parent session as JSON. */
export interface Request {
  readonly id: string;
  readonly source: "tool_call" | "skill_input" | "skill_read";
  readonly requester: Requester;
  readonly toolName: string;
  readonly toolCallId?: string | undefined;
  readonly subject: Subject;
  /** Every finding that asks. Whoever allows the call clears them all. */
  readonly findings: readonly Finding[];
  /** Grants that together cover the findings. Empty if the call can only be allowed once. */
  readonly grants: readonly Grant[];
  /** The sessions that passed it on, requester first. Empty in the requester's own session. */
  readonly route: readonly string[];
}

export interface Requester {
  readonly sessionId: string;
  readonly agentName: string | null;
  /** What its spawner calls a subagent that has no agent name. It is only shown. */
  readonly label?: string | undefined;
  readonly cwd: string;
}

/** What the human is shown of the call. */
export type Subject =
  /** The findings' spans point into `command`. `cwd` is set if it is not the requester's own. */
  | { readonly kind: "command"; readonly command: string; readonly cwd?: string | undefined }
  | { readonly kind: "file"; readonly path: string; readonly change?: Change | undefined }
  | { readonly kind: "skill"; readonly name: string }
  /** If a sibling's formatter wrote the preview, `whole` is the input itself, as JSON. */
  | { readonly kind: "other"; readonly preview: string; readonly whole?: string | undefined };

/** The diff is made when it is shown, against the file at `real` as it is then. */
export type Change =
  | { readonly kind: "write"; readonly real: string; readonly content: string }
  | {
      readonly kind: "edit";
      readonly real: string;
      readonly edits: readonly { readonly oldText: string; readonly newText: string }[];
    };

/** How a request ended, and who ended it. */
export type Outcome =
  | {
      readonly approved: true;
      readonly decidedBy: DecisionSource;
      /** What the requester's session may do from now on without asking. */
      readonly grants?: readonly Grant[] | undefined;
      /** The config file that the grants were saved to, if they are to outlast the session. */
      readonly savedTo?: string | undefined;
    }
  | { readonly approved: false; readonly decidedBy: DecisionSource; readonly reason?: string | undefined };
