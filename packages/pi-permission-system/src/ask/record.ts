/** What the log and the event bus are told of a call. */
import type { Finding, Grant, Verdict } from "@pi-permissions/policy-core";
import type { Call, LoggedFinding } from "@pi-permissions/review-log";
import type { Assessment, Gist, ToolCall } from "../access/index.ts";
import type { Desk } from "./desk.ts";
import { outcomeByPolicy, resolutionOf } from "./provenance.ts";
import type { Outcome, Request } from "./request.ts";

/** A call at the gate. */
export interface Arrival extends ToolCall {
  readonly id: string;
  readonly toolCallId?: string | undefined;
  readonly agentName: string | null;
  readonly signal?: AbortSignal | undefined;
}

const LOGGED_FINDINGS = 20;

export function sourceOf(gist: Gist | undefined, findings: readonly Finding[]): Request["source"] {
  if (gist?.kind === "skill") return "skill_input";
  return findings[0]?.access.kind === "skill" ? "skill_read" : "tool_call";
}

/** The fields that every entry about the call has. Without an assessment, the input stands in for the gist. */
export function loggedCall(arrival: Arrival, assessment?: Assessment, grants: readonly Grant[] = []): Call {
  const stops = assessment ? stopsOf(assessment.verdict) : [];
  return {
    requestId: arrival.id,
    source: sourceOf(assessment?.gist, stops),
    agentName: arrival.agentName,
    toolCallId: arrival.toolCallId,
    toolName: assessment?.gist.kind === "skill" ? undefined : arrival.toolName,
    ...gistFields(assessment?.gist ?? { kind: "other" }, arrival),
    ...stopFields(stops),
    suggestedGrants: grants.length > 0 ? grants.slice(0, LOGGED_FINDINGS) : undefined,
  };
}

function stopFields(stops: readonly Finding[]): Partial<Call> | undefined {
  const [first] = stops;
  if (!first) return undefined;
  const command = first.surface === "bash" && first.access.kind === "command" ? first.access : undefined;
  return {
    ...(first.access.kind === "path" && { path: first.access.path.written }),
    surface: first.surface,
    matchedPattern: first.rule.pattern,
    executedUnit: command && first.value,
    commandContext: command?.context,
    findings: stops.slice(0, LOGGED_FINDINGS).map(loggedFinding),
  };
}

/** The findings that gave the verdict, unless it is an allow. */
export function stopsOf(verdict: Verdict): Finding[] {
  return verdict.action === "allow" ? [] : verdict.findings.filter(({ action }) => action === verdict.action);
}

function gistFields(gist: Gist, { toolName, input }: ToolCall): Partial<Call> {
  switch (gist.kind) {
    case "command":
      return {
        command: gist.command,
        commandCwd: gist.cwd?.given,
        invokedToolName: toolName === "bash" || toolName === "powershell" ? undefined : toolName,
      };
    case "file":
      return { path: gist.path, skillName: gist.skill };
    case "skill":
      return { skillName: gist.name };
    case "other":
      return { path: gist.path, target: gist.target, input };
  }
}

function loggedFinding({ action, surface, value, rule }: Finding): LoggedFinding {
  return {
    action,
    surface,
    value,
    pattern: rule.pattern,
    origin: rule.origin,
    file: rule.file,
    line: rule.line,
  };
}

const GATE_ORDER = ["skill", "path", "external_directory", "unresolved"];

function gateOf({ surface }: Finding): number {
  const index = GATE_ORDER.indexOf(surface.replace(/_(?:read|write)$/, ""));
  return index < 0 ? GATE_ORDER.length : index;
}

/** The catch-all that lets a path through decides nothing: without it, the path would pass too. */
function isNews({ surface, rule }: Finding): boolean {
  return !(rule.action === "allow" && rule.pattern === "*" && /^path(?:_read|_write)?$/.test(surface));
}

interface Announcement {
  readonly requestId: string;
  readonly agentName: string | null;
  readonly forwarding?: object | null;
}

/** One event for each gate. A refused call is not announced as allowed by the gates after the one that refused. */
export function announce(
  desk: Desk,
  about: Announcement,
  findings: readonly Finding[],
  outcome: Outcome,
): void {
  const gates = [...Map.groupBy(findings.filter(isNews), gateOf)].sort(([a], [b]) => a - b);
  const isDenied = findings.some(({ action }) => action === "deny");
  let refused = false;
  for (const [, own] of gates) {
    const stop = own.find(({ action }) => action === (isDenied ? "deny" : "ask"));
    const finding = stop ?? own.find(({ rule }) => rule.origin === "session") ?? own[0];
    if (!finding || (!stop && (refused || own.some(({ action }) => action !== "allow")))) continue;
    const result = stop ? outcome : outcomeByPolicy({ action: "allow", findings: own });
    refused ||= !result.approved;
    desk.emit("permissions:decision", {
      ...about,
      surface: finding.surface,
      value: eventValue(finding),
      result: result.approved ? "allow" : "deny",
      resolution: resolutionOf(result),
      origin: result.decidedBy.kind === "yolo" ? "yolo" : finding.rule.origin,
      matchedPattern: eventPattern(finding),
    });
  }
}

/** Siblings know a path as the agent wrote it, and a tool with no value by its name. */
export function eventValue({ access, surface, value }: Finding): string {
  if (surface === "unresolved") return value;
  if (access.kind === "tool") return access.path?.written ?? access.text ?? access.tool;
  return access.kind === "path" ? access.path.written : value;
}

/** To siblings the top-level `*` is a default, not a pattern. */
export function eventPattern({ rule }: Finding): string | null {
  return rule.surface === "*" ? null : rule.pattern;
}
