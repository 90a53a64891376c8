/**
 * An allow on a language's runner, such as `uv run *`, overrides an ask or deny such as `python *` for the tool it
 * starts.
 */
import type { CommandAccess, Word } from "../access.ts";
import type { Rule } from "../verdict.ts";

/** Whether `own`, the rule for the command, overrides `blocking`, the rule for the tool that the runner starts. */
export function liftsRule(
  own: Rule | undefined,
  blocking: Rule,
  { runner }: CommandAccess,
  alias: readonly Word[],
): boolean {
  if (!runner || own?.action !== "allow" || !own.pattern.startsWith(runner.name)) return false;
  const [, tool] = /^([a-z]+)[\d.]*\*?(?: \*)?$/.exec(blocking.pattern) ?? [];
  const [program] = alias;
  if (tool === undefined || typeof program !== "string") return false;
  return runner.tools.includes(tool) && /^([a-z]+)[\d.]*$/.exec(program)?.[1] === tool;
}
