/** Finds a call's processes. One can leave its process group, but not its view of the files, which names the call. */
import { readdirSync, readlinkSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { attempt } from "../disk.ts";
import type { Holder } from "./holder.ts";

/** A link that holds the call's id, and that the command cannot change. */
export const CALL_LINK = "/dev/.call";

const KILL_ROUNDS = 500;

/** The ids of the processes or threads in a directory of /proc. */
function idsIn(directory: string): string[] {
  return (attempt(() => readdirSync(directory)) ?? []).filter((name) => /^\d+$/.test(name));
}

/** A process whose first thread has ended shows its files only through the others. */
function callOf(processDirectory: string): string | undefined {
  for (const thread of idsIn(`${processDirectory}/task`).slice(0, 2)) {
    // There is no link if the thread has ended, or belongs to no call.
    const id = attempt(() => readlinkSync(`${processDirectory}/task/${thread}/root${CALL_LINK}`));
    if (id !== undefined) return id;
  }
  return undefined;
}

/** The ids of the calls that still have a process, or nothing if processes came and went too fast to tell. */
export function runningCalls(holder: Holder): Set<string | undefined> | undefined {
  if (!holder.isAlive()) return new Set();
  const proc = holder.reach("/proc");
  for (let round = 0; round < 3; round++) {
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
      // It may have ended by itself.
      if (callOf(`/proc/${pid}`) === id) attempt(() => process.kill(Number(pid), "SIGKILL"));
    }
    await setTimeout(2);
  }
}
