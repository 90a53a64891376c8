/** Works out what a call changed, by comparing the disk with the snapshot from before it. */
import { createHash } from "node:crypto";
import type { Stats } from "node:fs";
import { join } from "node:path";
import { contains, encodePath, yieldIfDue } from "@pi-permissions/path-canon";
import { ancestorsOf, type DiskView, type HashOf, modeOf, sha256, stampOf, viewDisk } from "./disk-view.ts";
import { ABSENT, type Change, type FileState, isNewFile, isSameState } from "./format.ts";
import { changedNames } from "./git-index.ts";
import { IGNORED, type Listing, listUncommitted } from "./listing.ts";
import { type CheckpointContext, indexEntryOf, type Snapshot, stateBefore } from "./snapshot.ts";

type GitState = Extract<FileState, { kind: "git" }>;

/** `startedAt` is when the snapshot was complete, by the clock of the file system. */
export async function changesSince(
  snapshot: Snapshot,
  startedAt: number,
  context: CheckpointContext,
): Promise<Change[]> {
  const { settings, hashes } = context;
  const disk = viewDisk(settings);
  const listing = await listUncommitted(snapshot.roots, { ...context, disk }).catch(() => NOTHING_LISTED);
  const notCovered = newlyUnlisted(snapshot, listing, context);
  const hashOf: HashOf = (path, stats) => {
    const known = hashes.get(path);
    return known?.stamp === stampOf(stats) ? known.hash : sha256(disk.read(path));
  };

  const changes: Change[] = [];
  for (const path of await candidatesOf(snapshot, listing, disk)) {
    await yieldIfDue();
    const before = stateBefore(path, snapshot, settings);
    if (
      !before ||
      (before.kind === "absent" && [path, ...ancestorsOf(path)].some((one) => notCovered.has(one)))
    )
      continue;
    // A file that did not fit into the checkpoint is not read. It is compared by its inode, size and times.
    const after = disk.stateOf(path, before.kind === "uncovered" ? () => before : hashOf);
    const isSame =
      before.kind === "git"
        ? matchesGitCopy(path, before, after, { snapshot, disk, startedAt })
        : isSameState(before, after);
    if (!isSame) changes.push({ path, before: withLikelyMode(path, before, snapshot, disk), after });
  }
  const unlisted = [...notCovered].map(
    ([path, why]): Change => ({ path, before: ABSENT, after: { kind: "uncovered", why, stamp: "" } }),
  );
  const ignored = changes.some(isNewFile) ? await deletedIgnored(snapshot, disk) : [];
  return [...(await markMovedIn(changes, snapshot, disk, startedAt)), ...unlisted, ...ignored].sort((a, b) =>
    a.path < b.path ? -1 : 1,
  );
}

/** An undo cannot bring these back. It needs to know of them, because a new file may be all that is left of one. */
async function deletedIgnored({ skipped, saved }: Snapshot, disk: DiskView): Promise<Change[]> {
  const deleted: Change[] = [];
  for (const [path, why] of skipped) {
    if (why === IGNORED && !saved.has(path) && !disk.stats(path))
      deleted.push({ path, before: { kind: "uncovered", why, stamp: "" }, after: ABSENT });
    await yieldIfDue();
  }
  return deleted;
}

/** If the call has broken the repository, the files that were known before it can still be compared. */
const NOTHING_LISTED: Listing = { paths: new Set(), skipped: new Map(), repositories: [] };

/** The new paths whose contents the checkpoint does not cover, and why. Ignored files and the store are left out. */
function newlyUnlisted(
  snapshot: Snapshot,
  listing: Listing,
  { settings }: CheckpointContext,
): Map<string, string> {
  const repositories = listing.repositories
    .filter(({ top }) => !snapshot.repositories.some((known) => known.top === top))
    .map(({ pathOf }): [string, string] => [pathOf(""), "it is a repository"]);
  const isNew = ([path, why]: [string, string]): boolean =>
    why !== IGNORED &&
    path !== "" &&
    !/^\.\.(?:\/|$)/.test(path) &&
    !contains(join(settings.project, path), settings.directory) &&
    stateBefore(path, snapshot, settings)?.kind === "absent";
  return new Map([...repositories, ...listing.skipped].filter(isNew));
}

