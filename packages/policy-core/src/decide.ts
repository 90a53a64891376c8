import type { Access } from "./access.ts";
import { checkCall } from "./arguments.ts";
import { ensureFollowed, type Policy } from "./policy.ts";
import { pathKindOf } from "./rules/surface.ts";
import { evaluateCommand } from "./surfaces/command.ts";
import { createEvaluator, type Evaluator, SEVERITY, stricter } from "./surfaces/evaluator.ts";
import { evaluateIrreversible } from "./surfaces/irreversible.ts";
import { evaluateMcp } from "./surfaces/mcp.ts";
import { evaluateNetwork } from "./surfaces/network.ts";
import { evaluatePartialPath } from "./surfaces/partial-path.ts";
import { evaluatePath } from "./surfaces/path.ts";
import { evaluateText, evaluateTool } from "./surfaces/tool.ts";
import { evaluateCaution, evaluateUnresolved } from "./surfaces/unresolved.ts";
import { evaluateUnsandboxed } from "./surfaces/unsandboxed.ts";
import type { Clearance, Finding, Grant, Verdict } from "./verdict.ts";

/** Evaluates everything that one call does. It reads the disk only to follow links: see `followLinks`. */
export function decide(policy: Policy, accesses: readonly Access[], grants: readonly Grant[] = []): Verdict {
  checkCall(accesses, grants);
  if (accesses.length === 0) return decideEmpty(policy, grants);
  const { books } = accesses.some(isAboutPaths) ? ensureFollowed(policy) : policy;
  const evaluators = books.map((ruleSet) => createEvaluator(ruleSet, grants));
  const onlyWrappers = accesses.every((access) => access.kind !== "command" || access.role === "transparent");
  const findings = accesses.flatMap((access) => {
    const byRuleSet = evaluators.map((evaluator) => evaluate(evaluator, access, onlyWrappers));
    return joinDirections(byRuleSet.reduce(strictestOfEach));
  });
  return { action: findings.reduce<Pick<Finding, "action">>(stricter, { action: "allow" }).action, findings };
}

/** A call with no accesses must not be allowed by default, so it counts as the use of a tool with no rules. */
function decideEmpty(policy: Policy, grants: readonly Grant[]): Verdict {
  const { action, findings } = decide(policy, [{ kind: "tool", tool: "*" }], grants);
  const note = 'the call has no accesses, so the top-level "*" decides';
  return { action, findings: findings.map((finding) => ({ ...finding, note })) };
}

function isAboutPaths(access: Access): boolean {
  return access.kind === "partial-path" || ("path" in access && access.path !== undefined);
}

function evaluate(evaluator: Evaluator, access: Access, onlyWrappers: boolean): Finding[] {
  switch (access.kind) {
    case "tool":
      return [evaluateTool(evaluator, access)];
    case "command":
      return evaluateCommand(evaluator, access, onlyWrappers);
    case "path":
      return evaluatePath(evaluator, access);
    case "partial-path":
      return evaluatePartialPath(evaluator, access);
    case "mcp":
      return evaluateMcp(evaluator, access);
    case "skill":
      return [evaluateText(evaluator, access, "skill", access.name)];
    case "unresolved":
      return evaluateUnresolved(evaluator, access);
    case "irreversible":
      return evaluateIrreversible(evaluator, access);
    case "network":
      return evaluateNetwork(evaluator, access);
    case "unsandboxed":
      return evaluateUnsandboxed(evaluator, access);
    case "caution":
      return evaluateCaution(evaluator, access);
  }
}

const CLEARANCES: readonly Clearance[] = ["link", "yolo", "human", "human-once"];

/** Combines two rule sets' findings on one access, keeping the stricter for each surface and source. */
function strictestOfEach(first: Finding[], second: Finding[]): Finding[] {
  const weight = ({ action, clearedBy }: Finding): number =>
    SEVERITY[action] * CLEARANCES.length + CLEARANCES.indexOf(clearedBy);
  const kept = new Map<string, Finding>();
  for (const finding of [...first, ...second]) {
    const key = finding.surface === "unresolved" ? `unresolved ${finding.value}` : finding.surface;
    const other = kept.get(key);
    if (!other || weight(finding) > weight(other)) kept.set(key, finding);
  }
  return [...kept.values()];
}

/** Where one rule decides both `path_read` and `path_write`, reports a single finding on `path`. */
function joinDirections(findings: Finding[]): Finding[] {
  const joined: Finding[] = [];
  for (const finding of findings) {
    const previous = joined.at(-1);
    const kind = previous && isSameRule(previous, finding) && pathKindOf(finding.surface);
    if (kind && kind === pathKindOf(previous.surface))
      joined[joined.length - 1] = { ...finding, surface: kind };
    else joined.push(finding);
  }
  return joined;
}

function isSameRule({ rule: a }: Finding, { rule: b }: Finding): boolean {
  return a.surface === b.surface && a.pattern === b.pattern && a.origin === b.origin && a.action === b.action;
}
