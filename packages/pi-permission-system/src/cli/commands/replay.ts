import type { Action, Finding, Rule } from "@pi-permissions/policy-core";
import {
  createRanking,
  type LoggedDecision,
  policyVerdictOf,
  wasRefusedByHuman,
} from "@pi-permissions/review-log";
import { counted, ruleText } from "../../common/wording.ts";
import { damageNote, describeCall, eachDecision, type LogOptions } from "../history.ts";
import type { CommandIo } from "../io.ts";
import { createReassess } from "../reassess.ts";
import { badge, cut, EXIT, type Line, problemLine, quiet, type Report, section } from "../report.ts";
import type { PolicyView } from "../view.ts";

interface CallChange {
  readonly from: Action;
  readonly to: Action;
  readonly call: string;
  readonly rule: Rule | undefined;
  count: number;
  /** How often a human refused it at the time. */
  refused: number;
}

/** The transitions that loosen the policy are listed first. */
const TRANSITIONS: readonly (readonly [Action, Action])[] = [
  ["deny", "allow"],
  ["deny", "ask"],
  ["ask", "allow"],
  ["allow", "deny"],
  ["ask", "deny"],
  ["allow", "ask"],
];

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
  const reassess = createReassess(view);
  const groups = TRANSITIONS.map(([from, to]) => ({
    from,
    to,
    count: 0,
    ranking: createRanking<CallChange>(),
  }));
  const skipped = { altered: 0, incomplete: 0 };
  let replayed = 0;
  const damaged = await eachDecision(io, options, async (entry) => {
    const from = policyVerdictOf(entry);
    const now = from === undefined ? ({ kind: "incomplete" } as const) : await reassess(entry);
    if (now.kind !== "assessed") return void skipped[now.kind]++;
    replayed++;
    const group = groups.find((one) => one.from === from && one.to === now.verdict);
    if (!group) return;
    group.count++;
    const call = describeCall(entry, 400);
    const rule = causeOf(entry, now.deciding);
    const fresh = { from: group.from, to: group.to, call, rule, count: 0, refused: 0 };
    group.ranking.count(call, fresh).refused += Number(wasRefusedByHuman(entry));
  });

  const changes = groups
    .filter(({ count }) => count > 0)
    .map(({ ranking, ...group }) => ({ ...group, calls: ranking.top(options.limit) }));
  const changed = changes.reduce((sum, { count }) => sum + count, 0);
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

/**
 * Picks one of the rules that give the new verdict, preferring one about a part that was blocked before. In
 * `make | tail`, the rule for `make` says more than `@read-only` does.
 */
function causeOf({ findings = [] }: LoggedDecision, deciding: readonly Finding[]): Rule | undefined {
  const stopped = new Set(findings.filter(({ action }) => action !== "allow").map(({ value }) => value));
  const changed = deciding.filter(({ value }) => stopped.has(value));
  const candidates = changed.length > 0 ? changed : deciding;
  const commands = candidates.filter(({ surface }) => surface === "bash");
  const telling = commands.find(({ rule }) => rule.pattern !== "@read-only");
  return (telling ?? commands[0] ?? candidates.at(-1))?.rule;
}

function changeLine({ count, call, rule, refused }: CallChange): Line {
  return [
    `${String(count).padStart(7)}  ${cut(call, 100)}`,
    ...(rule ? [quiet(`  · ${ruleText(rule)}${rule.line ? `, ${rule.origin} line ${rule.line}` : ""}`)] : []),
    ...(refused > 0 ? [{ tone: "deny", text: `  you refused it ${counted(refused, "time")}` } as const] : []),
  ];
}
