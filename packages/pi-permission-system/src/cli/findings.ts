import type { Action, Finding } from "@pi-permissions/policy-core";
import { reasonsOf, ruleSources, ruleText, tilde } from "../common/wording.ts";
import { badge, cut, type Line, quiet } from "./report.ts";

const ORDER: readonly Action[] = ["deny", "ask", "allow"];

/** The strictest first, and each only once. */
export function distinct(findings: readonly Finding[]): Finding[] {
  const unique = new Map(findings.map((finding) => [JSON.stringify(findingJson(finding)), finding]));
  return [...unique.values()].sort((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action));
}

export function findingJson({ action, surface, value, rule, note, clearedBy }: Finding): object {
  return { action, surface, value, rule, note, clearedBy: action === "ask" ? clearedBy : undefined };
}

const INDENT = " ".repeat(9);
const WIDTH = 80;

export function findingLines(findings: readonly Finding[], home: string): Line[] {
  const detail = (text: string): Line => [INDENT, quiet(text)];
  const sourceOf = ruleSources(home);
  return findings.flatMap((finding) => {
    const { action, surface, value, rule, clearedBy } = finding;
    const isOnce = action === "ask" && clearedBy === "human-once";
    const notes = [...reasonsOf(finding), ...(isOnce ? ["only a human can allow it, each time"] : [])];
    const parts = [ruleText(rule), sourceOf(rule)];
    const joined = parts.join(" · ");
    return [
      ["  ", badge(action), "  ", quiet(`${surface}  `), cut(tilde(value, home), 200)],
      ...(INDENT.length + joined.length <= WIDTH ? [joined] : parts).map(detail),
      ...notes.map((note) => detail(cut(note, 500))),
    ];
  });
}
