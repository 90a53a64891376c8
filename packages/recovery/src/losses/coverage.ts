/** Predicts what a checkpoint will hold. `StartedCheckpoint.holds` has the last word once it is taken. */
import { dirname } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { CHECKPOINT_LIMITS } from "../checkpoints/options.ts";
import type { Item } from "./files.ts";
import type { Scan } from "./scan.ts";

/** Returns the items that no checkpoint will hold, and notes the others in the scan. */
export function uncovered(items: readonly Item[], scan: Scan): Item[] {
  return items.filter((item) => !cover(item, scan));
}

function cover({ path, state, size }: Item, scan: Scan): boolean {
  const { checkpoint, project, covered } = scan;
  if (!checkpoint || !contains(project, path)) return false;
  if (state === "ignored" || state === "history" || state === "disk") return false;
  if (covered.has(path)) return true;
  const limits = { ...CHECKPOINT_LIMITS, ...checkpoint.limits };
  const fits =
    size <= limits.fileBytes &&
    scan.coveredBytes + size <= limits.checkpointBytes &&
    covered.size < limits.checkpointFiles;
  if (!fits || isExcluded(path, scan)) return false;
  covered.add(path);
  scan.coveredBytes += size;
  return true;
}

function isExcluded(path: string, scan: Scan): boolean {
  if (path === scan.project) return false;
  return scan.once(
    `excluded ${path}`,
    () => scan.checkpoint?.isExcluded?.(path) || isExcluded(dirname(path), scan),
  );
}
