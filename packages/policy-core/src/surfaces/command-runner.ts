/** An allow on a language's runner, such as `uv run *`, lifts an ask or deny on a whole tool of that language. */
import type { CommandAccess, Word } from "../access.ts";
import type { Rule } from "../verdict.ts";

/** Whether `own`, the rule for the command, lifts `blocking`, which matches the alias that the runner starts. */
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
