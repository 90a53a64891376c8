import { type Dirent, readdirSync } from "node:fs";
import type { Budget } from "./expander.ts";

/** Reading a directory is charged to the budget as this many entries. */
const COST_OF_LOOKUP = 20;

/** Charges one disk lookup to the budget, and returns whether the budget allows it. */
export function chargeLookup(budget: Budget): boolean {
  budget.entries -= COST_OF_LOOKUP;
  return budget.entries > 0;
}

/** The entries of a real directory. There are none once the budget is spent. */
export function entriesOf(budget: Budget, directory: string): Dirent[] {
  try {
    const entries = chargeLookup(budget) ? readdirSync(directory, { withFileTypes: true }) : [];
    budget.entries -= entries.length;
    return entries;
  } catch {
    // Bash runs as the same user, so it cannot read the directory either.
    return [];
  }
}
