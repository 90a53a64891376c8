import type { LoggedDecision, LoggedEntry } from "@pi-permissions/review-log";
import { counted } from "../../common/wording.ts";
import { damageNote, describeCall, describeDecider, type LogOptions, openHistory } from "../history.ts";
import type { CommandIo } from "../io.ts";
import { badge, cut, type Line, localTime, quiet, type Report, section } from "../report.ts";

export async function recentDecisions(io: CommandIo, options: LogOptions): Promise<Report> {
  const { limit } = options;
  const history = await openHistory(io, options);
  const { entries, matched, saved } = await lastDecisions(history.entries, limit);
  const damaged = history.damaged();
  const more = `The last ${entries.length} of ${counted(matched, "decision")}. --limit shows more.`;
  return {
    json: { matched, damaged, entries: entries.map(({ kind: _kind, ...entry }) => entry) },
    lines: [
      ...(matched === 0
        ? [["No logged decision matches."]]
        : entries.map((entry) => lineOf(entry, saved.has(entry)))),
      ...section([...(matched > limit ? [[quiet(more)]] : []), ...damageNote(damaged)]),
    ],
  };
}

/** `saved` holds the decisions whose calls changed files. */
async function lastDecisions(
  log: AsyncIterable<LoggedEntry>,
  limit: number,
): Promise<{ entries: LoggedDecision[]; matched: number; saved: WeakSet<LoggedDecision> }> {
  let kept: LoggedDecision[] = [];
  let matched = 0;
  const saved = new WeakSet<LoggedDecision>();
  // A decision is written before its call runs. A later event says that the call changed files.
  const markSaved = (id: unknown): void => {
    for (const decision of kept) if (decision.checkpoint === id) saved.add(decision);
  };
  for await (const entry of log) {
    if (entry.kind === "decision") {
      matched++;
      if (kept.push(entry) >= 2 * limit) kept = kept.slice(-limit);
    } else if (entry.event === "checkpoint.saved") markSaved(entry.fields.checkpoint);
  }
  return { entries: kept.slice(-limit), matched, saved };
}

function lineOf(entry: LoggedDecision, changedFiles: boolean): Line {
  const agent = entry.agentName ? `[${cut(entry.agentName, 30)}] ` : "";
  return [
    quiet(`${localTime(entry.timestamp)}  `),
    badge(entry.allowed ? "allow" : "deny"),
    `  ${agent}${describeCall(entry, 100)}`,
    quiet(`  · ${cut(describeDecider(entry.decidedBy))}`),
    changedFiles ? `  · checkpoint ${cut(entry.checkpoint ?? "")}` : "",
  ];
}
