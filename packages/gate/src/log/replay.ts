/** Tries a policy on the calls in a log. */
import type { Action, Finding, Rule } from "@pi-permissions/policy-core";
import {
  callText,
  type LoggedDecision,
  type LoggedEntry,
  policyVerdictOf,
  wasRefusedByHuman,
} from "@pi-permissions/review-log";
import { openHonouringCwd, type PolicyOptions } from "../gate.ts";
import { createRanking } from "./ranking.ts";
import { createReassess, DEFAULT_LIMIT, type ListOptions } from "./reassess.ts";

export interface Replay {
  readonly replayed: number;
  /** How many of the replayed calls would get another verdict. */
  readonly changed: number;
  /** The calls that were masked or cut in the log, and those that it does not record fully. */
  readonly skipped: { readonly altered: number; readonly incomplete: number };
  /** Each change of verdict that occurs, with its most frequent calls. */
  readonly changes: readonly {
    readonly from: Action;
    readonly to: Action;
    readonly count: number;
    readonly calls: readonly CallChange[];
  }[];
}

export interface CallChange {
  readonly from: Action;
  readonly to: Action;
  readonly call: string;
  /** One of the rules that give the new verdict. */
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

/** Finds the logged calls to which the policy would now give another verdict. */
export async function replayLog(
  entries: AsyncIterable<LoggedEntry>,
  options: PolicyOptions,
  { limit = DEFAULT_LIMIT, describe = callText }: ListOptions = {},
): Promise<Replay> {
  const reassess = createReassess(await openHonouringCwd(options), options);
  const groups = TRANSITIONS.map(([from, to]) => ({
    from,
    to,
    count: 0,
    ranking: createRanking<CallChange>(),
  }));
  const skipped = { altered: 0, incomplete: 0 };
  let replayed = 0;
  for await (const entry of entries) {
    if (entry.kind !== "decision") continue;
    const from = policyVerdictOf(entry);
    const now = from === undefined ? ({ kind: "incomplete" } as const) : await reassess(entry);
    if (now.kind !== "assessed") {
      skipped[now.kind]++;
      continue;
    }
    replayed++;
    const group = groups.find((one) => one.from === from && one.to === now.verdict);
    if (!group) continue;
    group.count++;
    const call = describe(entry);
    const rule = causeOf(entry, now.deciding);
    const fresh = { from: group.from, to: group.to, call, rule, count: 0, refused: 0 };
    group.ranking.count(call, fresh).refused += Number(wasRefusedByHuman(entry));
  }

  const changes = groups
    .filter(({ count }) => count > 0)
    .map(({ ranking, ...group }) => ({ ...group, calls: ranking.top(limit) }));
  return { replayed, changed: changes.reduce((sum, { count }) => sum + count, 0), skipped, changes };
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
