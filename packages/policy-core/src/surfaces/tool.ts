/** Tools and skills, each on the surface of its name. */
import type { Access, ToolAccess } from "../access.ts";
import { DEFAULT_RULE, TOOL } from "../rules/surface.ts";
import { lastMatch } from "../rules/table.ts";
import type { Finding } from "../verdict.ts";
import { conclude, type Evaluator } from "./evaluator.ts";
import { concludePath, entryFor, namesOf } from "./path.ts";

export function evaluateTool(evaluator: Evaluator, access: ToolAccess): Finding {
  const { tool: surface, path, text = "*" } = access;
  if (!path) return evaluateText(evaluator, access, surface, text);
  const names = namesOf(path, evaluator.ruleSet.context);
  const rule = entryFor(evaluator.ruleSet.toolTable(surface, "path"), names)?.rule ?? DEFAULT_RULE;
  const match = { access, surface, value: path.real, rule, clearedBy: TOOL.clearedBy };
  return concludePath(evaluator, match, names);
}

export function evaluateText(evaluator: Evaluator, access: Access, surface: string, value: string): Finding {
  const rule = lastMatch(evaluator.ruleSet.toolTable(surface, "text"), [value])?.rule ?? DEFAULT_RULE;
  return conclude(evaluator, { access, surface, value, rule, clearedBy: TOOL.clearedBy });
}
