/** Names for locks and temporary files that say which process made them, so that others can tell when it has died. */
import { createHash, randomUUID } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { isRunning } from "@pi-permissions/path-canon";
import { attempt } from "../disk.ts";

/** A save takes milliseconds, so whatever has lasted this long was abandoned. */
export const STALE_MS = 10_000;

/** The clock of a network disk may be a little ahead of this machine's. */
const CLOCK_SKEW_MS = 2_000;

/** The source of a regular expression for a token. One that is only a UUID does not name its process. */
export const TOKEN: string = String.raw`(?:[\da-f]{8}_\d+_\d*_)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;

export function newToken(): string {
  return [machine(), process.pid, statusOf(process.pid)?.start ?? "", randomUUID()].join("_");
}

/** Whether the maker of the entry at `path` has died. If it cannot be asked, the entry's age decides. */
export function isAbandoned(path: string, token: string): boolean {
  const [place, pid, start] = token.split("_");
  if (place === machine()) return !isAlive(Number(pid), start);
  const age = attempt(() => Date.now() - lstatSync(path).mtimeMs) ?? 0;
  return age > STALE_MS || age < -CLOCK_SKEW_MS;
}

/** A process id means something only on one machine, and there only in one container. */
function machine(): string {
  const namespace = attempt(() => readlinkSync("/proc/self/ns/pid"));
  return createHash("sha256").update(`${hostname()} ${namespace}`).digest("hex").slice(0, 8);
}

function isAlive(pid: number, start: string | undefined): boolean {
  // A killed process keeps its id until its parent has waited for it, and later another process may get that id.
  const status = statusOf(pid);
  return status ? status.state !== "Z" && status.start === start : isRunning(pid);
}

/** Only Linux has this. */
function statusOf(pid: number): { state: string | undefined; start: string | undefined } | undefined {
  const line = attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  const fields = line?.slice(line.lastIndexOf(")") + 2).split(" ");
  return fields && { state: fields[0], start: fields[19] };
}
