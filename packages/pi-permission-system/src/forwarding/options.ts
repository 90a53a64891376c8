import type { LogEntry } from "@pi-permissions/review-log";
import type { Outcome, Request } from "../common/request.ts";

interface EndOptions {
  /** The directory that holds every session's requests and responses. */
  readonly directory: string;
  readonly sessionId: string;
  log(entry: LogEntry): void;
}

export interface ForwardOptions extends EndOptions {
  readonly parentId: string | null;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
}

export interface ServeOptions extends EndOptions {
  /** `signal` aborts when the child dies or gives up, or when serving ends. The outcome is then ignored. */
  decide(request: Request, signal: AbortSignal): Promise<Outcome>;
  /** What the session passes on to its subagents. */
  inheritance?(): string;
  onUnnamedChild?(): void;
}
