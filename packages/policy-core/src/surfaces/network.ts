/** Connections, on `network`. */
import type { NetworkAccess, PartialWord } from "../access.ts";
import { canonicalHost, isLoopback, joinHost, namesOfHost } from "../host-name.ts";
import { isTargeted } from "../rules/rule-set.ts";
import { builtin } from "../rules/surface.ts";
import { matchesAny, type Table } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import { conclude, type Evaluator } from "./evaluator.ts";
import { blockingRule, evaluateSources, mayMatchNote } from "./unresolved.ts";

const surface = "network";

const ASK = builtin(surface, "*", "ask");

export function evaluateNetwork(evaluator: Evaluator, access: NetworkAccess): Finding[] {
  if (typeof access.host !== "string") return evaluateUnknownHost(evaluator, access, access.host);
  const { port, contained, forwarded } = access;
  const host = canonicalHost(access.host);
  const matched = ruleOnHost(evaluator.ruleSet.table(surface), host, port);
  const staysInside = contained && !forwarded && isLoopback(host) && !(matched && isTargeted(matched));
  const rule = matched ?? (contained ? ASK : undefined);
  if (!rule || staysInside) return [];
  const granted = (): Rule | undefined => ruleOnHost(evaluator.grants(surface), host, port);
  return [conclude(evaluator, { access, surface, value: joinHost(host, port), rule, granted })];
}

function ruleOnHost({ entries }: Table, host: string, port: number | undefined): Rule | undefined {
  const withPort = (names: readonly string[]): string[] => names.map((name) => joinHost(name, port ?? ""));
  const own = withPort(namesOfHost(host));
  // `127.0.0.2` may be another server than `localhost`, but it must not be a way around a rule on that name.
  const all = isLoopback(host) ? [...own, ...withPort(namesOfHost("localhost"))] : own;
  return entries.find((entry) => matchesAny(entry, entry.rule.action === "allow" ? own : all))?.rule;
}

/** In a sandbox the host is evaluated when the program connects. Outside, this is the only chance. */
function evaluateUnknownHost(evaluator: Evaluator, access: NetworkAccess, host: PartialWord): Finding[] {
  const risk = access.contained ? undefined : blockingRule(evaluator, surface);
  return risk ? evaluateSources(evaluator, access, host.sources, mayMatchNote(risk)) : [];
}
