import { type Dirent, readdirSync } from "node:fs";
import type { Budget } from "./expander.ts";

/** Looking into a directory costs as much as this many of its entries. */
const COST_OF_LOOKUP = 20;

/** Pays for one look at the disk, and tells whether the budget allowed it. */
export function mayLook(budget: Budget): boolean {
  budget.entries -= COST_OF_LOOKUP;
  return budget.entries > 0;
}

/** The entries of a real directory. There are none once the budget is spent. */
export function entriesOf(budget: Budget, directory: string): Dirent[] {
  try {
    const entries = mayLook(budget) ? readdirSync(directory, { withFileTypes: true }) : [];
    budget.entries -= entries.length;
    return entries;
  } catch {
    // Bash runs as the same user, and finds nothing there either.
    return [];
  }
}
