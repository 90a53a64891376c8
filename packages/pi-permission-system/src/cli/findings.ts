import type { Action, Finding } from "@pi-permissions/policy-core";
import { tilde } from "../ask/view/passage.ts";
import { badge, cut, type Line, located, quiet, ruleText } from "./report.ts";

const ORDER: readonly Action[] = ["deny", "ask", "allow"];

/** The strictest first, and each only once. */
export function distinct(findings: readonly Finding[]): Finding[] {
  const unique = new Map(findings.map((finding) => [JSON.stringify(findingJson(finding)), finding]));
  return [...unique.values()].sort((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action));
}

export function findingJson({ action, surface, value, rule, note, clearedBy }: Finding): object {
  return { action, surface, value, rule, note, clearedBy: action === "ask" ? clearedBy : undefined };
}

const ORIGINS: Readonly<Record<string, string>> = {
  builtin: "built in",
  baseline: "implied by an mcp allow",
  session: "granted for this session",
};

export function findingLines(findings: readonly Finding[], home: string): Line[] {
  const detail = (text: string): Line => [" ".repeat(9), quiet(text)];
  return findings.flatMap(({ action, surface, value, rule, note, clearedBy }) => {
    const remarks = [
      note,
      rule.reason,
      rule.origin === "fail-closed" ? "a policy file has a fault, so this allow asks" : undefined,
      action === "ask" && clearedBy === "human-once" ? "only a human can allow it, each time" : undefined,
    ];
    return [
      ["  ", badge(action), "  ", quiet(`${surface}  `), cut(tilde(value, home), 200)],
      detail(`${ruleText(rule)} · ${located(rule, home) ?? ORIGINS[rule.origin] ?? rule.origin}`),
      ...remarks.filter((remark) => remark !== undefined).map((remark) => detail(cut(remark, 500))),
    ];
  });
}
