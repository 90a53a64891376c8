/** Tells which commands a Bash line runs and which paths it touches, without running it. */
export { type Analyse, loadAnalyser } from "./analyse.ts";
export type {
  AnalyseOptions,
  Analysis,
  Command,
  CommandEffect,
  Effects,
  EntryTest,
  Gap,
  Hazard,
  LargeGlobs,
  NetworkHost,
  PartialWord,
  PathUse,
  RepositoryUse,
  Role,
  Span,
  Target,
  TrackedContent,
  TreeFilter,
  Unresolved,
  Use,
  Word,
} from "./analysis.ts";
export { inSweep, type Sweep, type World } from "./deprecated.ts";
export { passesTest, type TestedEntry } from "./entry-test.ts";
export { withLargeGlobs } from "./expand/large-globs.ts";
export { type IgnoreRules, parseIgnoreRules } from "./ignore-rules.ts";
export { type CommandOption, type ParsedCommand, parseCommand } from "./programs/arguments.ts";
export { type Publishing, publishingOf } from "./programs/publishing.ts";
export { synonymsOf } from "./programs/synonyms.ts";
export { isBash } from "./shell-name.ts";
export { shellQuote } from "./syntax/escapes.ts";
export { passesFilter } from "./tree-filter.ts";
