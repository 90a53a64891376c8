/** Finds a call's processes. One can leave its process group, but not its view of the files, which names the call. */
import { readdirSync, readlinkSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { Holder } from "./holder.ts";

/** A link that holds the call's id, and that the command cannot change. */
export const CALL_LINK = "/dev/.call";

const KILL_ROUNDS = 500;

function idsIn(directory: string): string[] {
  try {
    return readdirSync(directory).filter((name) => /^\d+$/.test(name));
  } catch {
    return [];
  }
}

/** A process whose first thread has ended shows its files only through the others. */
function callOf(processDirectory: string): string | undefined {
  for (const thread of idsIn(`${processDirectory}/task`).slice(0, 2)) {
    try {
      return readlinkSync(`${processDirectory}/task/${thread}/root${CALL_LINK}`);
    } catch {
      // The thread has ended, or belongs to no call.
    }
  }
  return undefined;
}

/** The ids of the calls that still have a process, or nothing if processes came and went too fast to tell. */
export function runningCalls(holder: Holder): Set<string | undefined> | undefined {
  if (!holder.isAlive()) return new Set();
  const proc = holder.reach("/proc");
  for (let attempt = 0; attempt < 3; attempt++) {
    const pids = new Set(idsIn(proc));
    const calls = new Set([...pids].map((pid) => callOf(`${proc}/${pid}`)));
    if (idsIn(proc).every((pid) => pids.has(pid))) return calls;
  }
  return undefined;
}

/** Kills every process of a call. It repeats, because one may start another in between. */
export async function killCall(holder: Holder, id: string): Promise<void> {
  for (let round = 0; round < KILL_ROUNDS && runningCalls(holder)?.has(id) !== false; round++) {
    for (const pid of idsIn("/proc")) {
      try {
        if (callOf(`/proc/${pid}`) === id) process.kill(Number(pid), "SIGKILL");
      } catch {
        // It has ended by itself.
      }
    }
    await setTimeout(2);
  }
}
