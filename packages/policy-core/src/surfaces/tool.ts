/** Tools and skills, each on the surface of its name. */
import type { Access, ToolAccess } from "../access.ts";
import { DEFAULT_RULE, TOOL } from "../rules/surface.ts";
import { lastMatch } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import { conclude, type Evaluator } from "./evaluator.ts";
import { concludePath, namesOf, pathRule } from "./path.ts";

export function evaluateTool(evaluator: Evaluator, access: ToolAccess): Finding {
  const { tool: surface, path, text = "*" } = access;
  if (!path) return evaluateText(evaluator, access, surface, text);
  const names = namesOf(path, evaluator.ruleSet.context);
  const rule = pathRule(evaluator, surface, names) ?? DEFAULT_RULE;
  const match = { access, surface, value: path.real, rule, clearedBy: TOOL.clearedBy };
  return concludePath(evaluator, match, names);
}

export function evaluateText(evaluator: Evaluator, access: Access, surface: string, value: string): Finding {
  const ruleOn = (name: string): Rule | undefined =>
    lastMatch(evaluator.ruleSet.table(name, "text"), [value])?.rule;
  // The top-level `*` does not apply to the surface `irreversible`, but it does to a tool of that name.
  const rule = ruleOn(surface) ?? (surface === "irreversible" ? ruleOn("*") : undefined) ?? DEFAULT_RULE;
  return conclude(evaluator, { access, surface, value, rule, clearedBy: TOOL.clearedBy });
}
