/** Tells whether a file or a directory is still as it was when it was read. */
import { type Stats, statfsSync } from "node:fs";
import { encodePath } from "@pi-permissions/path-canon";
import { attempt, statOf } from "../disk.ts";

/** File times advance in steps, so a second change soon after the first may leave them as they are. */
const SETTLING_MS = 2000;

/** Linux's numbers for ext4, Btrfs, XFS, ZFS, F2FS, bcachefs, tmpfs and overlayfs, which record every change at once. */
const LOCAL_TYPES = new Set([
  0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0xca451a4e, 0x01021994, 0x794c7630,
]);

const isLocalByDevice = new Map<number, boolean>();

/** A text that is different after any change to the path. Undefined if a change could go unnoticed. */
export function stampOf(path: string, stats: Stats | undefined = statOf(path)): string | undefined {
  if (!stats || !isSettled(stats) || !isOnLocalDisk(path, stats)) return undefined;
  const { dev, ino, ctimeMs, mtimeMs, size } = stats;
  return `${dev} ${ino} ${ctimeMs} ${mtimeMs} ${size}`;
}

/** Whether the last change is so old that another would give the entry a new time. */
export function isSettled({ ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs >= SETTLING_MS;
}

/** A network disk, a FUSE mount or `/proc` can change while its times stay the same and no event is reported. */
export function isOnLocalDisk(path: string, { dev }: Stats): boolean {
  if (!isLocalByDevice.has(dev)) isLocalByDevice.set(dev, attempt(() => hasLocalType(path)) === true);
  return isLocalByDevice.get(dev) === true;
}

function hasLocalType(path: string): boolean {
  const { type } = statfsSync(encodePath(path));
  if (process.platform === "darwin") return type === statfsSync("/").type;
  return process.platform === "linux" && LOCAL_TYPES.has(type);
}
