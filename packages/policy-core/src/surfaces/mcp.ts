/** MCP calls: their targets, which are the names that rules can match, and the rule that decides them. */
import type { McpAccess } from "../access.ts";
import { isTargeted, MCP_DISCOVERY } from "../rules/rule-set.ts";
import { DEFAULT_RULE } from "../rules/surface.ts";
import { lastMatch, matchesAny, type Table, type TableEntry } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import { conclude, type Evaluator, SEVERITY } from "./evaluator.ts";
import { evaluateText } from "./tool.ts";

/** The targets of a call to the `mcp` proxy tool, most specific first. `servers` are those configured. */
export function mcpTargets(input: unknown, servers: readonly string[] = []): string[] {
  const field = (name: string): string | undefined => {
    const value = (input as Record<string, unknown> | null | undefined)?.[name];
    return (typeof value === "string" && value.trim()) || undefined;
  };
  return [...new Set([...proxyTargets(field, servers), "mcp"])];
}

function proxyTargets(field: (name: string) => string | undefined, servers: readonly string[]): string[] {
  const keys = ["tool", "connect", "describe", "search", "server"];
  const [tool, connect, describe, search, server] = keys.map(field);
  const onServer = server ? [`mcp_server_${server}`, server] : [];
  if (tool) return [...toolTargets(tool, server, servers), "mcp_call"];
  if (connect) return [`mcp_connect_${connect}`, connect, "mcp_connect"];
  if (describe) return [...toolTargets(describe, server, servers), "mcp_describe"];
  if (search) return [...onServer, search, "mcp_search"];
  return server ? [...onServer, "mcp_list"] : ["mcp_status"];
}

function toolTargets(name: string, given: string | undefined, servers: readonly string[]): string[] {
  const colon = name.indexOf(":");
  const isQualified = colon > 0 && colon < name.length - 1;
  const tool = isQualified ? name.slice(colon + 1) : name;
  const server = given ?? (isQualified ? name.slice(0, colon) : undefined);
  if (server) return [...qualified(server, tool), tool, name];
  const longestFirst = servers.toSorted((a, b) => b.length - a.length);
  const starting = longestFirst.find((known) => name.startsWith(`${known}_`));
  if (starting)
    return [...qualified(starting, name.slice(starting.length + 1)), name.slice(starting.length + 1)];
  return [
    ...longestFirst.filter((known) => name.endsWith(`_${known}`)).flatMap((known) => qualified(known, name)),
    name,
  ];
}

function qualified(server: string, tool: string): string[] {
  return [`${server}_${tool}`, `${server}:${tool}`, server];
}

/** The targets of a tool named `mcp__server__tool`. `server` is its name as configured, if that is known. */
export function mcpToolTargets(name: string, server?: string): string[] {
  const rest = name.replace(/^mcp__/, "");
  const expected = server?.replace(/\W/g, "_");
  const [spelt = ""] =
    expected !== undefined && rest.startsWith(`${expected}__`) ? [expected] : rest.split("__");
  const tool = rest.slice(spelt.length + 2);
  const byServer = [...qualified(server ?? spelt, tool), ...qualified(spelt, tool)];
  return [...new Set([...byServer, tool, name, "mcp_call", "mcp"])].filter((target) => target !== "");
}

/** The targets of a tool that lists or reads the resources of any server, when it is used on `server`. */
export function mcpResourceTargets(tool: string, action: "list" | "read", server?: string): string[] {
  const byServer = server
    ? [server, server.replace(/\W/g, "_")].flatMap((name) => qualified(name, tool))
    : [];
  return [...new Set([...byServer, tool, action === "list" ? "mcp_list" : "mcp_call", "mcp"])];
}

/** A call's targets, sorted by what they can be trusted to say. */
interface Targets {
  readonly all: readonly string[];
  /** Those that an allow may match. A tool cannot pass for another server's, or for discovery, by its name. */
  readonly allowable: readonly string[];
  /** Those of the form `server:tool`, and those for discovery. A rule on one overrides an earlier `*`. */
  readonly exact: readonly string[];
}

function sortTargets(given: readonly string[]): Targets {
  const [first, second] = given;
  // Listing, searching or connecting to a server names no tool, and `server:*` covers that too.
  const onServer =
    first === `mcp_server_${second}` || first === `mcp_connect_${second}` ? [`${second}:`] : [];
  const all = given.toSpliced(1, 0, ...onServer);
  const isQualified = (target: string, at: number): boolean =>
    onServer.includes(target) || (target.includes(":") && all[at - 1] === target.replace(":", "_"));
  const isCall = given.includes("mcp_call");
  const isDiscovery = (target: string): boolean => MCP_DISCOVERY.includes(target);
  return {
    all,
    allowable: all.filter(
      (target, at) =>
        at === 0 || (target.includes(":") ? isQualified(target, at) : !(isCall && isDiscovery(target))),
    ),
    exact: all.filter((target, at) => isQualified(target, at) || (!isCall && isDiscovery(target))),
  };
}

export function evaluateMcp(evaluator: Evaluator, access: McpAccess): Finding[] {
  const targets = sortTargets(access.targets);
  const { rule, value } = ruleOnTargets(evaluator.ruleSet.table("mcp"), targets);
  const granted = (): Rule | undefined => lastMatch(evaluator.grants("mcp"), targets.allowable)?.rule;
  const finding = conclude(evaluator, { access, surface: "mcp", value, rule, granted });
  const own =
    access.tool === "mcp" ? undefined : lastMatch(evaluator.ruleSet.table(access.tool, "text"), ["*"]);
  if (!own || own.rule.surface === "*") return [finding];
  // A key that names the tool is more specific than a catch-all on `mcp`.
  const named = evaluateText(evaluator, access, access.tool, "*");
  return isTargeted(rule) ? [named, finding] : [named];
}

/** Takes the stricter of two rules: that of the first target with a rule, and the last to match any target. */
function ruleOnTargets(table: Table, { all, allowable, exact }: Targets): { rule: Rule; value: string } {
  const [first = "mcp"] = all;
  const matchOn = (values: readonly string[]): { rule: Rule; value: string } | undefined => {
    const matched = (entry: TableEntry): string | undefined =>
      values.find(
        (value) => matchesAny(entry, [value]) && (entry.rule.action !== "allow" || allowable.includes(value)),
      );
    const entry = table.candidates(values).find((candidate) => matched(candidate) !== undefined);
    return entry && { rule: entry.rule, value: matched(entry) ?? first };
  };
  const last = matchOn(all);
  if (!last || last.rule.surface === "*") return { rule: last?.rule ?? DEFAULT_RULE, value: first };
  const overridesCatchAll = isTargeted(matchOn(exact)?.rule ?? DEFAULT_RULE);
  // A later allow on discovery must not hide a rule on the server.
  const apartFromDiscovery = matchOn(all.filter((target) => !MCP_DISCOVERY.includes(target)));
  const counts = (match: typeof last | undefined): match is typeof last =>
    match !== undefined && match.rule.surface !== "*" && (isTargeted(match.rule) || !overridesCatchAll);
  return [all.map((target) => matchOn([target])).find(counts), last, apartFromDiscovery]
    .filter(counts)
    .reduce((a, b) => (SEVERITY[b.rule.action] > SEVERITY[a.rule.action] ? b : a));
}
