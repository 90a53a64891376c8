import type { Grant } from "@pi-permissions/policy-core";
import type { Request } from "./request.ts";

/** A request on its way to the human. */
export interface Question {
  readonly request: Request;
  /** Why the links left it to the human, such as the Judge's reason. */
  readonly notes: readonly string[];
  readonly signal: AbortSignal | undefined;
  /** Where "always" can be saved. Empty if nowhere. */
  readonly lasting: readonly LastingScope[];
  /** Whether these grants, which the human may have edited, cover every asking part. */
  covers(grants: readonly Grant[]): boolean;
  /** Whether a grant or a rule made since has settled it. */
  isSettled(): boolean;
  /** Called when it comes on screen. */
  onShown(): void;
  /** Called with the human's choice, before the rest of the queue is reconsidered. */
  onChoice(choice: Choice): void | Promise<void>;
}

export type LastingScope = "project" | "global";

export type Choice =
  | { readonly kind: "once" }
  /** For a forwarded request, `serving` keeps the grants here, for every subagent. */
  | { readonly kind: "session"; readonly grants: readonly Grant[]; readonly serving?: boolean }
  | { readonly kind: "always"; readonly grants: readonly Grant[]; readonly scope: LastingScope }
  | { readonly kind: "deny"; readonly reason?: string | undefined };

export type Answer =
  | { readonly kind: "chosen"; readonly choice: Choice; readonly via: "dialog" | "select" }
  /** `isSettled` became true while it waited. */
  | { readonly kind: "settled" }
  | { readonly kind: "unanswered"; readonly timeoutMs: number }
  /** The call was aborted, the session ended or the UI failed. */
  | { readonly kind: "withdrawn"; readonly reason: string };

export type AskHuman = (question: Question) => Promise<Answer>;

/** The settings that shape the asking. */
export interface PromptSettings {
  readonly doublePressToConfirm: boolean;
  readonly promptMaxRows: number;
  readonly promptFieldMaxWidth: number;
  readonly promptTimeoutMs?: number | undefined;
  readonly promptNotifications: readonly ("bell" | "osc9" | "osc777")[];
}
