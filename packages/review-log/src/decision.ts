import type { LoggedFinding } from "./call.ts";
import { finalDecider, isHumanDecision } from "./decision-source.ts";
import type { LoggedDecision } from "./entry.ts";

/** What the rules said at the time, before any grant, authorizer or human. Undefined if the gate failed. */
export function policyVerdictOf({
  event,
  decidedBy,
  resolution,
}: LoggedDecision): LoggedFinding["action"] | undefined {
  if (decidedBy?.kind === "gate_error" || resolution === "gate_error") return undefined;
  if (event === "permission_request.allowed") return "allow";
  if (event === "permission_request.infrastructure_auto_allowed") return "allow";
  const byRule = decidedBy ? decidedBy.kind === "rule" : event === "permission_request.blocked";
  return byRule ? "deny" : "ask";
}

/** Older entries do not say who decided, so their resolution is used. */
export function wasRefusedByHuman({ allowed, decidedBy, resolution = "" }: LoggedDecision): boolean {
  return !allowed && (decidedBy ? isHumanDecision(decidedBy) : resolution.startsWith("denied"));
}

/** Whether the call was put to a human, or would have been if one had been there. */
export function neededHuman(entry: LoggedDecision): boolean {
  if (policyVerdictOf(entry) !== "ask") return false;
  const decider = entry.decidedBy && finalDecider(entry.decidedBy);
  if (decider) return ["user", "unavailable", "unanswered"].includes(decider.kind);
  return entry.event === "permission_request.approved" || entry.event === "permission_request.denied";
}

/** What was called: the command, or the tool with its path, target or skill. It is not escaped for a terminal. */
export function callText(entry: LoggedDecision): string {
  const { toolName = "skill", command, path, target, skillName, toolInputPreview } = entry;
  if (entry.connection)
    return `connect to ${entry.connection.host}:${entry.connection.port}, from ${command}`;
  if (command !== undefined && toolName === "bash") return command;
  return `${toolName} ${command ?? target ?? path ?? skillName ?? toolInputPreview ?? ""}`.trimEnd();
}
