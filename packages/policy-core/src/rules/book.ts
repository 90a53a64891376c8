/** One merged set of rules, from which each surface's table is compiled when it is first needed. */
import type { Rule } from "../verdict.ts";
import { type Layer, merge, type Sections, savedGrants } from "./merge.ts";
import { compile, isCatchAll, matches } from "./pattern.ts";
import { builtin, type MatchMode, pathKindOf, rowOf } from "./surface.ts";
import { createTable, type Locale, type Table } from "./table.ts";

export interface Book {
  readonly sections: Sections;
  readonly savedGrants: readonly Rule[];
  readonly faulty: boolean;
  readonly locale: Locale;
  /** Defaults first, then the rules of every key that applies to the surface. */
  table(surface: string, mode?: MatchMode): Table;
}

/** What any `mcp` allow implies, so that the agent can find the tools that it may call. */
const MCP_DISCOVERY = ["mcp_status", "mcp_list", "mcp_search", "mcp_describe", "mcp_connect"];

/** Surfaces are named by callers, so the tables that are kept must be bounded. */
const MOST_TABLES = 512;

export function createBook(layers: readonly Layer[], locale: Locale): Book {
  const faulty = layers.some((layer) => layer.standing === "faulty");
  return inLocale(
    { sections: merge(layers), savedGrants: faulty ? [] : layers.flatMap(savedGrants), faulty },
    locale,
  );
}

export function inLocale(book: Omit<Book, "locale" | "table">, locale: Locale): Book {
  const tables = { text: new Map<string, Table>(), path: new Map<string, Table>() };
  return {
    ...book,
    locale,
    table(surface, mode = rowOf(surface).mode) {
      const known = tables[mode];
      if (known.size > MOST_TABLES) known.clear();
      const table = known.get(surface) ?? createTable(rulesFor(book.sections, surface), mode, locale);
      known.set(surface, table);
      return table;
    },
  };
}

function rulesFor(sections: Sections, surface: string): readonly Rule[] {
  const { kind, wildcardKeys } = rowOf(surface);
  const own = [...sections].flatMap(([key, rules]) => (key !== "*" && appliesTo(key, surface) ? rules : []));
  if (wildcardKeys !== "all") return own;
  const discovery = kind === "mcp" && own.some((rule) => rule.action === "allow") ? MCP_DISCOVERY : [];
  const baseline = discovery.map((target) => builtin("mcp", target, "allow", "baseline"));
  return [...(sections.get("*") ?? []), ...baseline, ...own];
}

/** Whether rules or grants under `key` apply to `surface`. A family's name stands for both directions. */
export function appliesTo(key: string, surface: string): boolean {
  const names = [surface, pathKindOf(surface) ?? surface];
  if (!/[*?]/.test(key)) return names.includes(key);
  if (rowOf(surface).wildcardKeys === "none") return false;
  const pattern = compile(key);
  return names.some((name) => matches(pattern, name));
}

/** Whether the rule was written for some values and not for all. */
export function isTargeted(rule: Rule): boolean {
  return !isCatchAll(rule.pattern);
}
