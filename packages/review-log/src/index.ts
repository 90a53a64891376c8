/** A masked, append-only log of permission decisions and who made them. */
import type { LoggedDecision, LoggedEntry, LoggedEvent } from "./entry.ts";
import type { OnProgress, Progress } from "./reader.ts";

export type { Call, LoggedFinding, LoggedGrant } from "./call.ts";
export { callText, neededHuman, policyVerdictOf, wasRefusedByHuman } from "./decision.ts";
export type { DecisionSource } from "./decision-source.ts";
export { finalDecider, isHumanDecision, parseDecisionSource } from "./decision-source.ts";
export type { Entry, FinalEntry, FinalEvent, LogEntry } from "./entry.ts";
export { type DecisionFilter, matchesFilter } from "./filter.ts";
export { jsonLine, maskAndCut } from "./line.ts";
export type { AuthorizerLog, LinkLog, Log, LogOptions, LogSettings } from "./log.ts";
export { openLog } from "./log.ts";
export { maskSecrets, scrubberFor } from "./mask.ts";
export { finalEventOf, type Outcome } from "./outcome.ts";
export { isSecretName } from "./secrets.ts";
export type { LoggedDecision, LoggedEntry, LoggedEvent, Progress };

/**
 * Streams a log, oldest entry first, through the files that were rotated out of it. A missing log is empty, and
 * a damaged line is skipped and counted. `source` is the log's path, or a stream of its bytes such as a pipe.
 * The reader is loaded on first use, since a gate only writes.
 */
export async function* readLog(
  source: string | AsyncIterable<Uint8Array>,
  onProgress?: OnProgress,
): AsyncGenerator<LoggedEntry> {
  const { readEntries } = await import("./reader.ts");
  yield* readEntries(source, onProgress);
}
