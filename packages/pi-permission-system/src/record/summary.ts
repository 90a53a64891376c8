/** Lists the calls that were blocked in a run with no UI, and how to allow them next time. */
import { type Assessment, blockingFindings, isByMode } from "@pi-permissions/gate";
import { type Finding, type Grant, rulesForGrants } from "@pi-permissions/policy-core";
import { finalDecider, maskAndCut } from "@pi-permissions/review-log";
import type { Outcome } from "../common/request.ts";
import { describeFinding } from "./denial.ts";

interface Refusal {
  readonly denial: string;
  readonly outcome: Outcome;
  /** Absent if the call could not be assessed. */
  readonly assessment: Assessment | undefined;
  /** The grants that would have allowed the call. */
  readonly grants: readonly Grant[];
}

export interface Summary {
  add(refusal: Refusal): void;
  /** Empty if nothing was blocked. */
  lines(configFile: string): string[];
}

const LISTED = 8;
const RULE_WIDTH = 200;

export function createSummary(): Summary {
  const listed = new Map<string, { count: number; remedy: string }>();
  let blocked = 0;
  return {
    add(refusal) {
      blocked++;
      const first = mainFinding(refusal);
      if (first && listed.size >= LISTED) return;
      const what = first ? describeFinding(first) : refusal.denial;
      listed.set(what, { count: (listed.get(what)?.count ?? 0) + 1, remedy: remedyFor(refusal, first) });
    },
    lines(configFile) {
      if (blocked === 0) return [];
      const rest = blocked - [...listed.values()].reduce((sum, { count }) => sum + count, 0);
      return [
        `${blocked} tool ${blocked === 1 ? "call was" : "calls were"} blocked:`,
        ...[...listed].flatMap(([what, { count, remedy }]) => [
          `- ${what}${count > 1 ? `, ${count} times` : ""}`,
          `  ${remedy}`,
        ]),
        ...(rest > 0 ? [`- and ${rest} more: pi-permissions log lists them`] : []),
        `Rules go under "permission" in ${configFile}`,
      ];
    },
  };
}

/** A loss is named before any other finding, because it is what the user most needs to know. */
function mainFinding({ assessment }: Refusal): Finding | undefined {
  const blocking = assessment ? blockingFindings(assessment.verdict) : [];
  return blocking.find(({ surface }) => surface === "irreversible") ?? blocking[0];
}

function remedyFor({ outcome, assessment, grants }: Refusal, first: Finding | undefined): string {
  if (finalDecider(outcome.decidedBy)?.kind === "gate_error" || !assessment || !first)
    return "The check itself failed.";
  if (isByMode(first)) return `To allow it, leave ${assessment.mode} mode.`;
  const { policy, problems, settings } = assessment.config;
  const hasFault = problems.some(({ severity }) => severity === "fault");
  const { file, line, origin } = first.rule;
  if (origin === "fail-closed" || (hasFault && first.action === "ask"))
    return "To allow it, mend the config: pi-permissions check names the fault.";
  if (assessment.containment?.kind === "unavailable" && settings.sandbox === "required")
    return "To allow it, mend the sandbox: pi-permissions sandbox says how.";
  if (first.action === "deny")
    return file ? `To allow it, change the rule at ${file}:${line}` : "No rule can allow it.";
  if (first.access.kind === "irreversible" && first.access.basis === "evidence")
    return "No grant covers this loss. Save what would be lost first, or run pi with a terminal to approve it once.";
  if (grants.length === 0) return "Only a human can allow it: run pi with a terminal.";
  const shown = grants.slice(0, 3);
  const rules = Object.entries(rulesForGrants(shown, policy)).map(([surface, own]) => {
    const entries = Object.entries(own).map(
      ([pattern, rule]) => `${JSON.stringify(pattern)}: ${JSON.stringify(rule)}`,
    );
    return `${JSON.stringify(surface)}: {${entries.join(", ")}}`;
  });
  return `To allow it, add ${maskAndCut(rules.join(", "), RULE_WIDTH * shown.length)}`;
}