async function candidatesOf(snapshot: Snapshot, listing: Listing, disk: DiskView): Promise<Set<string>> {
  const candidates = new Set([...snapshot.saved.keys(), ...listing.paths]);
  // After a commit, a checkout or a reset, the changed files match git's new copy, so `git status` does not list
  // them. Comparing the two indexes finds them.
  for (const { top, index, pathOf } of snapshot.repositories) {
    const now = listing.repositories.find((repository) => repository.top === top);
    for (const name of await changedNames(index, now?.index)) {
      if (!pathOf(name).startsWith("../")) candidates.add(pathOf(name));
      await yieldIfDue();
    }
  }
  for (const [path, mode] of snapshot.modes) {
    const stats = disk.stats(path);
    if (!stats || modeOf(stats) !== mode) candidates.add(path);
    await yieldIfDue();
  }
  for (const path of candidates) for (const above of ancestorsOf(path)) candidates.add(above);
  return candidates;
}

function matchesGitCopy(
  path: string,
  before: GitState,
  after: FileState,
  { snapshot, disk, startedAt }: { snapshot: Snapshot; disk: DiskView; startedAt: number },
): boolean {
  const [stats, entry] = [disk.stats(path), indexEntryOf(path, snapshot)];
  if (!stats || !entry) return false;
  const hasSameTime = Math.abs(stats.mtimeMs - entry.modifiedAt) < 0.01;
  if (stats.ctimeMs < startedAt && hasSameTime && isInode(stats, entry.inode)) return true;
  if (after.kind === "link")
    return (
      before.mode === undefined &&
      blobIdOf(Buffer.from(encodePath(after.target)), before.blob) === before.blob
    );
  if (after.kind !== "file" || before.mode === undefined) return false;
  const knownBits = snapshot.modes.has(path) ? 0o7777 : 0o100;
  const isSameSize = stats.size === (before.size ?? stats.size);
  return (
    ((after.mode ^ before.mode) & knownBits) === 0 &&
    isSameSize &&
    blobIdOf(disk.read(path), before.blob) === before.blob
  );
}

/** The id that git would give the content, by the same hash function as the id in `like`. */
function blobIdOf(content: Buffer, like: string): string {
  const hash = createHash(like.length === 40 ? "sha1" : "sha256");
  return hash.update(`blob ${content.length}\0`).update(content).digest("hex");
}

/** Git keeps only the low 32 bits of an inode's number. */
function isInode(stats: Stats, inode: number | undefined): boolean {
  return inode !== undefined && stats.ino % 2 ** 32 === inode % 2 ** 32;
}

/**
 * If the snapshot did not record a file's mode and the file was written in place, its present mode is most likely
 * the old one.
 */
function withLikelyMode(path: string, before: FileState, snapshot: Snapshot, disk: DiskView): FileState {
  if (before.kind !== "git" || before.mode === undefined || snapshot.modes.has(path)) return before;
  const stats = disk.stats(path);
  const isSameFile = stats?.isFile() && isInode(stats, indexEntryOf(path, snapshot)?.inode);
  return stats && isSameFile && ((stats.mode ^ before.mode) & 0o100) === 0
    ? { ...before, mode: modeOf(stats) }
    : before;
}

/**
 * Marks each changed file that is older than the call, and so was moved to its path. If it came from a path that
 * the checkpoint does not cover, it may be the only copy, and an undo must not delete it.
 */
async function markMovedIn(
  changes: readonly Change[],
  snapshot: Snapshot,
  disk: DiskView,
  startedAt: number,
): Promise<Change[]> {
  const [inodes, blobs] = [new Set<number>(), new Set<string>()];
  for (const { path, before } of changes) {
    const inode =
      snapshot.inodes.get(path) ?? (before.kind === "git" ? indexEntryOf(path, snapshot)?.inode : undefined);
    if (inode !== undefined) inodes.add(inode % 2 ** 32);
    if (before.kind === "git") blobs.add(before.blob);
    await yieldIfDue();
  }
  const [anyBlob] = blobs;
  const isMovedIn = ({ path, before, after }: Change): boolean => {
    const stats = after.kind === "file" && before.kind !== "uncovered" ? disk.stats(path) : undefined;
    const isOld = stats && (stats.birthtimeMs || stats.mtimeMs) < startedAt && stats.nlink === 1;
    if (!isOld || inodes.has(stats.ino % 2 ** 32)) return false;
    // In a repository that was copied, the index has the wrong inodes. There a tracked file is known by its
    // content, or by having been written during the call.
    const wasWritten = before.kind === "git" && stats.mtimeMs >= startedAt;
    return !wasWritten && !(anyBlob && blobs.has(blobIdOf(disk.read(path), anyBlob)));
  };
  const marked: Change[] = [];
  for (const change of changes) {
    marked.push(isMovedIn(change) ? { ...change, movedIn: true } : change);
    await yieldIfDue();
  }
  return marked;
}
