/** A merged set of rules. The table for each surface is compiled when it is first needed. */
import type { Rule } from "../verdict.ts";
import { type Layer, type MergeStep, merge, type Sections, savedGrants, trustOf } from "./merge.ts";
import { compile, isCatchAll, matches } from "./pattern.ts";
import { builtin, type MatchMode, pathKindOf, rowOf } from "./surface.ts";
import { createTable, type PathContext, type Table } from "./table.ts";

export interface RuleSet {
  readonly sections: Sections;
  readonly savedGrants: readonly Rule[];
  readonly faulty: boolean;
  readonly context: PathContext;
  /** Defaults first, then the rules of every key that applies to the surface. */
  table(surface: string, mode?: MatchMode): Table;
  /** The rules for the tool of this name. They differ from `table` only if the name is also a surface. */
  toolTable(tool: string, mode: MatchMode): Table;
}

/** Any allow on `mcp` also allows these targets, so that the agent can find the tools that it may call. */
export const MCP_DISCOVERY = ["mcp_status", "mcp_list", "mcp_search", "mcp_describe", "mcp_connect"];

/** Callers can name any surface, so the cache of tables needs a limit. */
const MAX_TABLES = 512;

export function createRuleSet(
  layers: readonly Layer[],
  context: PathContext,
  onStep?: (step: MergeStep) => void,
): RuleSet {
  const faulty = layers.some((layer) => trustOf(layer) === "faulty");
  const grants = faulty ? [] : layers.flatMap(savedGrants);
  return withContext({ sections: merge(layers, context, onStep), savedGrants: grants, faulty }, context);
}

export function withContext(
  ruleSet: Omit<RuleSet, "context" | "table" | "toolTable">,
  context: PathContext,
): RuleSet {
  const { sections } = ruleSet;
  const tables: Record<MatchMode, Map<string, Table>> = { text: new Map(), path: new Map(), host: new Map() };
  const table: RuleSet["table"] = (surface, mode = rowOf(surface).mode) => {
    if (surface === "path_load" && !sections.has(surface)) return table("path_read", mode);
    const known = tables[mode];
    if (known.size > MAX_TABLES) known.clear();
    const found = known.get(surface) ?? createTable(rulesFor(sections, surface), mode, context);
    known.set(surface, found);
    return found;
  };
  const toolTable: RuleSet["toolTable"] = (tool, mode) =>
    rowOf(tool).mayNameTool ? createTable(rulesForTool(sections, tool), mode, context) : table(tool, mode);
  return { ...ruleSet, context, table, toolTable };
}

function rulesForTool(sections: Sections, tool: string): Rule[] {
  const named = [...sections.values()]
    .flat()
    .filter(({ surface }) => surface !== "*" && matches(compile(surface), tool));
  return [...(sections.get("*") ?? []), ...named];
}

/** The unordered asks follow the other rules of every key, and the unordered denies follow those. */
function lateness({ unordered, action }: Rule): number {
  return unordered ? ["allow", "ask", "deny"].indexOf(action) : 0;
}

function rulesFor(sections: Sections, surface: string): readonly Rule[] {
  const { kind, wildcardKeys } = rowOf(surface);
  // The section of `path_load` already holds the rules of `path_read`, in their place.
  const counts = (key: string): boolean =>
    key === surface || (key !== "*" && key !== "path_read" && appliesTo(key, surface));
  const own = [...sections].flatMap(([key, rules]) => (counts(key) ? rules : []));
  if (surface !== "path_load") own.sort((a, b) => lateness(a) - lateness(b));
  if (wildcardKeys !== "all") return own;
  const discovery = kind === "mcp" && own.some((rule) => rule.action === "allow") ? MCP_DISCOVERY : [];
  const baseline = discovery.map((target) => builtin("mcp", target, "allow", "baseline"));
  return [...(sections.get("*") ?? []), ...baseline, ...own];
}

/**
 * Whether rules or grants under `key` apply to `surface`. The key `path` applies to all its directions, and
 * whatever applies to reading applies to loading.
 */
export function appliesTo(key: string, surface: string): boolean {
  const names = [surface, pathKindOf(surface) ?? surface, ...(surface === "path_load" ? ["path_read"] : [])];
  if (!/[*?]/.test(key)) return names.includes(key);
  if (rowOf(surface).wildcardKeys === "none") return false;
  const pattern = compile(key);
  return names.some((name) => matches(pattern, name));
}

/** A rule is targeted if its pattern is anything but the catch-all, `*`. */
export function isTargeted(rule: Rule): boolean {
  return !isCatchAll(rule.pattern);
}
