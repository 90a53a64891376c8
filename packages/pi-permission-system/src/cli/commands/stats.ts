import { type Grant, type GrantRules, rulesForGrants } from "@pi-permissions/policy-core";
import {
  finalDecider,
  type LoggedDecision,
  policyVerdictOf,
  wasRefusedByHuman,
} from "@pi-permissions/review-log";
import { counted, ruleText } from "../../common/wording.ts";
import { damageNote, describeCall, eachDecision, type LogOptions } from "../history.ts";
import type { CommandIo } from "../io.ts";
import { createRanking } from "../ranking.ts";
import { createReassess, type Reassessed } from "../reassess.ts";
import { cut, type Line, quiet, type Report, section } from "../report.ts";
import type { PolicyView } from "../view.ts";

/** The prompts that the same rules would remove. */
interface PromptGroup {
  /** Empty if no rule can. */
  readonly grants: readonly Grant[];
  readonly example: string;
  count: number;
  refused: number;
}

export async function promptStats(io: CommandIo, view: PolicyView, options: LogOptions): Promise<Report> {
  const reassess = createReassess(view);
  const ranking = createRanking<PromptGroup>();
  const totals = { decisions: 0, prompts: 0, settled: 0 };
  const damaged = await eachDecision(io, options, async (entry) => {
    totals.decisions++;
    if (!neededHuman(entry)) return;
    totals.prompts++;
    const now = await reassess(entry);
    if (now.kind === "assessed" && now.verdict !== "ask") return void totals.settled++;
    const grants = grantsFor(entry, now);
    const example = describeCall(entry, 400);
    const key = grants.length > 0 ? JSON.stringify(grants) : example;
    ranking.count(key, { grants, example, count: 0, refused: 0 }).refused += Number(wasRefusedByHuman(entry));
  });

  const top = ranking.top(options.limit);
  const removable = top.filter(({ grants, refused }) => grants.length > 0 && refused === 0);
  const removed = removable.reduce((sum, { count }) => sum + count, 0);
  const permission = rulesForGrants(
    removable.flatMap(({ grants }) => grants),
    view.config.policy,
  );
  const settled = totals.settled > 0 ? ` The policy now decides ${totals.settled} of those.` : "";
  return {
    json: { ...totals, damaged, top, suggestion: { removes: removed, permission } },
    lines: [
      [
        `${totals.prompts.toLocaleString("en")} of ${counted(totals.decisions, "call")} needed a human.${settled}`,
      ],
      ...section(top.map(promptLine), "What prompts most"),
      ...section(
        snippet(permission),
        `To remove ${counted(removed, "prompt")} that you never refused, add these last on their surfaces in "permission"`,
      ),
      ...section(damageNote(damaged)),
    ],
  };
}

function neededHuman(entry: LoggedDecision): boolean {
  if (policyVerdictOf(entry) !== "ask") return false;
  const decider = entry.decidedBy && finalDecider(entry.decidedBy);
  if (decider) return ["user", "unavailable", "unanswered"].includes(decider.kind);
  return entry.event === "permission_request.approved" || entry.event === "permission_request.denied";
}

function grantsFor({ altered, suggestedGrants = [] }: LoggedDecision, now: Reassessed): readonly Grant[] {
  if (now.kind === "assessed") return now.grants();
  return altered.includes("suggestedGrants") ? [] : suggestedGrants;
}

function promptLine({ count, grants, example, refused }: PromptGroup): Line {
  return [
    `${String(count).padStart(7)}  ${grants.length > 0 ? cut(grants.map((grant) => ruleText(grant)).join(" + "), 200) : cut(example, 80)}`,
    quiet(grants.length > 0 ? `  · as in ${cut(example, 60)}` : "  · no rule to suggest"),
    ...(refused > 0 ? [{ tone: "deny", text: `  you refused ${refused}` } as const] : []),
  ];
}

function snippet(permission: GrantRules): Line[] {
  const show = JSON.stringify;
  return Object.entries(permission).flatMap(([surface, rules]) => [
    [`  ${show(surface)}: {`],
    ...Object.entries(rules).map(([pattern, rule]) => [`    ${show(pattern)}: ${show(rule)},`]),
    ["  },"],
  ]);
}
