/**
 * The SDK's `session.dispose()` tells extensions nothing. Left open, such a session would keep its service
 * published, and draw the asks of later sessions to a human who has gone. Its context shows it, by throwing.
 */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { sharedGlobal } from "../common/globals.ts";

const LOOK_MS = 1000;

const watches = (): Set<() => void> => sharedGlobal("open-sessions", () => new Set());

/** Returns the way to stop watching. */
export function whenAbandoned(context: ExtensionContext, end: () => Promise<void>): () => void {
  const look = (): void => {
    try {
      context.isProjectTrusted();
    } catch {
      // There is nobody left to tell of a failure to tidy up.
      end().catch(() => {});
    }
  };
  const timer = setInterval(look, LOOK_MS).unref();
  watches().add(look);
  return () => {
    clearInterval(timer);
    watches().delete(look);
  };
}

/** Looks at once, at every session of this process. */
export function closeAbandoned(): void {
  for (const look of watches()) look();
}
