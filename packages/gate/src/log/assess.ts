import { type Action, type Finding, type Grant, suggestGrants, surfaceOf } from "@pi-permissions/policy-core";
import type { LoggedDecision } from "@pi-permissions/review-log";
import type { ToolCall } from "../access/call.ts";
import type { Assessment } from "../assessment.ts";
import type { Gate } from "../gate.ts";

/** What the policy now says of a logged call. */
export interface LoggedVerdict {
  readonly verdict: Action;
  /** The findings that have the verdict's action. */
  readonly deciding: readonly Finding[];
  /** The grants that would clear its asks. */
  grants(): Grant[];
}

/** Assesses a call from the review log again. It resolves to `undefined` if the entry does not say what the call was. */
export async function assessLogged(gate: Gate, entry: LoggedDecision): Promise<LoggedVerdict | undefined> {
  const { agentName: agent, skillName: name, connection } = entry;
  const calls = [
    name === undefined ? undefined : { toolName: "/skill", input: { name } },
    callOf(entry, gate),
  ];
  const assess = async (call: ToolCall): Promise<Assessment> =>
    connection ? gate.assessConnection(connection, { agent }) : gate.assess(call, { agent });
  const assessments = await Promise.all(calls.flatMap((call) => (call ? [assess(call)] : [])));
  const paths = assessments[0]?.paths;
  if (!paths) return undefined;
  // Only a running pi knows where it is installed, so the log is believed when it says that a file was pi's own.
  const isOwnFile = entry.event === "permission_request.infrastructure_auto_allowed";
  const findings = assessments
    .flatMap(({ verdict }) => verdict.findings)
    .filter(
      ({ action, surface }) =>
        !(isOwnFile && action === "ask" && surfaceOf(surface).kind === "external_directory"),
    );
  const blocking = findings.filter(({ action }) => action !== "allow");
  const verdict = (blocking.find(({ action }) => action === "deny") ?? blocking[0])?.action ?? "allow";
  const deciding = findings.filter(({ action }) => action === verdict);
  return { verdict, deciding, grants: () => suggestGrants(blocking, paths) };
}

const NEEDS_PATH = ["read", "write", "edit"];

function callOf(entry: LoggedDecision, gate: Gate): ToolCall | undefined {
  const { command, commandCwd, access, path, input, source } = entry;
  const toolName = entry.invokedToolName ?? entry.toolName;
  if (toolName === undefined || source === "skill_input") return undefined;
  if (command !== undefined) {
    const shell = toolName === "bash" ? undefined : gate.config.current().settings.shellTools[toolName];
    const { commandArgument = "command", workdirArgument = "cwd" } = shell ?? {};
    return { toolName, input: { [commandArgument]: command, [workdirArgument]: commandCwd, access } };
  }
  const lacksSubject = NEEDS_PATH.includes(toolName) ? path === undefined : toolName === "bash";
  return lacksSubject || (toolName === "mcp" && !input) ? undefined : { toolName, input: { path, ...input } };
}
