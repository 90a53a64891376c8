import type { Finding, Verdict } from "@pi-permissions/policy-core";
import type { DecisionSource, Outcome } from "@pi-permissions/review-log";

/** The outcome of an allow or a deny, with the rule or grant that decided it. */
export function outcomeByPolicy({ action, findings }: Verdict): Outcome {
  const deciding = findings.filter((finding) => finding.action === action);
  if (action === "deny") {
    return { approved: false, decidedBy: byRule(deciding[0]), reason: deciding[0]?.rule.reason };
  }
  const [granted, ...more] = deciding.filter(({ rule }) => rule.origin === "session");
  if (granted) {
    const isAlone = more.every(({ rule }) => rule.pattern === granted.rule.pattern);
    const pattern = isAlone ? granted.rule.pattern : null;
    return { approved: true, decidedBy: { kind: "session_approval", surface: granted.surface, pattern } };
  }
  if (deciding.some(({ rule }) => rule.pattern === "<infrastructure-read>"))
    return { approved: true, decidedBy: { kind: "infrastructure_read" } };
  return { approved: true, decidedBy: byRule(deciding.find(isOnTool) ?? deciding[0]) };
}

function byRule(finding: Finding | undefined): DecisionSource {
  if (!finding) return { kind: "rule", surface: "*", pattern: null, origin: "builtin" };
  const { pattern, origin, file, line } = finding.rule;
  return { kind: "rule", surface: finding.surface, pattern, origin, file, line };
}

/** Whether the finding is about the tool's own surface, rather than a path or a skill that the call uses. */
function isOnTool({ access, surface }: Finding): boolean {
  return surface !== "unresolved" && ["command", "tool", "mcp"].includes(access.kind);
}
