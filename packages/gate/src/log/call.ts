/** What the review log is told of a call. */
import type { Finding, Grant } from "@pi-permissions/policy-core";
import type { Call, LoggedFinding } from "@pi-permissions/review-log";
import type { Destination } from "@pi-permissions/sandbox";
import type { Subject, ToolCall } from "../access/call.ts";
import { type Assessment, blockingFindings } from "../assessment.ts";

/** A tool call, with what tells it from the others in a log. */
export interface IdentifiedCall extends ToolCall {
  /** Every entry about the call has this as its `requestId`. */
  readonly id: string;
  readonly toolCallId?: string | undefined;
  readonly agentName?: string | null | undefined;
  /** Set if what is decided is a connection that the call makes while it runs. */
  readonly connection?: Destination | undefined;
}

type Source = "tool_call" | "skill_input" | "skill_read";

const LOGGED_FINDINGS = 20;

/** The fields that every entry about the call has. Without an assessment, the whole input is logged. */
export function loggedCall(
  call: IdentifiedCall,
  assessment?: Assessment,
  grants: readonly Grant[] = [],
): Call & { readonly source: Source } {
  const blocking = assessment ? blockingFindings(assessment.verdict) : [];
  return {
    requestId: call.id,
    source: sourceOf(assessment?.subject, blocking),
    agentName: call.agentName,
    toolCallId: call.toolCallId,
    toolName: assessment?.subject.kind === "skill" ? undefined : loggedToolName(call),
    ...subjectFields(assessment?.subject ?? { kind: "other" }, call),
    containment: assessment?.containment?.kind,
    access: assessment?.containment && (call.input as Pick<Call, "access">).access,
    connection: call.connection,
    ...findingFields(blocking),
    suggestedGrants: grants.length > 0 ? grants.slice(0, LOGGED_FINDINGS) : undefined,
  };
}

/** The gate knows a skill that the user loads as the tool `/skill`. The log calls it `skill`. */
function loggedToolName({ toolName }: ToolCall): string {
  return toolName === "/skill" ? "skill" : toolName;
}

function sourceOf(subject: Subject | undefined, findings: readonly Finding[]): Source {
  if (subject?.kind === "skill") return "skill_input";
  return findings[0]?.access.kind === "skill" ? "skill_read" : "tool_call";
}

function findingFields(blocking: readonly Finding[]): Omit<Partial<Call>, "source"> | undefined {
  const [first] = blocking;
  if (!first) return undefined;
  const command = first.surface === "bash" && first.access.kind === "command" ? first.access : undefined;
  return {
    ...(first.access.kind === "path" && { path: first.access.path.written }),
    surface: first.surface,
    matchedPattern: first.rule.pattern,
    executedUnit: command && first.value,
    commandContext: command?.context,
    findings: blocking.slice(0, LOGGED_FINDINGS).map(loggedFinding),
  };
}

function subjectFields(subject: Subject, { toolName, input }: ToolCall): Omit<Partial<Call>, "source"> {
  switch (subject.kind) {
    case "command":
      return {
        command: subject.command,
        commandCwd: subject.givenCwd,
        invokedToolName: toolName === "bash" || toolName === "powershell" ? undefined : toolName,
      };
    case "file":
      return { path: subject.path, skillName: subject.skill };
    case "skill":
      return { skillName: subject.name };
    case "other":
      return { path: subject.path, target: subject.target, input };
  }
}

function loggedFinding({ action, surface, value, rule }: Finding): LoggedFinding {
  const { pattern, origin, file, line } = rule;
  return { action, surface, value, pattern, origin, file, line };
}
