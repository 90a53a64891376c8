import { type CallChange, replayLog } from "@pi-permissions/gate";
import { counted, ruleText } from "../../common/wording.ts";
import { damageNote, describeCall, type LogOptions, openHistory } from "../history.ts";
import type { CommandIo } from "../io.ts";
import { badge, cut, EXIT, type Line, problemLine, quiet, type Report, section } from "../report.ts";
import type { PolicyView } from "../view.ts";

export async function replay(io: CommandIo, view: PolicyView, options: LogOptions): Promise<Report> {
  const { home } = view.gate;
  const faults = view.config.problems.filter(({ severity }) => severity === "fault");
  if (faults.length > 0) {
    const lines = [
      ["Nothing was replayed, because the policy has a fault."],
      ...faults.map((one) => problemLine(one, home)),
    ];
    return { code: EXIT.failed, json: { problems: faults }, lines };
  }
  const history = await openHistory(io, options);
  const listing = { limit: options.limit, describe: describeCall };
  const { replayed, changed, skipped, changes } = await replayLog(history.entries, view.gateOptions, listing);
  const damaged = history.damaged();
  const notes = [
    ...(skipped.altered > 0 ? [[`Too masked or cut to replay: ${skipped.altered}.`]] : []),
    ...(skipped.incomplete > 0 ? [[`Not recorded fully enough to replay: ${skipped.incomplete}.`]] : []),
    ...damageNote(damaged),
    ...view.caveats.map((caveat) => problemLine(caveat, home)),
  ];
  return {
    json: { replayed, changed, skipped: { ...skipped, damaged }, changes, problems: view.caveats },
    lines: [
      [`Replayed ${counted(replayed, "call")}: ${changed.toLocaleString("en")} would get another verdict.`],
      ...changes.flatMap(({ from, to, count, calls }): Line[] => [
        [],
        [{ tone: from, text: from }, " → ", badge(to), `  ${counted(count, "call")}`],
        ...calls.map(changeLine),
      ]),
      ...section(notes),
    ],
  };
}

function changeLine({ count, call, rule, refused }: CallChange): Line {
  return [
    `${String(count).padStart(7)}  ${cut(call, 100)}`,
    ...(rule ? [quiet(`  · ${ruleText(rule)}${rule.line ? `, ${rule.origin} line ${rule.line}` : ""}`)] : []),
    ...(refused > 0 ? [{ tone: "deny", text: `  you refused it ${counted(refused, "time")}` } as const] : []),
  ];
}
