/** A request in the form that other extensions know: for their authorizers and on the event bus. */
import { type Finding, type Grant, surfaceOf } from "@pi-permissions/policy-core";
import type { Request } from "../common/request.ts";
import { describeFinding } from "../record/denial.ts";
import { eventPattern, eventValue } from "./events.ts";

/** Describes an ask. Single values come from the first finding that needs a human, or else from the first finding. */
export interface PromptDetails {
  readonly requestId: string;
  readonly source: Request["source"];
  readonly agentName: string | null;
  readonly message: string;
  readonly payload: PromptPayload;
  readonly toolCallId?: string | undefined;
  readonly toolName?: string | undefined;
  readonly skillName?: string | undefined;
  readonly path?: string | undefined;
  /** The whole command line. */
  readonly command?: string | undefined;
  readonly containment?: Request["containment"];
  readonly target?: string | undefined;
  readonly toolInputPreview?: string | undefined;
  readonly surface: string;
  readonly value: string;
  readonly forwarding?: Forwarding | undefined;
  readonly sessionLabel?: string | undefined;
  readonly sessionApproval?:
    | { readonly surface: string; readonly patterns: readonly string[]; readonly grants: readonly Grant[] }
    | undefined;
  readonly accessIntent: {
    readonly surface: string;
    readonly matchValues: readonly string[];
    readonly boundaryValue: string | null;
    /** Every part that asks, under the name that `allow_units` takes. */
    readonly askingUnits: readonly { readonly command: string }[];
  };
}

interface Forwarding {
  readonly requesterAgentName: string | null;
  readonly requesterSessionId: string;
}

interface PromptPayload {
  readonly kind: string;
  readonly request: {
    readonly requester: {
      readonly agentName: string | null;
      readonly forwarded: boolean;
      readonly sessionId: string | null;
    };
    readonly surface: string;
    readonly toolName: string | null;
    readonly invokedToolName: string | null;
    readonly value: string;
    readonly matchedPattern: string | null;
    readonly commandContext: string | null;
    readonly executedUnit: string | null;
  };
  /** One item for each finding that asks. An allow clears them all. */
  readonly evidence: readonly {
    readonly label: string;
    readonly text: string;
    readonly detail: string | null;
  }[];
  readonly annotations: readonly { readonly source: string; readonly text: string }[];
}

export function forwardingOf({ route, requester }: Request): Forwarding | null {
  if (route.length === 0) return null;
  return {
    requesterAgentName: requester.agentName ?? requester.label ?? null,
    requesterSessionId: requester.sessionId,
  };
}

export function promptEventOf(request: Request): object {
  const { requestId, source, surface, value, agentName, message, payload } = detailsOf(request);
  const forwarding = forwardingOf(request);
  return { requestId, source, surface, value, agentName, forwarding, message, request: payload.request };
}

/** The details are made anew each time, so that an authorizer that edits them cannot change the request. */
export function detailsOf(request: Request): PromptDetails {
  const { findings, subject } = request;
  const lead = findings.find(({ clearedBy }) => clearedBy !== "link") ?? findings[0];
  if (!lead) throw new Error("a request must have a finding");
  const { access, surface } = lead;
  const path = "path" in access ? access.path : undefined;
  return {
    requestId: request.id,
    source: request.source,
    agentName: request.requester.agentName,
    message: `Allow ${describeFinding(lead)}${findings.length > 1 ? `, and ${findings.length - 1} more` : ""}?`,
    payload: payloadOf(request, lead),
    toolCallId: request.toolCallId,
    toolName: subject.kind === "skill" ? undefined : request.toolName,
    skillName: access.kind === "skill" ? access.name : undefined,
    path: path?.written,
    target: access.kind === "mcp" ? lead.value : undefined,
    ...subjectFields(subject),
    ...(request.containment && { containment: request.containment }),
    surface,
    value: eventValue(lead),
    forwarding: forwardingOf(request) ?? undefined,
    ...approvalFields(request.grants),
    accessIntent: {
      surface,
      matchValues: matchValuesOf(lead),
      boundaryValue: path?.real ?? null,
      askingUnits: [...new Set(findings.map(({ value }) => value))].map((command) => ({ command })),
    },
  };
}

function subjectFields(subject: Request["subject"]): Partial<PromptDetails> {
  switch (subject.kind) {
    case "command":
      return { command: subject.command };
    case "file":
      return { path: subject.path };
    case "other":
      return { toolInputPreview: subject.preview };
    case "skill":
      return {};
  }
}

function approvalFields(offered: readonly Grant[]): Partial<PromptDetails> {
  const grants = offered.map(({ surface, pattern }) => ({ surface, pattern }));
  const surface = grants[0]?.surface;
  if (surface === undefined) return {};
  const patterns = grants.filter((grant) => grant.surface === surface).map(({ pattern }) => pattern);
  return {
    sessionLabel: `Yes, allow ${grants.map(({ pattern }) => `"${pattern}"`).join(", ")} for this session`,
    sessionApproval: { surface, patterns, grants },
  };
}

function matchValuesOf({ access, value }: Finding): string[] {
  if (access.kind === "mcp") return [...access.targets];
  const path = "path" in access ? access.path : undefined;
  return path ? [...new Set([path.written, path.absolute, ...path.relative, path.real])] : [value];
}

function payloadOf(request: Request, lead: Finding): PromptPayload {
  const { requester, subject, toolName } = request;
  const forwarded = request.route.length > 0;
  const isAlias = subject.kind === "command" && toolName !== "bash" && lead.access.kind !== "tool";
  const command = lead.access.kind === "command" ? lead.access : undefined;
  return {
    kind: forwarded ? "forwarded" : kindOf(request, lead),
    request: {
      requester: { agentName: requester.agentName, forwarded, sessionId: requester.sessionId },
      surface: lead.surface,
      toolName: subject.kind === "skill" ? null : isAlias ? "bash" : toolName,
      invokedToolName: isAlias ? toolName : null,
      value: eventValue(lead),
      matchedPattern: eventPattern(lead),
      commandContext: command?.context ?? null,
      executedUnit: command?.wrappers ? lead.value : null,
    },
    evidence: request.findings.map(({ surface, value, note }) => ({
      label: surface,
      text: value,
      detail: note ?? null,
    })),
    annotations: [],
  };
}

function kindOf({ source, subject }: Request, { surface, access }: Finding): string {
  const isShell = subject.kind === "command" && access.kind !== "tool";
  const { kind } = surfaceOf(surface);
  if (kind === "skill") return source === "skill_input" ? "skill" : "skill_read";
  if (kind === "external_directory") return isShell ? "bash_external_directory" : "external_directory";
  if (kind === "path") return "path";
  if (access.kind === "mcp") return "mcp";
  return isShell ? "bash" : "tool";
}
