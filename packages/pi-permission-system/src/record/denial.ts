/** What the agent is told of a refusal: the part refused, why, and what to do instead. */
import { type Assessment, blockingFindings, isByMode, likelyTypo } from "@pi-permissions/gate";
import type { Access, Finding } from "@pi-permissions/policy-core";
import { finalDecider, maskAndCut } from "@pi-permissions/review-log";
import { EXTENSION_ID } from "../common/names.ts";
import type { Outcome } from "../common/request.ts";
import { visible } from "../common/visible.ts";

const VALUE_WIDTH = 160;
const REASON_WIDTH = 500;
const NAMED_PARTS = 2;

export function denialText(outcome: Outcome, assessment: Assessment | undefined): string {
  const blocking = assessment ? blockingFindings(assessment.verdict) : [];
  const meant = assessment && likelyTypo(assessment);
  const given = outcome.approved ? undefined : outcome.reason;
  return [
    `[${EXTENSION_ID}] ${headline(outcome, parts(blocking))}`,
    given && `Reason: ${masked(given, REASON_WIDTH)}`,
    meant && `Did you mean ${masked(meant, VALUE_WIDTH)} in the project?`,
  ]
    .filter(Boolean)
    .join(" ");
}

function headline({ decidedBy }: Outcome, what: string): string {
  const decider = finalDecider(decidedBy) ?? decidedBy;
  switch (decider.kind) {
    case "rule":
      return `Denied by ${decidedBy.kind === "forwarded" ? "the parent session's " : ""}policy: ${what}.`;
    case "user":
      return `The user denied ${what}.`;
    case "authorizer":
      return `The "${masked(decider.name, VALUE_WIDTH)}" authorizer denied ${what}.`;
    case "unavailable":
      return `Approval is needed for ${what}, and is unavailable: ${masked(decider.reason, REASON_WIDTH)}.`;
    case "unanswered":
      return `Approval is needed for ${what}, and nobody answered within ${decider.timeoutMs / 1000} s.`;
    case "gate_error":
      return `Blocked, because the permission check failed: ${masked(decider.reason, REASON_WIDTH)}.`;
    default:
      return `The parent session refused ${what}.`;
  }
}

function parts(blocking: readonly Finding[]): string {
  // A loss, or else leaving the sandbox, comes first and stands for its command. The agent most needs to know that.
  const rank = ({ surface }: Finding): number => ["unsandboxed", "irreversible"].indexOf(surface);
  const sorted = blocking.toSorted((a, b) => rank(b) - rank(a));
  const distinct = [
    ...new Map(sorted.toReversed().map((finding) => [finding.value, finding])).values(),
  ].reverse();
  const named = distinct.slice(0, NAMED_PARTS).map(describeFinding).join(" and ");
  const rest = distinct.length - NAMED_PARTS;
  return rest > 0 ? `${named}, and ${rest} more` : named || "this call";
}

const GERUNDS = { read: "reading", write: "writing", both: "using" };

/** Describes a finding on one line of limited length, with secrets masked. */
export function describeFinding(finding: Finding): string {
  const { access, surface, value, rule, note } = finding;
  if (isByMode(finding)) return `${describeAccess(access, value)} (${rule.pattern} mode)`;
  const fault = rule.origin === "fail-closed" ? "a config file has a fault" : undefined;
  // The note of a loss may go on to say why the checkpoint failed, and that of a refusal how to mend the sandbox.
  const isLong = surface === "irreversible" || rule.pattern === "<refused>";
  const why = masked(fault ?? note ?? "", isLong ? REASON_WIDTH : VALUE_WIDTH);
  const byRule =
    rule.origin === "builtin"
      ? `no ${surface} rule allows it`
      : `${surface} rule "${masked(rule.pattern, 80)}"`;
  const isOwnCause = why !== "" && (rule.origin === "builtin" || fault !== undefined);
  const cause = isOwnCause ? why : [byRule, why].filter(Boolean).join("; ");
  return `${describeAccess(access, value)} (${cause})`;
}

function describeAccess(access: Access, value: string): string {
  const quoted = `\`${masked(value, VALUE_WIDTH)}\``;
  switch (access.kind) {
    case "path":
      return `${access.loads ? "loading" : GERUNDS[access.direction]} ${quoted}${access.path.outside ? " outside the project" : ""}`;
    case "tool":
      return value === "*" ? `the tool ${masked(access.tool, 80)}` : `${access.tool} ${quoted}`;
    case "network":
      return `connecting to ${quoted}`;
    case "unsandboxed":
      return `running ${quoted} outside the sandbox`;
    case "command":
    case "partial-path":
    case "mcp":
    case "skill":
    case "unresolved":
    case "irreversible":
    case "caution":
      return quoted;
  }
}

function masked(text: string, width: number): string {
  return visible(maskAndCut(text, width));
}
