/** The parent's side of forwarding. It writes a heartbeat and polls for requests. */
import {
  heartbeatName,
  heartbeats,
  list,
  mailbox,
  modifiedAt,
  prune,
  remove,
  removeLeftovers,
  unnamedChildren,
  writeJson,
} from "./files.ts";
import { POLL_MS } from "./heartbeat.ts";
import type { Inbox } from "./inbox.ts";
import type { ServeOptions } from "./options.ts";

const POLLS_PER_HEARTBEAT = 4;

/** Serves until `closed` aborts. Rejects if it cannot start, or cannot go on. */
export function runServer(options: ServeOptions, closed: AbortSignal): Promise<void> {
  const { directory, sessionId, log } = options;
  if (closed.aborted) return Promise.resolve();
  const box = mailbox(directory, sessionId);
  const writeHeartbeat = (): void =>
    writeJson(heartbeats(directory), heartbeatName(sessionId), {
      sessionId,
      pid: process.pid,
      updatedAt: Date.now(),
      inheritance: options.inheritance?.(),
    });
  writeHeartbeat();
  removeLeftovers(directory);
  log({ event: "forwarded_permission.serving_started", sessionId });

  return new Promise((resolve, reject) => {
    let inbox: Inbox | undefined;
    let polls = 0;
    const poll = async (): Promise<void> => {
      try {
        if (++polls % POLLS_PER_HEARTBEAT === 0) writeHeartbeat();
      } catch {
        // While the disk is full, subagents find no parent and say so. Serving resumes once there is space.
      }
      if (modifiedAt(unnamedChildren(directory), heartbeatName(sessionId)) !== undefined) {
        remove(unnamedChildren(directory), heartbeatName(sessionId));
        options.onUnnamedChild?.();
      }
      if (!inbox && list(box.requests).length > 0) {
        const { openInbox } = await import("./inbox.ts");
        inbox ??= openInbox(box, options);
      }
      if (!closed.aborted) inbox?.check();
    };
    const timer = setInterval(() => poll().catch(reject), POLL_MS).unref();

    closed.addEventListener("abort", () => {
      clearInterval(timer);
      inbox?.close();
      remove(heartbeats(directory), heartbeatName(sessionId));
      prune(box);
      log({ event: "forwarded_permission.serving_stopped", sessionId });
      resolve();
    });
  });
}
