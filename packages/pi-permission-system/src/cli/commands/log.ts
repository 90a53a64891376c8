import type { LoggedDecision } from "@pi-permissions/review-log";
import { counted } from "../../common/wording.ts";
import { damageNote, describeCall, describeDecider, eachDecision, type LogOptions } from "../history.ts";
import type { CommandIo } from "../io.ts";
import { badge, cut, type Line, quiet, type Report, section } from "../report.ts";

export async function recentDecisions(io: CommandIo, options: LogOptions): Promise<Report> {
  const { limit } = options;
  let kept: LoggedDecision[] = [];
  let matched = 0;
  const damaged = await eachDecision(io, options, (decision) => {
    matched++;
    if (kept.push(decision) >= 2 * limit) kept = kept.slice(-limit);
  });
  const entries = kept.slice(-limit);
  const more = `The last ${entries.length} of ${counted(matched, "decision")}. --limit shows more.`;
  return {
    json: { matched, damaged, entries: entries.map(({ kind: _kind, ...entry }) => entry) },
    lines: [
      ...(matched === 0 ? [["No logged decision matches."]] : entries.map(lineOf)),
      ...section([...(matched > limit ? [[quiet(more)]] : []), ...damageNote(damaged)]),
    ],
  };
}

function lineOf(entry: LoggedDecision): Line {
  const agent = entry.agentName ? `[${cut(entry.agentName, 30)}] ` : "";
  return [
    quiet(`${localTime(entry.timestamp)}  `),
    badge(entry.allowed ? "allow" : "deny"),
    `  ${agent}${describeCall(entry, 100)}`,
    quiet(`  · ${cut(describeDecider(entry.decidedBy))}`),
  ];
}

function localTime(timestamp: string): string {
  const time = new Date(timestamp);
  if (Number.isNaN(time.getTime())) return cut(timestamp, 19);
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace("T", " ");
}
