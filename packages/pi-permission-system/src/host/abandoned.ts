/**
 * The SDK's `session.dispose()` tells extensions nothing. Left open, such a session would keep its service
 * published and receive the asks of later sessions. The only sign of disposal is that its context starts to throw.
 */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { sharedGlobal } from "../common/globals.ts";

const POLL_MS = 1000;

const checks = (): Set<() => void> => sharedGlobal("open-sessions", () => new Set());

/** Calls `end` once the session has been disposed of. Returns a function that stops watching. */
export function whenAbandoned(context: ExtensionContext, end: () => Promise<void>): () => void {
  const check = (): void => {
    try {
      context.isProjectTrusted();
    } catch {
      // The session is gone, so there is nobody to report a failure to.
      end().catch(() => {});
    }
  };
  const timer = setInterval(check, POLL_MS).unref();
  checks().add(check);
  return () => {
    clearInterval(timer);
    checks().delete(check);
  };
}

/** Checks every session of this process now, without waiting for the timers. */
export function closeAbandoned(): void {
  for (const check of checks()) check();
}
