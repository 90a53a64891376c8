/**
 * Carries a subagent's ask to the session that has a human, and the answer back.
 * Most sessions never do either, so both ends are loaded on first use.
 */
import { messageOf, type Outcome, type Request, unavailable } from "../common/request.ts";
import type { ForwardOptions, ServeOptions } from "./options.ts";
import { announceServing } from "./session-tree.ts";

/** Asks the nearest ancestor that serves. It never rejects: whatever goes wrong is `unavailable`. */
export async function forward(request: Request, options: ForwardOptions): Promise<Outcome> {
  try {
    const { askParent } = await import("./child.ts");
    return await askParent(request, options);
  } catch (error) {
    const reason = options.signal?.aborted
      ? "the call was aborted before the parent session answered"
      : `the parent session could not be asked: ${messageOf(error)}`;
    return unavailable(reason);
  }
}

/** Answers the asks of this session's subagents until it is closed. It does not keep the process alive. */
export function serve(options: ServeOptions): { close(): void } {
  const serving = new AbortController();
  serving.signal.addEventListener("abort", announceServing(options.sessionId));
  import("./server.ts")
    .then(({ runServer }) => runServer(options, serving.signal))
    .catch((error) => {
      serving.abort();
      const { sessionId } = options;
      options.log({ event: "forwarded_permission.serving_stopped", sessionId, reason: messageOf(error) });
    });
  return { close: () => serving.abort() };
}
