import type { Action } from "@pi-permissions/policy-core";

export interface PlainRule {
  readonly surface: string;
  readonly pattern: string;
  readonly action: Action;
}

/** What one entry of Claude Code's settings becomes. */
export interface Translation {
  readonly rules: readonly PlainRule[];
  /** Why there are no rules, or else how they differ from the entry. */
  readonly why?: string | undefined;
}

export function leftOut(why: string): Translation {
  return { rules: [], why };
}

/** A rule for each of the patterns on each of the surfaces. */
export function toRules(
  surfaces: readonly string[],
  patterns: readonly string[],
  action: Action,
  why?: string,
): Translation {
  return {
    rules: surfaces.flatMap((surface) => patterns.map((pattern) => ({ surface, pattern, action }))),
    why,
  };
}
