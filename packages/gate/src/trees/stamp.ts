/** Tells whether a file or a directory is still as it was when it was read. */
import { type Stats, statfsSync, statSync } from "node:fs";
import { encodePath } from "@pi-permissions/path-canon";
import { attempt } from "../disk.ts";

/** File times advance in steps, so a second change soon after the first may leave them as they are. */
const SETTLING_MS = 2000;

/** Linux's numbers for ext4, btrfs, XFS, ZFS, F2FS, tmpfs and overlayfs, which record every change at once. */
const LOCAL_TYPES = new Set([0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630]);

const isLocalByDevice = new Map<number, boolean>();

export function statOf(path: string): Stats | undefined {
  return attempt(() => statSync(encodePath(path), { throwIfNoEntry: false }));
}

/** A text that is different after any change to the path. Undefined if a change could go unnoticed. */
export function stampOf(path: string, stats: Stats | undefined = statOf(path)): string | undefined {
  if (!stats || Date.now() - stats.ctimeMs < SETTLING_MS) return undefined;
  const { dev, ino, ctimeMs, mtimeMs, size } = stats;
  if (!isLocalByDevice.has(dev)) isLocalByDevice.set(dev, attempt(() => isLocal(path)) === true);
  return isLocalByDevice.get(dev) ? `${dev} ${ino} ${ctimeMs} ${mtimeMs} ${size}` : undefined;
}

/** A network disk, a FUSE mount or `/proc` can change while its times stay the same. */
function isLocal(path: string): boolean {
  const { type } = statfsSync(encodePath(path));
  if (process.platform === "darwin") return type === statfsSync("/").type;
  return process.platform === "linux" && LOCAL_TYPES.has(type);
}
