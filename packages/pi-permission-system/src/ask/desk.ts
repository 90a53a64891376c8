import type { Link } from "@pi-permissions/judge";
import type { Grant } from "@pi-permissions/policy-core";
import type { Log } from "@pi-permissions/review-log";
import type { ToolCall } from "../access/index.ts";
import type { ConfigStore, Place } from "../config/index.ts";
import type { AskHuman } from "./question.ts";
import type { Outcome, Request } from "./request.ts";

/** What deciding needs from the session that it happens in. */
export interface Desk {
  readonly sessionId: string;
  readonly place: Place;
  readonly store: ConfigStore;
  readonly grants: Grants;
  /** What each subagent was granted, by its session. It holds them itself, but may have more asks queued here. */
  readonly subagentGrants: Map<string, Grants>;
  readonly log: Log;
  /** Absent in a session that has no UI. */
  readonly askHuman: AskHuman | undefined;
  /** The way to a parent session, if this is a subagent with no human of its own. */
  parent(): ((request: Request, signal: AbortSignal | undefined) => Promise<Outcome>) | undefined;
  findLink(name: string): Link<Request> | undefined;
  /** A sibling's own preview of its tool's input. */
  formatInput(call: ToolCall): string | undefined;
  emit(channel: "permissions:ui_prompt" | "permissions:decision", payload: object): void;
  /** Says each message once. */
  warn(message: string): void;
}

/** The grants that last until the session ends. */
export interface Grants {
  list(): readonly Grant[];
  add(grants: readonly Grant[]): void;
  revoke(grant: Grant): void;
}

/** The grants of the session that a request comes from. */
export function grantsOf({ route, requester }: Request, desk: Desk): Grants {
  if (route.length === 0) return desk.grants;
  const grants = desk.subagentGrants.get(requester.sessionId) ?? createGrants();
  desk.subagentGrants.set(requester.sessionId, grants);
  return grants;
}

export function createGrants(): Grants {
  // Replaced and never edited, so that whatever was compiled from one list stays true of it.
  let held: readonly Grant[] = [];
  const without = (gone: readonly Grant[]): Grant[] =>
    held.filter(
      (kept) => !gone.some(({ surface, pattern }) => surface === kept.surface && pattern === kept.pattern),
    );
  return {
    list: () => held,
    add(grants) {
      held = [...without(grants), ...grants];
    },
    revoke(grant) {
      held = without([grant]);
    },
  };
}
