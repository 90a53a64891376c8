/** Lists the calls that were blocked in a run with no UI, and how to allow them next time. */
import type { Finding, Grant } from "@pi-permissions/policy-core";
import { finalDecider, maskAndCut } from "@pi-permissions/review-log";
import type { Outcome } from "../common/request.ts";
import { describeFinding } from "./denial.ts";

interface Refusal {
  readonly denial: string;
  readonly outcome: Outcome;
  /** The first finding that blocked the call. */
  readonly finding: Finding | undefined;
  /** The grants that would have allowed the call. */
  readonly grants: readonly Grant[];
  /** A policy file has a fault, so no new rule would allow the call. */
  readonly hasFault?: boolean | undefined;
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
      const first = refusal.finding;
      if (first && listed.size >= LISTED) return;
      const what = first ? describeFinding(first) : refusal.denial;
      listed.set(what, { count: (listed.get(what)?.count ?? 0) + 1, remedy: remedyFor(refusal) });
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

function remedyFor({ outcome, finding: first, grants, hasFault }: Refusal): string {
  if (finalDecider(outcome.decidedBy)?.kind === "gate_error" || !first) return "The check itself failed.";
  const { file, line, origin } = first.rule;
  if (origin === "fail-closed" || (hasFault && first.action === "ask"))
    return "To allow it, mend the config: pi-permissions check names the fault.";
  if (first.action === "deny")
    return file ? `To allow it, change the rule at ${file}:${line}` : "No rule can allow it.";
  if (grants.length === 0) return "Only a human can allow it: run pi with a terminal.";
  const shown = grants.slice(0, 3);
  const rules = [...Map.groupBy(shown, ({ surface }) => surface)].map(([surface, own]) => {
    const entries = own.map(({ pattern }) => `${JSON.stringify(pattern)}: "allow"`);
    return `${JSON.stringify(surface)}: {${entries.join(", ")}}`;
  });
  return `To allow it, add ${maskAndCut(rules.join(", "), RULE_WIDTH * shown.length)}`;
}
