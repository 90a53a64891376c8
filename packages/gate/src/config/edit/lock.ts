import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { liveHolder, lockOf, release, removeLeftovers } from "../leftovers.ts";
import { newToken, STALE_MS } from "../token.ts";

/** The longest wait for one holder. A lock that keeps changing hands is waited for as long as it takes. */
const TIMEOUT_MS = 15_000;

/**
 * Runs `work` while no other process holds the lock of `file`.
 *
 * The lock is a directory that holds one token. It is put in place by a rename, which fails if the
 * directory there is not empty. A stale lock is broken by removing that one token, so two processes that
 * both find it stale cannot break each other's new lock.
 */
export async function withLock<T>(file: string, work: () => T): Promise<T> {
  const lock = lockOf(file);
  const token = newToken();
  // The time of day can go back, so waits are measured with the monotonic clock.
  let waiting: { holder: string | undefined; since: number } | undefined;
  while (!acquire(lock, token)) {
    const holder = liveHolder(lock);
    if (!waiting || holder !== waiting.holder) waiting = { holder, since: performance.now() };
    const waited = performance.now() - waiting.since;
    if (waited > TIMEOUT_MS) throw new Error(`another process holds ${lock}`);
    if (holder && waited > STALE_MS) release(lock, [holder]);
    await sleep(5 + Math.random() * 20);
  }
  try {
    removeLeftovers(file);
    return work();
  } finally {
    release(lock, [token]);
  }
}

function acquire(lock: string, token: string): boolean {
  const staged = `${lock}.${token}`;
  mkdirSync(staged);
  try {
    writeFileSync(join(staged, token), "");
    renameSync(staged, lock);
    return true;
  } catch (error) {
    rmSync(staged, { recursive: true, force: true });
    if (["ENOTEMPTY", "EEXIST", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}
