import {
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readSync,
  type Stats,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { jsonLine } from "@pi-permissions/review-log";
import type { Condition, Mode } from "./authority.ts";
import { messageOf } from "./deadline.ts";
import type { Result, Tokens } from "./model.ts";
import type { Verdict } from "./reply.ts";

export interface AuditRecord {
  readonly timestamp: string;
  /** `judge.lapsed` cancels an earlier allow, because the request ended while that record was being written. */
  readonly event: "judge.consulted" | "judge.lapsed";
  readonly requestId: string;
  readonly sessionId: string;
  readonly cwd: string;
  readonly call: string;
  readonly mode: Mode;
  readonly model: string;
  readonly promptVersion: number;
  readonly result: Result["kind"];
  readonly verdict: Verdict | null;
  readonly reason: string;
  /** The start of a reply that could not be used. */
  readonly reply?: string | undefined;
  readonly latencyMs: number;
  readonly tokens: Tokens | null;
  /** In US dollars, if the provider says. */
  readonly cost?: number | undefined;
  readonly blockedBy: Condition | null;
}

export type Health = { readonly healthy: true } | { readonly healthy: false; readonly problem: string };

/** Neither method throws. */
export interface Audit {
  /** Creates the file if there is none yet. */
  check(): Health;
  /** Reports healthy only if the record reached the disk and the file was not replaced meanwhile. */
  append(record: AuditRecord): Health;
}

const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_RDWR } = constants;
const FLAGS = O_RDWR | O_APPEND | O_NOFOLLOW | O_NONBLOCK;
/** Longer than any record. */
const TAIL_BYTES = 64 * 1024;

export function openAudit(file: string): Audit {
  /** Unset after a failure until a check passes, because repairing the file may replace it. */
  let lastSeen: Stats | undefined;
  const use = (line?: string): Health =>
    healthOf(() => {
      const before = lastSeen;
      lastSeen = undefined;
      const after = withCheckedFile(file, O_CREAT, (descriptor, stats) => {
        if (before && (!isSameFile(before, stats) || stats.size < before.size)) {
          throw new Error("it was replaced, emptied or deleted while in use");
        }
        if (stats.mode & 0o077) fchmodSync(descriptor, 0o600);
        if (!before) syncDirectory(file);
        if (line) write(descriptor, file, Buffer.from(line));
      });
      if (before || !line) lastSeen = after;
    });
  return { check: () => use(), append: (record) => use(jsonLine(record)) };
}

/** Checks, without changing it, whether the Judge could use this file. A missing file counts as healthy. */
export function auditHealth(file: string): Health {
  return healthOf(() => lstatSync(file, { throwIfNoEntry: false }) && withCheckedFile(file, 0, () => {}));
}

function healthOf(work: () => unknown): Health {
  try {
    work();
    return { healthy: true };
  } catch (error) {
    return { healthy: false, problem: messageOf(error) };
  }
}

const isSameFile = (a: Stats, b: Stats): boolean => a.ino === b.ino && a.dev === b.dev;

function withCheckedFile(
  file: string,
  create: number,
  work: (descriptor: number, stats: Stats) => void,
): Stats {
  if (lstatSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw new Error("it is not a regular file");
  if (create) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const descriptor = openSync(file, FLAGS | create, 0o600);
  try {
    const stats = fstatSync(descriptor);
    // Root could write to a read-only file, but whoever made it read-only wanted it left alone.
    if (!(stats.mode & 0o200)) throw new Error("it is read-only");
    if (hasPartialRecord(descriptor))
      throw new Error("its last record is torn; delete that line, or move the file away");
    work(descriptor, stats);
    return fstatSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Another process may be writing, so an incomplete last line counts only if the file has stopped growing. */
function hasPartialRecord(descriptor: number): boolean {
  for (let { size } = fstatSync(descriptor); size > 0 && !endsInRecord(descriptor, size); ) {
    fsyncSync(descriptor);
    const now = fstatSync(descriptor).size;
    if (now === size) return true;
    size = now;
  }
  return false;
}

function endsInRecord(descriptor: number, size: number): boolean {
  const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
  readSync(descriptor, tail, 0, tail.length, size - tail.length);
  const text = tail.toString();
  const last = text.trimEnd().split("\n").at(-1) ?? "";
  try {
    return text.endsWith("\n") && (last === "" || typeof JSON.parse(last).event === "string");
  } catch {
    return false;
  }
}

function write(descriptor: number, file: string, line: Buffer): void {
  const before = fstatSync(descriptor);
  const written = writeSync(descriptor, line);
  if (written < line.length) {
    // Removing the partial record keeps the log valid, so that it works again once the disk has room.
    if (fstatSync(descriptor).size === before.size + written) ftruncateSync(descriptor, before.size);
    throw new Error("there was no room for a whole record");
  }
  fsyncSync(descriptor);
  if (!isSameFile(before, lstatSync(file))) throw new Error("it was replaced during a write");
}

/** A new file only survives a power cut once its directory is on disk too. Windows cannot sync a directory. */
function syncDirectory(file: string): void {
  if (process.platform === "win32") return;
  const descriptor = openSync(dirname(file), O_RDONLY);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
