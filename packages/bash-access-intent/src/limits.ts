/** When one of these is exceeded, the analysis stops and names the limit. */
export const LIMITS = {
  bytes: 2 * 1024 * 1024,
  nesting: 200,
  commands: 20_000,
  words: 75_000,
  paths: 12_000,
  directories: 100_000,
  tokens: 120_000,
} as const;

const EXCEEDED = {
  bytes: "the command is longer than the limit of 2 MB",
  nesting: "the command is nested deeper than the limit of 200 levels",
  commands: "the command line holds more than the limit of 20,000 commands",
  words: "the command line holds more than the limit of 75,000 words and expansions",
  paths: "the command line uses more than the limit of 12,000 paths",
  directories: "the command line's paths pass through more than the limit of 100,000 directories",
  tokens: "the compound commands hold more than the limit of 120,000 keywords, operators and commands",
} as const;

export class LimitExceeded extends Error {
  constructor(limit: keyof typeof LIMITS) {
    super(EXCEEDED[limit]);
  }
}

/** When one of these is spent, the analysis continues, and reports what it cannot compute as unknown. */
export const BUDGETS = {
  /** All the work of one analysis. A word costs one step, and a command a few more. */
  steps: 200_000,
  /** The values that one variable, or the working directory, may have at one point. */
  alternatives: 16,
  /** The ways in which one command is expanded. */
  expansions: 64,
  /** The words that braces, a glob or an array yield, and the loop iterations that are analysed one by one. */
  words: 1000,
  /** The length of a computed value. */
  characters: 65_536,
  /** The directory entries that globs look at. */
  entries: 400_000,
} as const;

/** A path longer than this is not resolved component by component. */
export const LONGEST_PATH = 1024;
