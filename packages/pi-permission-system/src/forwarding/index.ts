/**
 * Carries a subagent's ask to the session that has a human, and the answer back.
 * Most sessions never do either, so both ends are loaded on first use.
 */
import type { Entry } from "@pi-permissions/review-log";
import { unavailable } from "../ask/provenance.ts";
import type { Outcome, Request } from "../ask/request.ts";
import { announceServing } from "./family.ts";

export { findParent, hasTerminalOwner, type Parent, shared, slotOf, watchSpawners } from "./family.ts";

interface Session {
  readonly agentDir: string;
  readonly sessionId: string;
  log(entry: Entry): void;
}

export interface ForwardOptions extends Session {
  readonly parentId: string | null;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
}

export interface ServeOptions extends Session {
  /** `signal` aborts when the child dies or gives up, or serving ends. The outcome is then ignored. */
  decide(request: Request, signal: AbortSignal): Promise<Outcome>;
}

/** Asks the nearest ancestor that serves. It never rejects: whatever goes wrong is `unavailable`. */
export async function forward(request: Request, options: ForwardOptions): Promise<Outcome> {
  try {
    const { askParent } = await import("./child.ts");
    return await askParent(request, options);
  } catch (error) {
    const reason = options.signal?.aborted
      ? "the call was aborted before the parent session answered"
      : `the parent session could not be asked: ${(error as Error).message}`;
    return unavailable(reason);
  }
}

/** Answers this session's descendants until it is closed. It does not keep the process alive. */
export function serve(options: ServeOptions): { close(): void } {
  const serving = new AbortController();
  serving.signal.addEventListener("abort", announceServing(options.sessionId));
  import("./server.ts")
    .then(({ runServer }) => runServer(options, serving.signal))
    .catch((error: Error) => {
      serving.abort();
      const { sessionId } = options;
      options.log({ event: "forwarded_permission.serving_stopped", sessionId, reason: error.message });
    });
  return { close: () => serving.abort() };
}
