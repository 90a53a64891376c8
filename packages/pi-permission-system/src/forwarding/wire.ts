/** What the request and response files hold. */

import { parseDecisionSource } from "@pi-permissions/review-log";
import * as v from "valibot";
import type { Outcome, Request } from "../common/request.ts";
import * as schema from "./request-schema.ts";

/** The limit, in characters, on content that is sent only to be shown. A command is always sent whole. */
const LARGEST_SHOWN = 4_000_000;
const EXCERPT = 2000;

/** Throws an error that names the first field that does not fit. It never quotes a value, which may be a secret. */
function parse<T>(fileSchema: v.GenericSchema<unknown, T>, json: unknown): T {
  const { success, output, issues } = v.safeParse(fileSchema, json, { abortEarly: true });
  if (success) return output;
  throw new Error(`its field ${v.getDotPath(issues[0]) ?? "at the top"} is missing or has the wrong type`);
}

const heartbeatFile = v.object({ pid: schema.count, updatedAt: schema.count });

export function decodeHeartbeat(json: unknown): { pid: number; updatedAt: number } {
  return parse(heartbeatFile, json);
}

export function encodeRequest(own: Request, targetSessionId: string): object {
  const request = { ...own, subject: bounded(own), route: [...own.route, own.requester.sessionId] };
  return { id: request.id, targetSessionId, pid: process.pid, request };
}

/** A change that is too large is replaced by a description, since part of it would look like a deletion of the rest. */
function bounded({ subject, toolName }: Request): Request["subject"] {
  const texts = previewTexts(subject);
  const size = texts.reduce((sum, { length }) => sum + length, 0);
  if (size <= LARGEST_SHOWN) return subject;
  const what = subject.kind === "file" ? `${toolName} ${subject.path}: the change` : "The input";
  const heading = `${what} is too large to show (${size} characters). It starts:`;
  return { kind: "other", preview: `${heading}\n${texts[0]?.slice(0, EXCERPT)}` };
}

function previewTexts(subject: Request["subject"]): string[] {
  switch (subject.kind) {
    case "command":
    case "skill":
      return [];
    case "other":
      return [subject.preview ?? "", subject.whole ?? ""];
    case "file":
      if (subject.change?.kind === "write") return [subject.change.content];
      return subject.change?.edits.flatMap((edit) => [edit.newText, edit.oldText]) ?? [];
  }
}

const requestFile = v.object({
  id: v.string(),
  targetSessionId: v.string(),
  pid: schema.count,
  request: schema.request,
});

/** Throws unless this is a whole request, under its own name, for this session. */
export function decodeRequest(
  json: unknown,
  id: string,
  sessionId: string,
): { request: Request; pid: number } {
  const file = parse(requestFile, json);
  if (file.id !== id || file.request.id !== id) throw new Error("its id is not the name of its file");
  if (file.targetSessionId !== sessionId) throw new Error("it is meant for another session");
  // With nothing to clear, "every finding is allowed" would be true.
  if (file.request.findings.length === 0) throw new Error("it has no findings");
  if (file.request.route.length === 0) throw new Error("it has no route");
  return file;
}

const state = v.picklist([
  "approved",
  "approved_for_session",
  "approved_for_serving_session",
  "denied",
  "denied_with_reason",
]);

export function stateOf(outcome: Outcome): v.InferOutput<typeof state> {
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

const responseFile = v.object({
  approved: v.boolean(),
  state,
  denialReason: v.optional(v.string()),
  grants: v.optional(schema.grants),
  savedTo: v.optional(v.string()),
  responderSessionId: v.string(),
  decidedBy: v.optional(v.unknown()),
});

/** Throws unless this is a whole answer from the session that was asked. */
export function decodeResponse(json: unknown, request: Request, responderSessionId: string): Outcome {
  const file = parse(responseFile, json);
  if (file.responderSessionId !== responderSessionId) throw new Error("it comes from another session");
  if (file.approved !== file.state.startsWith("approved")) throw new Error("it contradicts itself");
  const decision = parseDecisionSource(file.decidedBy) ?? null;
  // Nobody decided, so this is not wrapped as a forwarded decision, which would look like the parent's refusal.
  if (decision?.kind === "unavailable") return { approved: false, decidedBy: decision };
  const decidedBy = { kind: "forwarded", responderSessionId, decision } as const;
  if (!file.approved) return { approved: false, decidedBy, reason: file.denialReason };
  if (file.state !== "approved_for_session") return { approved: true, decidedBy };
  return { approved: true, decidedBy, grants: file.grants ?? request.grants, savedTo: file.savedTo };
}
