import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";

/** A row of the kernel's table of TCP sockets: its number, local address and port, remote ones, and the state LISTEN. */
const LISTENING = /^ *\d+: \w+:(\w{4}) \w+:\w{4} 0A /gm;

/** The TCP ports on which something listens in a process's network namespace. */
export async function listeningPorts(pid: number | "self"): Promise<Set<number>> {
  const tables = await Promise.all(
    ["tcp", "tcp6"].map((table) => readFile(`/proc/${pid}/net/${table}`, "latin1").catch(() => "")),
  );
  return new Set([...tables.join("").matchAll(LISTENING)].map(([, port = ""]) => Number.parseInt(port, 16)));
}

/** How many TCP sockets a process's network namespace has. To list them takes milliseconds, even if there are none. */
export function socketCount(pid: number): number {
  let count = 0;
  for (const summary of ["sockstat", "sockstat6"]) {
    try {
      count += Number(
        /^TCP6?: inuse (\d+)/m.exec(readFileSync(`/proc/${pid}/net/${summary}`, "latin1"))?.[1],
      );
    } catch {
      // The kernel has no IPv6, or the process has ended.
    }
  }
  return count;
}
