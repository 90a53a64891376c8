/** How many entries one call may look at, in all its trees together. */
export const ENTRY_LIMIT = 2_000_000;
