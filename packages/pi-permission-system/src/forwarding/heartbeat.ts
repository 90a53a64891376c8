/** Tells whether the other session is still running. Each session keeps changing a file, which the other polls. */
import { isRunning } from "@pi-permissions/path-canon";

export const POLL_MS = 250;

/** Silence is counted in polls and not in time, so that no session is taken for dead after a laptop's sleep. */
export const POLLS_UNTIL_DEAD = 8;
const POLLS_UNTIL_HUNG = 40;

/** Returns a function that takes the latest heartbeat at each poll, and says whether its session is alive. */
export function watchHeartbeat(): (updatedAt: number | undefined, pid: number | undefined) => boolean {
  let last: number | undefined;
  let silentPolls = 0;
  return (updatedAt, pid) => {
    silentPolls = updatedAt === undefined || updatedAt === last ? silentPolls + 1 : 0;
    last = updatedAt ?? last;
    return isAlive(silentPolls, pid);
  };
}

/** Whether a session is alive, by one heartbeat. The pid alone would miss a process in another container. */
export function seemsAlive(updatedAt: number, pid: number): boolean {
  return isAlive((Date.now() - updatedAt) / POLL_MS, pid);
}

function isAlive(silentPolls: number, pid: number | undefined): boolean {
  if (silentPolls < POLLS_UNTIL_DEAD) return true;
  return silentPolls < POLLS_UNTIL_HUNG && pid !== undefined && isRunning(pid);
}
