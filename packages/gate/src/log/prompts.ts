/** Finds what prompts most in a log, and which grants would remove those prompts. */
import type { Grant } from "@pi-permissions/policy-core";
import {
  callText,
  type LoggedDecision,
  type LoggedEntry,
  neededHuman,
  wasRefusedByHuman,
} from "@pi-permissions/review-log";
import { openHonouringCwd, type PolicyOptions } from "../gate.ts";
import { createRanking } from "./ranking.ts";
import { createReassess, DEFAULT_LIMIT, type ListOptions, type Reassessed } from "./reassess.ts";
import { withoutRefusals } from "./suggestions.ts";

export interface PromptRanking {
  readonly decisions: number;
  /** How many of the decisions needed a human. */
  readonly prompts: number;
  /** How many of the prompts the policy would now allow or deny by itself. They are in no group. */
  readonly settled: number;
  /** The largest groups, largest first. */
  readonly top: readonly PromptGroup[];
  /** The groups in `top` whose grants, saved together, would let no refused call through. */
  readonly removable: readonly PromptGroup[];
}

/** The prompts that the same rules would remove. */
export interface PromptGroup {
  /** Empty if no rule can. */
  readonly grants: readonly Grant[];
  readonly example: string;
  count: number;
  /** How many of them a human refused. */
  refused: number;
}

export async function rankPrompts(
  entries: AsyncIterable<LoggedEntry>,
  options: PolicyOptions,
  { limit = DEFAULT_LIMIT, describe = callText }: ListOptions = {},
): Promise<PromptRanking> {
  const gate = await openHonouringCwd(options);
  const reassess = createReassess(gate, options);
  const ranking = createRanking<PromptGroup>();
  const totals = { decisions: 0, prompts: 0, settled: 0 };
  for await (const entry of entries) {
    if (entry.kind !== "decision") continue;
    totals.decisions++;
    if (!neededHuman(entry)) continue;
    totals.prompts++;
    const now = await reassess(entry);
    if (now.kind === "assessed" && now.verdict !== "ask") {
      totals.settled++;
      continue;
    }
    const grants = grantsFor(entry, now);
    const example = describe(entry);
    const key = grants.length > 0 ? keyOf(grants) : example;
    ranking.count(key, { grants, example, count: 0, refused: 0 }).refused += Number(wasRefusedByHuman(entry));
  }
  const groups = ranking.top(Infinity);
  return { ...totals, top: groups.slice(0, limit), removable: withoutRefusals(groups, limit, gate) };
}

/** A command with no arguments suggests `npm test*`, and one with some `npm test *`. Either covers both calls. */
function keyOf(grants: readonly Grant[]): string {
  return JSON.stringify(
    grants.map(({ surface, pattern }) => [
      surface,
      surface === "bash" ? pattern.replace(/ \*$/, "*") : pattern,
    ]),
  );
}

function grantsFor({ altered, suggestedGrants = [] }: LoggedDecision, now: Reassessed): readonly Grant[] {
  if (now.kind === "assessed") return now.grants();
  return altered.includes("suggestedGrants") ? [] : suggestedGrants;
}
