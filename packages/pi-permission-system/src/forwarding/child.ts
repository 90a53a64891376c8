/** The subagent's side of forwarding. It finds a serving session, writes the request and waits for the answer. */
import { lutimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, type Outcome, type Request, unavailable } from "../common/request.ts";
import {
  attendedName,
  heartbeatName,
  heartbeats,
  isMessageName,
  type Mailbox,
  mailbox,
  modifiedAt,
  pathIn,
  readJson,
  remove,
  removeRequest,
  writeJson,
} from "./files.ts";
import { POLL_MS, POLLS_UNTIL_DEAD, seemsAlive, watchHeartbeat } from "./heartbeat.ts";
import type { ForwardOptions } from "./options.ts";
import { ancestors, servingRegistry } from "./session-tree.ts";
import { decodeHeartbeat, decodeResponse, encodeRequest, stateOf } from "./wire.ts";

/** Throws if the call is aborted or the request cannot be posted. */
export async function askParent(request: Request, options: ForwardOptions): Promise<Outcome> {
  const { directory, sessionId, log } = options;
  const name = `${request.id}.json`;
  if (!isMessageName(name)) throw new Error("the request id cannot be used as a file name");

  const call = { requestId: request.id, sessionId, toolName: request.toolName };
  const candidates = ancestors(sessionId, options.parentId);
  const targetSessionId = await firstServing(candidates, options);
  if (targetSessionId === undefined) {
    log({ event: "forwarded_permission.no_serving_session", ...call, targetSessionId: candidates[0] });
    return unavailable(
      candidates.length > 0
        ? "the parent session is not running, or has no UI"
        : "the parent session is not known",
    );
  }

  const box = mailbox(directory, targetSessionId);
  try {
    // A response that exists before the request is written cannot be a real answer to it.
    remove(box.responses, name);
    writeJson(box.requests, name, encodeRequest(request, targetSessionId));
    log({ event: "forwarded_permission.request_created", ...call, targetSessionId });
    const end = await waitForAnswer(request, targetSessionId, box, options);
    if ("reason" in end) {
      log({ event: `forwarded_permission.${end.event}`, ...call, targetSessionId, reason: end.reason });
      return unavailable(end.reason);
    }
    const answer = { responderSessionId: targetSessionId, resolution: stateOf(end.outcome) };
    log({ event: "forwarded_permission.response_received", ...call, ...answer });
    return end.outcome;
  } finally {
    removeRequest(box, name);
  }
}

function heartbeatOf(directory: string, sessionId: string): { pid: number; updatedAt: number } | undefined {
  try {
    const json = readJson(heartbeats(directory), heartbeatName(sessionId));
    return json === undefined ? undefined : decodeHeartbeat(json);
  } catch {
    // A damaged heartbeat counts as missing. A live parent replaces it within a second.
    return undefined;
  }
}

/** Waits a little, because a parent that is starting or reloading has no heartbeat yet. */
async function firstServing(
  candidates: string[],
  { directory, signal }: ForwardOptions,
): Promise<string | undefined> {
  const isServing = (id: string): boolean => {
    if (servingRegistry().isServing(id)) return true;
    const heartbeat = heartbeatOf(directory, id);
    return heartbeat !== undefined && seemsAlive(heartbeat.updatedAt, heartbeat.pid);
  };
  for (let poll = 0; poll < POLLS_UNTIL_DEAD && candidates.length > 0; poll++) {
    signal?.throwIfAborted();
    const found = candidates.find(isServing);
    if (found !== undefined) return found;
    await sleep(POLL_MS, undefined, { signal });
  }
  return undefined;
}

type WaitResult =
  | { outcome: Outcome }
  | { event: "response_received" | "response_timed_out" | "no_serving_session"; reason: string };

async function waitForAnswer(
  request: Request,
  parentId: string,
  box: Mailbox,
  options: ForwardOptions,
): Promise<WaitResult> {
  const { directory, timeoutMs, signal } = options;
  const name = `${request.id}.json`;
  let deadline = performance.now() + timeoutMs;
  const isAlive = watchHeartbeat();
  for (;;) {
    await sleep(POLL_MS, undefined, { signal });
    const answer = answerTo(request, parentId, box);
    if (answer) return answer;
    if (modifiedAt(box.responses, attendedName(name)) !== undefined) deadline = Infinity;
    if (performance.now() >= deadline) {
      const reason = `the parent session did not answer within ${timeoutMs} ms (forwardingTimeoutMs)`;
      return { event: "response_timed_out", reason };
    }
    const heartbeat = heartbeatOf(directory, parentId);
    if (!servingRegistry().isServing(parentId) && !isAlive(heartbeat?.updatedAt, heartbeat?.pid)) {
      return { event: "no_serving_session", reason: "the parent session stopped before it answered" };
    }
    if (modifiedAt(box.requests, name) === undefined) {
      return { event: "no_serving_session", reason: "the request was removed before it was answered" };
    }
    // The request file's modification time is the subagent's heartbeat.
    lutimesSync(pathIn(box.requests, name), new Date(), new Date());
  }
}

function answerTo(request: Request, parentId: string, box: Mailbox): WaitResult | undefined {
  try {
    const json = readJson(box.responses, `${request.id}.json`);
    return json === undefined ? undefined : { outcome: decodeResponse(json, request, parentId) };
  } catch (error) {
    const reason = `the parent session's answer was ignored, because ${messageOf(error)}`;
    return { event: "response_received", reason };
  }
}
