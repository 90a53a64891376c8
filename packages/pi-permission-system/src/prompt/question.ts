import type { ConfigScope } from "@pi-permissions/gate";
import type { Grant, Settings } from "@pi-permissions/policy-core";
import type { Outcome, Request } from "../common/request.ts";

/** A request on its way to the human. */
export interface Question {
  readonly request: Request;
  /** Why the authorizers left it to the human, such as the Judge's reason. */
  readonly notes: readonly string[];
  readonly signal: AbortSignal | undefined;
  /** The scopes in which an "always" answer can be saved. */
  readonly saveScopes: readonly ConfigScope[];
  /** Whether these grants, which the human may have edited, cover every finding. */
  covers(grants: readonly Grant[]): boolean;
  /** The outcome, if a grant or a rule that was made in the meantime has decided the request. */
  outcomeByPolicy(): Outcome | undefined;
  /** Called when the question comes on screen. */
  onShown(): void;
  /** Called when the human first responds to it. From then on it has no time limit. */
  onAttended(): void;
  /** Makes the human's choice take effect. The rest of the queue is reconsidered afterwards. */
  apply(choice: Choice): Promise<Outcome>;
}

export type AskHuman = (question: Question) => Promise<Outcome>;

/** The options that allow more than this call. `serving` keeps a subagent's grants in this session, for every subagent. */
export type GrantOption = "session" | "serving" | ConfigScope;

/** What the human picked. The option `all` denies every question that waits. */
export interface Choice {
  readonly option: "once" | GrantOption | "deny" | "all";
  /** The request's grants, as the human has edited them. */
  readonly grants: readonly Grant[];
  /** Why the human denies it. */
  readonly reason?: string | undefined;
  readonly via: "dialog" | "select";
}

export type PromptSettings = Pick<
  Settings,
  "doublePressToConfirm" | "promptMaxRows" | "promptFieldMaxWidth" | "promptTimeoutMs" | "promptNotifications"
>;
