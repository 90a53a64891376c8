/** Tells which commands a Bash line runs and which paths it touches, without running it. */
export { type Analyse, loadAnalyser } from "./analyse.ts";
export type {
  Analysis,
  Command,
  CommandEffect,
  Effects,
  Gap,
  Hazard,
  PartialWord,
  PathUse,
  Role,
  Span,
  Sweep,
  Target,
  Unresolved,
  Use,
  Word,
  World,
} from "./analysis.ts";
export { inSweep } from "./sweep.ts";
