import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** A save takes milliseconds, so the holder of a lock this old has died. */
const STALE_MS = 10_000;
const TIMEOUT_MS = 15_000;

/**
 * Runs `work` while no other process holds the lock of `file`.
 *
 * The lock is a directory that holds one token. It is put in place by a rename, which fails if the
 * directory there is not empty. A stale lock is broken by removing that one token, so two processes that
 * both find it stale cannot break each other's new lock.
 */
export async function withLock<T>(file: string, work: () => T): Promise<T> {
  const lock = `${file}.lock`;
  const token = randomUUID();
  const deadline = Date.now() + TIMEOUT_MS;
  while (!acquire(lock, token)) {
    if (Date.now() > deadline) throw new Error(`another process holds ${lock}`);
    breakIfStale(lock);
    await sleep(5 + Math.random() * 20);
  }
  try {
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

function breakIfStale(lock: string): void {
  try {
    const isStale = (token: string): boolean => Date.now() - statSync(join(lock, token)).mtimeMs > STALE_MS;
    release(lock, readdirSync(lock).filter(isStale));
  } catch {
    // Its holder has just released it.
  }
}

function release(lock: string, tokens: readonly string[]): void {
  for (const token of tokens) rmSync(join(lock, token), { force: true });
  try {
    rmdirSync(lock);
  } catch {
    // Another process has taken the lock by now.
  }
}
