/** What the request and response files hold. */
import { parseDecisionSource } from "@pi-permissions/review-log";
import { detailsOf } from "../ask/details.ts";
import type { Outcome, Request, Subject } from "../ask/request.ts";
import { grantsShape, requestShape } from "./request-shape.ts";
import { anything, count, flag, oneOf, optional, record, text } from "./shape.ts";

/** In characters. A command is always sent whole, but new content and other input are only there to be looked at. */
const LARGEST_SHOWN = 4_000_000;
const EXCERPT = 2000;
const SUMMARY_ITEMS = 20;

export function encodeRequest(own: Request, targetSessionId: string): object {
  const { sessionId, agentName, cwd } = own.requester;
  const request = { ...own, subject: bounded(own), route: [...own.route, sessionId] };
  const { source, surface, value, payload, sessionApproval, accessIntent } = detailsOf(request);
  const intent = { ...accessIntent, requesterCwd: cwd, principal: { sessionId, agentName } };
  return {
    id: request.id,
    createdAt: Date.now(),
    requesterSessionId: sessionId,
    targetSessionId,
    requesterAgentName: agentName,
    ...abridged({ source, surface, value, payload, sessionApproval, accessIntent: intent }),
    pid: process.pid,
    request,
  };
}

/** These fields repeat the request for other readers. Whole, they would multiply the size of a large one. */
function abridged(summary: object): object {
  const cut = (_key: string, value: unknown): unknown => {
    if (Array.isArray(value)) return value.slice(0, SUMMARY_ITEMS);
    return typeof value === "string" && value.length > EXCERPT ? `${value.slice(0, EXCERPT)}…` : value;
  };
  return JSON.parse(JSON.stringify(summary, cut));
}

/** Part of a change would show as a diff that deletes the rest, so too large a one is described instead. */
function bounded({ subject, toolName }: Request): Subject {
  const texts = onlyShown(subject);
  const size = texts.reduce((sum, { length }) => sum + length, 0);
  if (size <= LARGEST_SHOWN) return subject;
  const what = subject.kind === "file" ? `${toolName} ${subject.path}: the change` : "The input";
  const heading = `${what} is too large to show (${size} characters). It starts:`;
  return { kind: "other", preview: `${heading}\n${texts[0]?.slice(0, EXCERPT)}` };
}

function onlyShown(subject: Subject): string[] {
  if (subject.kind === "other") return [subject.preview, subject.whole ?? ""];
  const change = subject.kind === "file" ? subject.change : undefined;
  if (!change) return [];
  return change.kind === "write"
    ? [change.content]
    : change.edits.flatMap((edit) => [edit.newText, edit.oldText]);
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
    ...(outcome.approved
      ? { grants: outcome.grants, savedTo: outcome.savedTo }
      : { denialReason: outcome.reason }),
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
  savedTo: optional(text),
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
  return { approved: true, decidedBy, grants: file.grants ?? request.grants, savedTo: file.savedTo };
}
