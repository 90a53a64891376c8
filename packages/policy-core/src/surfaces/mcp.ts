/** MCP calls: their targets, which are the names that rules can match, and the rule that decides them. */
import type { McpAccess } from "../access.ts";
import { isTargeted } from "../rules/rule-set.ts";
import { DEFAULT_RULE } from "../rules/surface.ts";
import { lastMatch, matchesAny, type Table } from "../rules/table.ts";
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

export function evaluateMcp(evaluator: Evaluator, access: McpAccess): Finding[] {
  const { rule, value } = ruleOnTargets(evaluator.ruleSet.table("mcp"), access.targets);
  const granted = (): Rule | undefined => lastMatch(evaluator.grants("mcp"), access.targets)?.rule;
  const finding = conclude(evaluator, { access, surface: "mcp", value, rule, granted });
  const own =
    access.tool === "mcp" ? undefined : lastMatch(evaluator.ruleSet.table(access.tool, "text"), ["*"]);
  if (!own || own.rule.surface === "*") return [finding];
  // A key that names the tool is more specific than a catch-all on `mcp`.
  const named = evaluateText(evaluator, access, access.tool, "*");
  return isTargeted(rule) ? [named, finding] : [named];
}

/** Takes the stricter of two rules: that of the first target with a rule, and the last to match any target. */
function ruleOnTargets(table: Table, targets: readonly string[]): { rule: Rule; value: string } {
  const [first = "mcp"] = targets;
  const last = lastMatch(table, targets);
  if (!last || last.rule.surface === "*") return { rule: last?.rule ?? DEFAULT_RULE, value: first };
  for (const value of targets) {
    const rule = lastMatch(table, [value])?.rule;
    if (!rule || rule.surface === "*") continue;
    if (SEVERITY[rule.action] >= SEVERITY[last.rule.action]) return { rule, value };
    break;
  }
  return { rule: last.rule, value: targets.find((target) => matchesAny(last, [target])) ?? first };
}
