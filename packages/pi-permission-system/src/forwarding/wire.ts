/** What the request and response files hold. */
import { parseDecisionSource } from "@pi-permissions/review-log";
import type { Outcome, Request, Subject } from "../ask/request.ts";
import { grantsShape, requestShape } from "./request-shape.ts";
import { anything, count, flag, oneOf, optional, record, text } from "./shape.ts";

/** In characters. A command is always sent whole, but a file's new content is only there to be looked at. */
const LARGEST_CHANGE = 4_000_000;
const EXCERPT = 2000;

export function encodeRequest(request: Request, targetSessionId: string): object {
  const { id, source, requester, findings } = request;
  return {
    id,
    createdAt: Date.now(),
    requesterSessionId: requester.sessionId,
    targetSessionId,
    requesterAgentName: requester.agentName,
    source,
    surface: findings[0]?.surface,
    value: findings[0]?.value.slice(0, EXCERPT),
    pid: process.pid,
    request: { ...request, subject: bounded(request), route: [...request.route, requester.sessionId] },
  };
}

/** Part of a change would show as a diff that deletes the rest, so too large a one is described instead. */
function bounded({ subject, toolName }: Request): Subject {
  if (subject.kind !== "file" || !subject.change) return subject;
  const { change } = subject;
  const texts =
    change.kind === "write" ? [change.content] : change.edits.flatMap((edit) => [edit.newText, edit.oldText]);
  const size = texts.reduce((sum, { length }) => sum + length, 0);
  if (size <= LARGEST_CHANGE) return subject;
  const heading = `${toolName} ${subject.path}: the change is too large to show (${size} characters). It starts:`;
  return { kind: "other", preview: `${heading}\n${texts[0]?.slice(0, EXCERPT)}` };
}

const requestFile = record({ id: text, targetSessionId: text, pid: count, request: requestShape });

/** Throws unless this is a whole request, under its own name, for this session. */
export function decodeRequest(
  json: unknown,
  id: string,
  sessionId: string,
): { request: Request; pid: number } {
  const file = requestFile.read(json, "file");
  if (file.id !== id || file.request.id !== id) throw new Error("its id is not the name of its file");
  if (file.targetSessionId !== sessionId) throw new Error("it is meant for another session");
  // With nothing to clear, "every finding is allowed" would be true.
  if (file.request.findings.length === 0) throw new Error("it has no findings");
  if (file.request.route.length === 0) throw new Error("it has no route");
  return file;
}

const state = oneOf(
  "approved",
  "approved_for_session",
  "approved_for_serving_session",
  "denied",
  "denied_with_reason",
);

export function stateOf(outcome: Outcome): ReturnType<typeof state.read> {
  if (outcome.approved) return outcome.grants?.length ? "approved_for_session" : "approved";
  return outcome.reason ? "denied_with_reason" : "denied";
}

export function encodeResponse(outcome: Outcome, responderSessionId: string): object {
  return {
    approved: outcome.approved,
    state: stateOf(outcome),
    ...(outcome.approved ? { grants: outcome.grants } : { denialReason: outcome.reason }),
    responderSessionId,
    respondedAt: Date.now(),
    decidedBy: outcome.decidedBy,
  };
}

const responseFile = record({
  approved: flag,
  state,
  denialReason: optional(text),
  grants: optional(grantsShape),
  responderSessionId: text,
  decidedBy: anything,
});

/** Throws unless this is a whole answer from the session that was asked. */
export function decodeResponse(json: unknown, request: Request, responderSessionId: string): Outcome {
  const file = responseFile.read(json, "file");
  if (file.responderSessionId !== responderSessionId) throw new Error("it comes from another session");
  if (file.approved !== file.state.startsWith("approved")) throw new Error("it contradicts itself");
  const decision = parseDecisionSource(file.decidedBy) ?? null;
  // Nobody decided, so there is no decision to nest, and it must not pass for a refusal.
  if (decision?.kind === "unavailable") return { approved: false, decidedBy: decision };
  const decidedBy = { kind: "forwarded", responderSessionId, decision } as const;
  if (!file.approved) return { approved: false, decidedBy, reason: file.denialReason };
  if (file.state !== "approved_for_session") return { approved: true, decidedBy };
  return { approved: true, decidedBy, grants: file.grants ?? request.grants };
}
