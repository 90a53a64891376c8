import type { Gate, MergedConfig } from "@pi-permissions/gate";
import type { Authorizer } from "@pi-permissions/judge";
import type { Grant } from "@pi-permissions/policy-core";
import type { Log } from "@pi-permissions/review-log";
import type { Outcome, Request } from "../common/request.ts";
import type { AskHuman } from "../prompt/question.ts";
import type { Summary } from "../record/summary.ts";
import type { Emit } from "../siblings/events.ts";
import type { Registrations } from "../siblings/service.ts";
import type { CallCheckpoints } from "./checkpoints.ts";

/** Everything that deciding a call needs from its session. */
export interface GateSession {
  readonly id: string;
  readonly gate: Gate;
  readonly grants: Grants;
  /** The grants of each subagent, by its session id. They are kept here too, to decide its other queued asks. */
  readonly subagentGrants: Map<string, Grants>;
  readonly log: Log;
  readonly checkpoints: CallCheckpoints;
  readonly summary: Summary;
  readonly registered: Registrations;
  readonly emit: Emit;
  /** Absent in a session that has no UI. */
  readonly askHuman: AskHuman | undefined;
  /** Returns a function that asks the parent session, if this is a subagent with no human of its own. */
  parent(): ((request: Request, signal: AbortSignal | undefined) => Promise<Outcome>) | undefined;
  /** Stops the time limit of the subagent that sent this request. */
  keepSubagentWaiting(requestId: string): Promise<void>;
  findAuthorizer(name: string): Authorizer<Request> | undefined;
  /** Gives the Judge the final outcome of a request, so that it shows only an allow that was used. */
  tellJudge(requestId: string, outcome: Outcome): void;
  /** Receives the config that each call is assessed by, so that its problems can be shown. */
  onConfig(config: MergedConfig): void;
  /** Shows each message once. */
  warn(message: string): void;
}

/** The grants that last until the session ends. */
export interface Grants {
  list(): readonly Grant[];
  add(grants: readonly Grant[]): void;
  revoke(grant: Grant): void;
}

export function createGrants(): Grants {
  // The list is replaced and never edited, so that a matcher compiled from one list stays valid.
  let current: readonly Grant[] = [];
  const without = (gone: readonly Grant[]): Grant[] =>
    current.filter(
      (kept) => !gone.some(({ surface, pattern }) => surface === kept.surface && pattern === kept.pattern),
    );
  return {
    list: () => current,
    add(grants) {
      current = [...without(grants), ...grants];
    },
    revoke(grant) {
      current = without([grant]);
    },
  };
}

/** The grants of the session that a request comes from. */
export function grantsOf({ route, requester }: Request, session: GateSession): Grants {
  if (route.length === 0) return session.grants;
  const grants = session.subagentGrants.get(requester.sessionId) ?? createGrants();
  session.subagentGrants.set(requester.sessionId, grants);
  return grants;
}
