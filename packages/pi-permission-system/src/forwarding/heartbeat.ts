/** Telling whether the other end is still there. Each end keeps changing a file, and the other looks at it. */

export const POLL_MS = 250;

/** Silence is counted in looks, not on the clock, so that a suspended laptop wakes with nobody given up. */
export const LOOKS_UNTIL_DEAD = 8;
const LOOKS_UNTIL_HUNG = 40;

/** Returns a function to call at each poll with the latest beat, which says whether the other end lives. */
export function watchHeartbeat(): (beat: number | undefined, pid: number | undefined) => boolean {
  let last: number | undefined;
  let silentLooks = 0;
  return (beat, pid) => {
    silentLooks = beat === undefined || beat === last ? silentLooks + 1 : 0;
    last = beat ?? last;
    return silentLooks < LOOKS_UNTIL_DEAD || (silentLooks < LOOKS_UNTIL_HUNG && isRunning(pid));
  };
}

/** Whether a first look finds somebody there. The pid alone would miss a process in another container. */
export function seemsAlive(beat: number, pid: number): boolean {
  const silentLooks = (Date.now() - beat) / POLL_MS;
  return silentLooks < LOOKS_UNTIL_DEAD || (silentLooks < LOOKS_UNTIL_HUNG && isRunning(pid));
}

function isRunning(pid: number | undefined): boolean {
  try {
    return pid !== undefined && pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
