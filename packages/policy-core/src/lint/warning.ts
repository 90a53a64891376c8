import { quoted } from "../config/messages.ts";
import type { Rule } from "../verdict.ts";

export interface Warning {
  readonly message: string;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
}

/** The warning about a rule, if there is a problem. `problem` continues a sentence whose subject is the rule. */
export function warn({ surface, pattern, file, line }: Rule, problem: string | undefined): Warning[] {
  if (!problem) return [];
  return [{ message: `The rule ${quoted(pattern)} on ${quoted(surface)} ${problem}.`, file, line }];
}
