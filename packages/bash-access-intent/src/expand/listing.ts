import { accessSync, constants } from "node:fs";
import { type DirectoryEntry, encodePath, listDirectory } from "@pi-permissions/path-canon";
import type { Budget } from "./expander.ts";

/** Reading a directory is charged to the budget as this many entries. */
const COST_OF_LOOKUP = 20;

/** Charges one disk lookup to the budget, and returns whether the budget allows it. */
export function chargeLookup(budget: Pick<Budget, "entries">): boolean {
  budget.entries -= COST_OF_LOOKUP;
  return budget.entries > 0;
}

/**
 * The entries of a real directory. It is `forbidden` if this user may not list it, and `unknown` if the budget
 * is spent or the listing fails for another reason.
 */
export function entriesOf(
  budget: Pick<Budget, "entries">,
  directory: string,
): DirectoryEntry[] | "forbidden" | "unknown" {
  if (!chargeLookup(budget)) return "unknown";
  try {
    const entries = listDirectory(directory);
    budget.entries -= entries.length;
    return entries;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return [];
    if (code === "ENAMETOOLONG" && /[^/]{256}/.test(directory)) return [];
    return code === "EACCES" || code === "EPERM" ? "forbidden" : "unknown";
  }
}

/** Whether this user may reach the entries of a directory by name, which takes no right to list it. */
export function isSearchable(directory: string): boolean {
  try {
    accessSync(encodePath(directory), constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
