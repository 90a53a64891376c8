import type { AnalyseOptions, PathUse, TreeFilter } from "./analysis.ts";
import { passesFilter } from "./tree-filter.ts";

/** @deprecated Use `AnalyseOptions`. */
export type World = AnalyseOptions;

/** @deprecated Use `TreeFilter`. */
export type Sweep = TreeFilter;

/** @deprecated Use `passesFilter`. */
export const inSweep: typeof passesFilter = passesFilter;

export function withDeprecatedFields(use: PathUse): PathUse {
  const { filter, target } = use;
  const isAnywhere = target.kind === "partial" && target.root === undefined;
  const filled = isAnywhere ? { ...use, target: { ...target, seeming: target.apparentPath } } : use;
  return filter ? { ...filled, sweep: filter } : filled;
}
