import { type PromptGroup, rankPrompts } from "@pi-permissions/gate";
import { type Grant, type GrantRules, rulesForGrants } from "@pi-permissions/policy-core";
import { messageOf } from "../../common/request.ts";
import { counted, NEEDS_TRUST, ruleText, tilde } from "../../common/wording.ts";
import { damageNote, describeCall, type LogOptions, openHistory } from "../history.ts";
import { type CommandIo, requireHuman } from "../io.ts";
import { propose } from "../propose.ts";
import { cut, EXIT, type Line, quiet, type Report, section } from "../report.ts";
import type { PolicyView } from "../view.ts";

export interface StatsOptions extends LogOptions {
  readonly apply?: boolean | undefined;
  readonly yes?: boolean | undefined;
}

export async function promptStats(io: CommandIo, view: PolicyView, options: StatsOptions): Promise<Report> {
  if (options.apply) requireHuman(io);
  const history = await openHistory(io, options);
  const listing = { limit: options.limit, describe: describeCall };
  const { top, removable, ...totals } = await rankPrompts(history.entries, view.gateOptions, listing);
  const damaged = history.damaged();
  if (options.apply) return applySuggestions(io, removable, options);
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
      ...section(
        top.map((group) => promptLine(group, 200)),
        "What prompts most",
      ),
      ...section(
        snippet(permission),
        `To remove ${counted(removed, "prompt")} that you never refused, add these last on their surfaces in "permission"`,
      ),
      ...section(
        removed > 0 ? [["Or add --apply to save them, and --here to keep them to this project."]] : [],
      ),
      ...section(damageNote(damaged)),
    ],
  };
}

async function applySuggestions(
  io: CommandIo,
  groups: readonly PromptGroup[],
  { here, yes }: StatsOptions,
): Promise<Report> {
  const json = { saved: [] as Grant[], failures: [] as string[] };
  if (groups.length === 0) return { json, lines: [["There is no rule to suggest."]] };
  const { config, host, home } = await io.gate();
  const report = await propose(io, yes === true, {
    question: "Save these rules?",
    details: [
      [`Always allow, ${here ? "in this project" : "everywhere"}:`],
      ...groups.map((group) => promptLine(group, Infinity)),
    ],
    refusal: "Nothing was saved.",
    hint: " To save them, add --yes.",
    async apply() {
      const said = new Set<string>();
      for (const { grants } of groups) {
        try {
          const { file } = await config.saveGrants(here ? "project" : "global", grants);
          said.add(`Saved in ${tilde(file, home)}.`);
          json.saved.push(...grants);
          if (here && !host.trustsProject()) said.add(NEEDS_TRUST);
        } catch (error) {
          json.failures.push(messageOf(error));
        }
      }
      return [...said, ...new Set(json.failures)].join(" ");
    },
    json: () => json,
  });
  return json.failures.length > 0 ? { ...report, code: EXIT.failed } : report;
}

function promptLine({ count, grants, example, refused }: PromptGroup, width: number): Line {
  return [
    `${String(count).padStart(7)}  ${grants.length > 0 ? cut(grants.map((grant) => ruleText(grant, width)).join(" + "), width) : cut(example, 80)}`,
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
