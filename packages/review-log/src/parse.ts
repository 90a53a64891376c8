import * as v from "valibot";
import { CallSchema } from "./call.ts";
import { parseDecisionSource } from "./decision-source.ts";
import type { FinalEvent, LoggedEntry } from "./entry.ts";
import { ELLIPSIS } from "./line.ts";
import { REDACTED } from "./mask.ts";

type Fields = Readonly<Record<string, unknown>>;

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
const isText = (value: unknown): value is string => typeof value === "string";

const FIELDS = new Map<string, v.GenericSchema>([
  ...Object.entries(CallSchema.entries),
  ...["sessionId", "cwd", "resolution", "denialReason", "checkpoint"].map(
    (key) => [key, v.string()] as const,
  ),
]);

/** Returns undefined if the record is not a log entry. In a decision, a field of the wrong type is left out. */
export function parseEntry(record: Fields): LoggedEntry | undefined {
  const { timestamp, event } = record;
  if (!isText(timestamp) || !isText(event)) return undefined;
  if (!isFinal(event) || record.stream === "debug")
    return { kind: "event", timestamp, event, fields: record };
  const known: Record<string, unknown> = {};
  for (const key of Object.keys(record)) {
    const [schema, value] = [FIELDS.get(key), record[key]];
    if (schema && value !== null && v.is(schema, value)) known[key] = value;
  }
  const decidedBy = parseDecisionSource(record.decidedBy);
  if (decidedBy) known.decidedBy = decidedBy;
  const altered = alteredIn(record, known);
  return { kind: "decision", timestamp, event, allowed: ALLOWS[event], altered, ...known };
}

/** An entry with no `cwd` is in the older format. It has no `altered`, so the marks in the text are used. */
function alteredIn(record: Fields, known: Fields): string[] {
  if (Array.isArray(record.altered)) return record.altered.filter(isText);
  if (known.cwd !== undefined) return [];
  const isMarked = (value: unknown): boolean =>
    isText(value) && (value.endsWith(ELLIPSIS) || value.includes(REDACTED));
  return Object.keys(known).filter((key) => isMarked(known[key]));
}
