/** The parent's handling of requests. Each request file is decided once, and watched until its subagent is done. */
import { isHumanDecision } from "@pi-permissions/review-log";
import { failed, messageOf, type Outcome, type Request, unavailable } from "../common/request.ts";
import {
  isMessageName,
  list,
  type Mailbox,
  modifiedAt,
  readJson,
  remove,
  removeRequest,
  writeJson,
} from "./files.ts";
import { seemsAlive, watchHeartbeat } from "./heartbeat.ts";
import type { ServeOptions } from "./options.ts";
import { decodeRequest, encodeResponse, stateOf } from "./wire.ts";

export interface Inbox {
  check(): void;
  close(): void;
}

interface InboxEntry {
  readonly isAlive: ReturnType<typeof watchHeartbeat>;
  readonly pid?: number;
  /** Ends the request without a decision. It does nothing once there is one. */
  withdraw?(reason: string): void;
  /** Whether the decision has been written to a response file. */
  isAnswered?(): boolean;
}

export function openInbox(box: Mailbox, options: ServeOptions): Inbox {
  const entries = new Map<string, InboxEntry>();
  const discard = (name: string, reason: string): void => {
    entries.get(name)?.withdraw?.(reason);
    removeRequest(box, name);
    // The entry is kept if its file could not be removed, so that the file is not taken for a new request.
    if (modifiedAt(box.requests, name) === undefined) entries.delete(name);
  };
  return {
    check() {
      for (const [name, { isAlive, pid, isAnswered }] of entries) {
        const updatedAt = modifiedAt(box.requests, name);
        // A subagent that has taken its answer asks again under the same name if the call's checkpoint fails.
        if (isAnswered?.() && modifiedAt(box.responses, name) === undefined) entries.delete(name);
        else if (updatedAt === undefined) discard(name, "the subagent stopped waiting");
        else if (!isAlive(updatedAt, pid)) discard(name, "the subagent is no longer running");
      }
      for (const name of list(box.requests)) {
        if (!entries.has(name) && !name.endsWith(".tmp")) entries.set(name, receive(box, name, options));
      }
    },
    close() {
      for (const entry of entries.values())
        entry.withdraw?.("the parent session ended before anybody answered");
    },
  };
}

function receive(box: Mailbox, name: string, options: ServeOptions): InboxEntry {
  const { sessionId, log } = options;
  const id = name.replace(/\.json$/, "");
  const isAlive = watchHeartbeat();
  try {
    if (!isMessageName(name)) throw new Error("its name is not that of a request");
    const json = readJson(box.requests, name);
    // Either the child has just left, or this session answered before it was reloaded.
    if (json === undefined || modifiedAt(box.responses, name) !== undefined) return { isAlive };
    const { request, pid } = decodeRequest(json, id, sessionId);
    if (!seemsAlive(modifiedAt(box.requests, name) ?? 0, pid))
      throw new Error("its subagent is no longer running");
    return { isAlive, pid, ...decideOnce(box, request, options) };
  } catch (error) {
    const reason = `the parent session ignored the request, because ${messageOf(error)}`;
    log({ event: "forwarded_permission.request_rejected", requestId: id, sessionId, reason });
    if (isMessageName(name)) respond(box, id, unavailable(reason), options);
    return { isAlive };
  }
}

/** Starts deciding. Only the first outcome is sent. */
function decideOnce(box: Mailbox, request: Request, options: ServeOptions): Partial<InboxEntry> {
  const withdrawn = new AbortController();
  let [hasEnded, isAnswered] = [false, false];
  const end = (outcome: Outcome): void => {
    if (hasEnded) return;
    hasEnded = true;
    record(request, outcome, options);
    isAnswered = respond(box, request.id, outcome, options);
  };
  const decide = async (): Promise<Outcome> => options.decide(request, withdrawn.signal);
  decide().then(end, (error) => end(failed(error)));
  const withdraw = (reason: string): void => {
    if (hasEnded) return;
    end(unavailable(reason));
    withdrawn.abort(new Error(reason));
  };
  return { withdraw, isAnswered: () => isAnswered };
}

/** Returns whether the answer was written. */
function respond(box: Mailbox, id: string, outcome: Outcome, { sessionId, log }: ServeOptions): boolean {
  try {
    writeJson(box.responses, `${id}.json`, encodeResponse(outcome, sessionId));
    return true;
  } catch (error) {
    // The child sees its request vanish, and so does not wait for an answer that cannot come.
    remove(box.requests, `${id}.json`);
    const reason = `the answer could not be written: ${messageOf(error)}`;
    log({ event: "forwarded_permission.request_rejected", requestId: id, sessionId, reason });
    return false;
  }
}

function record(request: Request, outcome: Outcome, { sessionId, log }: ServeOptions): void {
  const { requester, subject } = request;
  const { decidedBy } = outcome;
  const by = isHumanDecision(decidedBy) ? "" : "auto_";
  log({
    event: `forwarded_permission.${by}${outcome.approved ? "approved" : "denied"}`,
    requestId: request.id,
    sessionId,
    requesterSessionId: requester.sessionId,
    requesterAgentName: requester.agentName,
    cwd: requester.cwd,
    source: request.source,
    toolName: request.toolName,
    command: subject.kind === "command" ? subject.command : undefined,
    path: subject.kind === "file" ? subject.path : undefined,
    resolution: decidedBy.kind === "unavailable" ? "confirmation_unavailable" : stateOf(outcome),
    denialReason: outcome.approved ? undefined : outcome.reason,
    decidedBy,
  });
}
