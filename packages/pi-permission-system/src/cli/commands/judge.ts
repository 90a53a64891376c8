import { auditHealth, type ShadowReport, shadowReport } from "@pi-permissions/judge";
import { logFiles } from "../../common/names.ts";
import { counted } from "../../common/wording.ts";
import { damageNote } from "../history.ts";
import { cut, EXIT, type Line, quiet, type Report, section } from "../report.ts";
import type { PolicyView } from "../view.ts";

export async function judgeStatus({ gate, config }: PolicyView): Promise<Report> {
  const { judge, authorizerChain } = config.settings;
  const enabled = authorizerChain.includes("judge");
  const { judge: auditFile, review: reviewFile } = logFiles(gate);
  const health = auditHealth(auditFile);
  // An audit log that cannot be read is the very thing that the health line reports.
  const shadow = await shadowReport({ auditFile, reviewFile }).catch((error) => {
    if (health.healthy) throw error;
    return undefined;
  });
  const state = enabled
    ? `The Judge is in ${judge.mode} mode, on ${judge.model ?? "the session's model"}.`
    : 'The Judge is off. To try it, add "judge" to authorizerChain in the global config.';
  const audit: Line = health.healthy
    ? ["Its audit log is healthy."]
    : [{ tone: "deny", text: `Its audit log is unhealthy, so it may allow nothing: ${health.problem}` }];
  return {
    code: health.healthy ? EXIT.ok : EXIT.failed,
    json: { enabled, mode: judge.mode, model: judge.model ?? null, auditFile, ...health, shadow },
    lines: [[state], audit, ...(shadow ? shadowLines(shadow) : [])],
  };
}

function shadowLines(report: ShadowReport): Line[] {
  const { heard: evaluated, stopped, failed, models, wrongAllows, damaged } = report;
  if (evaluated === 0) return section([["It has evaluated no call in shadow mode yet."]]);
  const tallies = Object.entries(models).map(([model, { compared, agreed, spared }]): Line => {
    const share = compared === 0 ? "" : ` (${Math.floor((100 * agreed) / compared)}%)`;
    return [
      `  ${model}: agreed with you on ${agreed} of ${compared}${share}, and would have spared ${counted(spared, "dialog")}.`,
    ];
  });
  const misses = wrongAllows.flatMap(({ timestamp, call, reason, denialReason }): Line[] => [
    ["  ", quiet(`${timestamp}  `), { tone: "deny", text: cut(call, 200) }],
    [quiet(`    the Judge: ${cut(reason, 200)}`)],
    ...(denialReason === undefined ? [] : [[quiet(`    you: ${cut(denialReason, 200)}`)]]),
  ]);
  const summary = `  ${counted(evaluated, "call")} evaluated: ${stopped} stopped before the model, ${failed} failed.`;
  return [
    ...section([[summary], ...tallies], "Shadow report"),
    ...section(
      misses.length > 0 ? misses : [["  None."]],
      "Calls that it would have allowed and you refused",
    ),
    ...section(damageNote(damaged)),
  ];
}
