/** The `permissions:decision` events that other extensions can listen to. */
import { outcomeByPolicy } from "@pi-permissions/gate";
import { type Finding, surfaceOf } from "@pi-permissions/policy-core";
import { type DecisionSource, finalDecider } from "@pi-permissions/review-log";
import type { Outcome } from "../common/request.ts";

export type Emit = (channel: "permissions:ui_prompt" | "permissions:decision", payload: object) => void;

interface EventContext {
  readonly requestId: string;
  readonly agentName: string | null;
  readonly forwarding?: object | null;
}

/** Each of these kinds of surface gets an event, in this order. The tool's own surface gets the last. */
const EVENT_ORDER = [
  "skill",
  "path",
  "external_directory",
  "unresolved",
  "irreversible",
  "network",
  "unsandboxed",
];

function stageOf({ surface }: Finding): number {
  const index = EVENT_ORDER.indexOf(surfaceOf(surface).kind);
  return index < 0 ? EVENT_ORDER.length : index;
}

/** A catch-all allow on `path` is not announced, since the path would pass without it too. */
function isWorthAnnouncing({ surface, rule }: Finding): boolean {
  return !(rule.action === "allow" && rule.pattern === "*" && surfaceOf(surface).kind === "path");
}

/** Once one event has announced a refusal, no later event announces an allow for the same call. */
export function announceDecision(
  emit: Emit,
  about: EventContext,
  findings: readonly Finding[],
  outcome: Outcome,
): void {
  const stages = [...Map.groupBy(findings.filter(isWorthAnnouncing), stageOf)].sort(([a], [b]) => a - b);
  const isDenied = findings.some(({ action }) => action === "deny");
  let refused = false;
  for (const [, own] of stages) {
    const blocking = own.find(({ action }) => action === (isDenied ? "deny" : "ask"));
    const finding = blocking ?? own.find(({ rule }) => rule.origin === "session") ?? own[0];
    if (!finding || (!blocking && (refused || own.some(({ action }) => action !== "allow")))) continue;
    const result = blocking ? outcome : outcomeByPolicy({ action: "allow", findings: own });
    refused ||= !result.approved;
    emit("permissions:decision", {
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

export function announceFailure(emit: Emit, about: EventContext, tool: string): void {
  const failure = { result: "deny", resolution: "gate_error", origin: null, matchedPattern: null };
  emit("permissions:decision", { ...about, ...failure, surface: tool, value: tool });
}

/** Other extensions know a path as the agent wrote it, and a tool with no value by its name. */
export function eventValue({ access, surface, value }: Finding): string {
  if (surfaceOf(surface).kind === "unresolved") return value;
  if (access.kind === "tool") return access.path?.written ?? access.text ?? access.tool;
  return access.kind === "path" ? access.path.written : value;
}

/** To other extensions the top-level `*` is a default, and not a pattern. */
export function eventPattern({ rule }: Finding): string | null {
  return rule.surface === "*" ? null : rule.pattern;
}

const RESOLUTIONS: Readonly<Record<DecisionSource["kind"], readonly [approved: string, refused: string]>> = {
  user: ["user_approved", "user_denied"],
  // If a parent does not say who decided, the decision is reported as a human's.
  forwarded: ["user_approved", "user_denied"],
  authorizer: ["authorizer_allowed", "authorizer_denied"],
  rule: ["policy_allow", "policy_deny"],
  session_approval: ["session_approved", "gate_error"],
  yolo: ["auto_approved", "gate_error"],
  infrastructure_read: ["infrastructure_auto_allowed", "gate_error"],
  unavailable: ["gate_error", "confirmation_unavailable"],
  unanswered: ["gate_error", "prompt_unanswered"],
  gate_error: ["gate_error", "gate_error"],
};

function resolutionOf(outcome: Outcome): string {
  const { kind } = finalDecider(outcome.decidedBy) ?? outcome.decidedBy;
  if (kind === "user" && outcome.approved && outcome.grants) return "user_approved_for_session";
  return RESOLUTIONS[kind][outcome.approved ? 0 : 1];
}
