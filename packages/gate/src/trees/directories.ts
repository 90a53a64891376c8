/** Lists the directories of a walk. */
import { opendirSync } from "node:fs";
import { type DirectoryEntry, encodePath, yieldIfDue } from "@pi-permissions/path-canon";
import { statOf, tryToList } from "../disk.ts";
import { createRecent } from "./recent.ts";
import { stampOf } from "./stamp.ts";

const MOST_KEPT_ENTRIES = 400_000;
/** A directory that takes this many bytes has thousands of entries, too many to read in one step. */
const LARGE_BYTES = 200_000;

const recent = createRecent<readonly DirectoryEntry[]>(MOST_KEPT_ENTRIES);

/** The directory's entries as they are now, or the error code if it cannot be listed. */
export async function entriesIn(
  directory: string,
  signal: AbortSignal | undefined,
): Promise<readonly DirectoryEntry[] | string> {
  // The stamp is taken first, so a change during the listing makes the next stamp differ.
  const stats = statOf(directory);
  const stamp = stats && stampOf(directory, stats);
  const known = recent.get(directory, stamp);
  if (known) return known;
  const isLarge = stats !== undefined && stats.size > LARGE_BYTES;
  const entries = (isLarge && (await listInSteps(directory, signal))) || tryToList(directory);
  if (typeof entries !== "string") recent.set(directory, stamp, entries, entries.length + 1);
  return entries;
}

/** Undefined if `tryToList` has to do it, to name an error or to read a name that is not UTF-8. */
async function listInSteps(
  path: string,
  signal: AbortSignal | undefined,
): Promise<DirectoryEntry[] | undefined> {
  const entries: DirectoryEntry[] = [];
  try {
    const directory = opendirSync(encodePath(path), { bufferSize: 1024 });
    try {
      for (let entry = directory.readSync(); entry; entry = directory.readSync()) {
        if (entry.name.includes("\uFFFD")) return undefined;
        entries.push(entry);
        await yieldIfDue(signal);
      }
    } finally {
      directory.closeSync();
    }
  } catch {
    signal?.throwIfAborted();
    return undefined;
  }
  return entries;
}
