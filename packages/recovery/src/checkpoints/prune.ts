/** Keeps the store within its limits of age and size. */

import { readdirSync, rmSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { yieldIfDue } from "@pi-permissions/path-canon";
import type { FileState } from "./format.ts";
import type { Limits } from "./options.ts";
import { type Store, unlessMissing } from "./store.ts";

const DAY_MS = 86_400_000;
/** Another process may be about to refer to an object that it has just stored. */
const GRACE_MS = 60_000;

export async function prune(store: Store, limits: Limits): Promise<void> {
  const oldest = Date.now() - limits.ageDays * DAY_MS;
  await removeAbandonedProjects(dirname(store.directory), oldest);
  await removeOlder(store.files("tmp"), Date.now() - GRACE_MS);
  await removeOlder(store.files("open"), oldest);
  await removeOlder(store.files("checkpoints"), oldest);
  const inUse = await keepNewest(store, limits.projectBytes);
  const unused = store.files("objects").filter((file) => !inUse.has(basename(file)));
  await removeOlder(unused, Date.now() - GRACE_MS);
}

async function removeOlder(files: readonly string[], time: number): Promise<void> {
  for (const file of files) {
    if (modifiedAt(file) < time) rmSync(file, { force: true });
    await yieldIfDue();
  }
}

/** Keeps the newest checkpoints until they fill the limit. Returns the hashes that they and the running calls need. */
async function keepNewest(store: Store, limit: number): Promise<Set<string>> {
  const kept = new Set(
    hashesIn(
      store.files("open").flatMap((file) => {
        const open = store.readOpen(file);
        return "value" in open ? open.value.saved.map(([, state]) => state) : [];
      }),
    ),
  );
  const sizeOf = (file: string): number => unlessMissing(() => statSync(file).size) ?? 0;
  let bytes = 0;
  for (const file of store.files("checkpoints").reverse()) {
    await yieldIfDue();
    const stored = store.readCheckpoint(file);
    const needed = hashesIn("value" in stored ? stored.value.changes.map(({ before }) => before) : []);
    const added = needed
      .filter((hash) => !kept.has(hash))
      .map((hash) => join(store.directory, "objects", hash));
    bytes += [file, ...added].reduce((sum, one) => sum + sizeOf(one), 0);
    if (bytes > limit) rmSync(file, { force: true });
    else for (const hash of needed) kept.add(hash);
  }
  return kept;
}

function hashesIn(states: readonly FileState[]): string[] {
  return [...new Set(states.flatMap((state) => (state.kind === "file" ? [state.hash] : [])))];
}

/** A project that is never opened again would otherwise keep its checkpoints for ever. */
async function removeAbandonedProjects(root: string, oldest: number): Promise<void> {
  for (const name of (unlessMissing(() => readdirSync(root)) ?? []).filter((one) =>
    /^[\da-f]{16}$/.test(one),
  )) {
    if (modifiedAt(join(root, name, "tmp")) < oldest)
      await rm(join(root, name), { recursive: true, force: true });
  }
}

function modifiedAt(file: string): number {
  return unlessMissing(() => statSync(file).mtimeMs) ?? Number.POSITIVE_INFINITY;
}
