/** The serving end while it is idle: a heartbeat, and a look for requests. */
import {
  heartbeatName,
  heartbeats,
  list,
  mailbox,
  remove,
  removeLeftovers,
  tidy,
  writeJson,
} from "./files.ts";
import { POLL_MS } from "./heartbeat.ts";
import type { Inbox } from "./inbox.ts";
import type { ServeOptions } from "./options.ts";

const POLLS_PER_BEAT = 4;

/** Serves until `closed` aborts. Rejects if it cannot start, or cannot go on. */
export function runServer(options: ServeOptions, closed: AbortSignal): Promise<void> {
  const { directory, sessionId, log } = options;
  if (closed.aborted) return Promise.resolve();
  const box = mailbox(directory, sessionId);
  const beat = (): void =>
    writeJson(heartbeats(directory), heartbeatName(sessionId), {
      sessionId,
      pid: process.pid,
      updatedAt: Date.now(),
    });
  beat();
  removeLeftovers(directory);
  log({ event: "forwarded_permission.serving_started", sessionId });

  return new Promise((resolve, reject) => {
    let inbox: Inbox | undefined;
    let polls = 0;
    const poll = async (): Promise<void> => {
      if (++polls % POLLS_PER_BEAT === 0) attempt(beat);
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
      tidy(box);
      log({ event: "forwarded_permission.serving_stopped", sessionId });
      resolve();
    });
  });
}

function attempt(beat: () => void): void {
  try {
    beat();
  } catch {
    // While the disk is full, children find no parent and say so. Serving resumes when it is mended.
  }
}
