import { isFields, parseDecisionSource } from "./decision-source.ts";
import type { FinalEntry, FinalEvent, LoggedDecision, LoggedEntry } from "./entry.ts";
import { ELLIPSIS } from "./line.ts";
import { REDACTED } from "./secrets.ts";

type Fields = Readonly<Record<string, unknown>>;
type Check = (value: unknown) => boolean;

const ALLOWS: Record<FinalEvent, boolean> = {
  "permission_request.allowed": true,
  "permission_request.approved": true,
  "permission_request.session_approved": true,
  "permission_request.auto_approved": true,
  "permission_request.infrastructure_auto_allowed": true,
  "permission_request.denied": false,
  "permission_request.blocked": false,
};

const isFinal = (event: string): event is FinalEvent => Object.hasOwn(ALLOWS, event);
const text = (value: unknown): value is string => typeof value === "string";
const listOf =
  (holds: (item: Fields) => boolean): Check =>
  (value) =>
    Array.isArray(value) && value.every((item) => isFields(item) && holds(item));

const isGrant = ({ surface, pattern }: Fields): boolean => text(surface) && text(pattern);
const isFinding = (item: Fields): boolean =>
  isGrant(item) &&
  (item.action === "allow" || item.action === "ask" || item.action === "deny") &&
  text(item.value) &&
  text(item.origin) &&
  text(item.file ?? "") &&
  Number.isInteger(item.line ?? 0);

const CHECKS: Record<Exclude<keyof FinalEntry, "event" | "decidedBy">, Check> = {
  requestId: text,
  sessionId: text,
  cwd: text,
  source: text,
  agentName: text,
  toolCallId: text,
  toolName: text,
  invokedToolName: text,
  skillName: text,
  path: text,
  command: text,
  commandCwd: text,
  target: text,
  input: isFields,
  toolInputPreview: text,
  surface: text,
  matchedPattern: text,
  executedUnit: text,
  commandContext: text,
  forwarded: (value) => typeof value === "boolean",
  requesterSessionId: text,
  findings: listOf(isFinding),
  suggestedGrants: listOf(isGrant),
  resolution: text,
  denialReason: text,
};

/** Undefined if this is no log entry. In a decision, a field of the wrong type is left out. */
export function parseEntry(record: Fields): LoggedEntry | undefined {
  const { timestamp, event } = record;
  if (!text(timestamp) || !text(event)) return undefined;
  if (!isFinal(event) || record.stream === "debug")
    return { kind: "event", timestamp, event, fields: record };
  const known: Record<string, unknown> = {};
  for (const key of Object.keys(record)) {
    if (Object.hasOwn(CHECKS, key) && CHECKS[key as keyof typeof CHECKS](record[key]))
      known[key] = record[key];
  }
  const decidedBy = parseDecisionSource(record.decidedBy);
  const decision: LoggedDecision = {
    kind: "decision",
    timestamp,
    event,
    allowed: ALLOWS[event],
    altered: alteredIn(record, known),
    ...known,
  };
  return decidedBy ? { ...decision, decidedBy } : decision;
}

/** An entry with no working directory is of the older format, which has only the marks themselves to go by. */
function alteredIn(record: Fields, known: Fields): string[] {
  if (Array.isArray(record.altered)) return record.altered.filter(text);
  if (known.cwd !== undefined) return [];
  const isMarked = (value: unknown): boolean =>
    text(value) && (value.endsWith(ELLIPSIS) || value.includes(REDACTED));
  return Object.keys(known).filter((key) => isMarked(known[key]));
}
