import { callText } from "./decision.ts";
import { type DecisionSource, finalDecider } from "./decision-source.ts";
import type { LoggedDecision } from "./entry.ts";

/** A decision has to match every field that is given. */
export interface DecisionFilter {
  /** The earliest time, in milliseconds since 1970. */
  readonly since?: number | undefined;
  readonly toolName?: string | undefined;
  /** A session's id, or the start of one. */
  readonly sessionId?: string | undefined;
  readonly agentName?: string | undefined;
  /** The session's working directory. */
  readonly cwd?: string | undefined;
  /** Text in the call or in the command's directory. Case is ignored. */
  readonly text?: string | undefined;
  /** Who decided in the end, through any forwarding. */
  readonly decidedBy?: DecisionSource["kind"] | undefined;
  readonly allowed?: boolean | undefined;
}

const COMPARED_WHOLE = ["toolName", "agentName", "cwd", "allowed"] as const;

export function matchesFilter(entry: LoggedDecision, filter: DecisionFilter): boolean {
  const { since, sessionId, text, decidedBy } = filter;
  return (
    COMPARED_WHOLE.every((field) => filter[field] === undefined || entry[field] === filter[field]) &&
    (since === undefined || Date.parse(entry.timestamp) >= since) &&
    (sessionId === undefined || entry.sessionId?.startsWith(sessionId) === true) &&
    (decidedBy === undefined || (entry.decidedBy && finalDecider(entry.decidedBy))?.kind === decidedBy) &&
    (text === undefined || holdsText(entry, text))
  );
}

function holdsText(entry: LoggedDecision, text: string): boolean {
  return `${callText(entry)}\n${entry.commandCwd ?? ""}`.toLowerCase().includes(text.toLowerCase());
}
