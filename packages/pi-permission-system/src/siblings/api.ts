/** The API for siblings, which are the other extensions that are loaded in the same pi. */
import type { Action, Origin } from "@pi-permissions/policy-core";
import type { AuthorizerLog } from "@pi-permissions/review-log";
import type { PromptDetails } from "./details.ts";

/** Each `register…` returns a function that undoes it, and throws if the name is taken. */
export interface PermissionsService extends PermissionQuery {
  isToolFullyDenied(tool: string, agentName?: string): boolean;
  /** Gives the human a preview of a tool's input. */
  registerToolInputFormatter(tool: string, format: InputReader): () => void;
  /** Names the path that a tool opens, so that the path rules apply to it. */
  registerToolAccessExtractor(tool: string, extract: InputReader): () => void;
  /** The authorizer is consulted only if `authorizerChain` names it. */
  registerAuthorizer(name: string, authorize: Authorizer): () => void;
}

export interface PermissionQuery {
  checkPermission(surface: string, value?: string, agentName?: string): PermissionCheck;
  /** The action of the tool's catch-all rule. */
  getToolPermission(tool: string, agentName?: string): Action;
}

export interface PermissionCheck {
  readonly toolName: string;
  readonly state: Action;
  readonly source: "tool" | "bash" | "mcp" | "skill" | "special" | "default" | "session";
  readonly origin: Origin | "yolo";
  readonly matchedPattern?: string;
  readonly reason?: string;
  readonly command?: string;
  readonly target?: string;
}

export type InputReader = (input: Record<string, unknown>) => string | undefined;

export type Authorizer = (
  details: PromptDetails,
  query: PermissionQuery,
  log: AuthorizerLog,
) => AuthorizerVerdict | Promise<AuthorizerVerdict>;

export type AuthorizerVerdict =
  | { readonly kind: "allow" }
  | { readonly kind: "allow_units"; readonly units: readonly string[] }
  | { readonly kind: "deny"; readonly reason?: string }
  | { readonly kind: "defer" };
