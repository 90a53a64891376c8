/** Past one of these the analysis gives up, and says which. */
export const LIMITS = { bytes: 2 * 1024 * 1024, nesting: 200, commands: 20_000 } as const;

const EXCEEDED = {
  bytes: "the command is longer than the limit of 2 MB",
  nesting: "the command is nested deeper than the limit of 200 levels",
  commands: "the command line holds more than the limit of 20,000 commands",
} as const;

export class LimitExceeded extends Error {
  constructor(limit: keyof typeof LIMITS) {
    super(EXCEEDED[limit]);
  }
}

/** Past one of these the analysis goes on with less precision: what it no longer computes is unknown. */
export const BUDGETS = {
  /** All the work of one analysis. A word costs one step, and a command a few more. */
  steps: 200_000,
  /** The values that one variable, or the working directory, may have at one point. */
  alternatives: 16,
  /** The ways in which one command is expanded. */
  expansions: 64,
  /** The words that braces, a glob or an array yield, and the turns of a loop that are followed one by one. */
  words: 1000,
  /** The length of a computed value. */
  characters: 65_536,
  /** The directory entries that globs look at. */
  entries: 400_000,
} as const;

/** A longer path is not taken apart name by name. */
export const LONGEST_PATH = 1024;
