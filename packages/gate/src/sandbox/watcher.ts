/** Watches directories, where the kernel can be relied on to report every change before the next plan. */
import { readFileSync, type Stats, watch } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { encodePath } from "@pi-permissions/path-canon";
import { attempt } from "../disk.ts";
import { isOnLocalDisk } from "../trees/stamp.ts";

const limitOf = (name: string): number =>
  Number(attempt(() => readFileSync(`/proc/sys/fs/inotify/${name}`, "utf8")) ?? 0);

// The user's editor and dev server need watches too, and other code in this process shares the queue of events.
// Without inotify both limits are zero, so nothing is watched: macOS reports changes only after a delay.
const MAX_WATCHES = limitOf("max_user_watches") / 2;
const MAX_EVENTS = limitOf("max_queued_events") / 4;

let watches = 0;
let events = 0;

/**
 * Calls back with the name of each entry that is added, removed or renamed, and with no name if it is not known. It
 * returns a function that stops it, or undefined if the directory cannot be watched.
 */
export function watchDirectory(
  path: string,
  stats: Stats,
  onChange: (name: string | undefined) => void,
): (() => void) | undefined {
  if (watches >= MAX_WATCHES || !isOnLocalDisk(path, stats)) return undefined;
  const watcher = attempt(() =>
    watch(encodePath(path), { persistent: false }, (kind, name) => {
      events++;
      if (kind === "rename") onChange(name?.includes("\uFFFD") ? undefined : (name ?? undefined));
    }),
  );
  if (!watcher) return undefined;
  watches++;
  watcher.on("error", () => {
    events += MAX_EVENTS;
  });
  return () => {
    watcher.close();
    watches--;
    // The kernel queues an event for each watch that ends.
    events++;
  };
}

/**
 * Returns a function that waits until every change so far has been reported. It resolves to false if some may have
 * been lost since its last call: Node does not say when the kernel's queue overflows, so the events are counted.
 */
export function createFlush(): () => Promise<boolean> {
  let seen = events;
  return async () => {
    // The kernel queues an event during the change itself, and the event loop empties the queue between two turns.
    await nextTurn();
    await nextTurn();
    const count = events - seen;
    seen = events;
    return count < MAX_EVENTS;
  };
}
