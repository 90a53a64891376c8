/** Tools and skills, each on the surface of its name. */
import type { Access, ToolAccess } from "../access.ts";
import { DEFAULT_RULE, TOOL } from "../rules/surface.ts";
import { lastMatch } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import { type Court, conclude } from "./court.ts";
import { concludePath, namesOf, pathRule } from "./path.ts";

export function judgeTool(court: Court, access: ToolAccess): Finding {
  const { tool: surface, path, text = "*" } = access;
  if (!path) return judgeText(court, access, surface, text);
  const names = namesOf(path, court.book.locale);
  const rule = pathRule(court, surface, names) ?? DEFAULT_RULE;
  return concludePath(court, { access, surface, value: path.real, rule, clearedBy: TOOL.clearedBy }, names);
}

export function judgeText(court: Court, access: Access, surface: string, value: string): Finding {
  const rule = lastMatch(court.book.table(surface, "text"), [value])?.rule ?? DEFAULT_RULE;
  const granted = (): Rule | undefined => lastMatch(court.grants(surface, "text"), [value])?.rule;
  return conclude(court, { access, surface, value, rule, clearedBy: TOOL.clearedBy, granted });
}
