/** One merged set of rules, from which each surface's table is compiled when it is first needed. */
import type { Action, Origin, Rule } from "../verdict.ts";
import { type Layer, merge, type Sections, savedGrants } from "./merge.ts";
import { compile, isCatchAll, matches } from "./pattern.ts";
import { familyOf } from "./surface.ts";
import { createTable, type Locale, type Reading, type Table } from "./table.ts";

export interface Book {
  readonly sections: Sections;
  readonly savedGrants: readonly Rule[];
  readonly faulty: boolean;
  readonly locale: Locale;
  /** Defaults first, then the rules of every key that applies to the surface. */
  table(surface: string, reading: Reading): Table;
}

/** What any `mcp` allow implies, so that the agent can find the tools that it may call. */
const MCP_DISCOVERY = ["mcp_status", "mcp_list", "mcp_search", "mcp_describe", "mcp_connect"];

/** Surfaces are named by callers, so the tables that are kept must be bounded. */
const MOST_TABLES = 512;

export function builtin(surface: string, pattern: string, action: Action, origin: Origin = "builtin"): Rule {
  return { surface, pattern, action, origin };
}

/** Decides wherever no rule matches. */
export const DEFAULT_RULE: Rule = builtin("*", "*", "ask");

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
    table(surface, reading) {
      const known = tables[reading];
      if (known.size > MOST_TABLES) known.clear();
      const table = known.get(surface) ?? createTable(rulesFor(book.sections, surface), reading, locale);
      known.set(surface, table);
      return table;
    },
  };
}

function rulesFor(sections: Sections, surface: string): readonly Rule[] {
  if (surface === "unresolved") return sections.get(surface) ?? [];
  const own = [...sections].flatMap(([key, rules]) => (key !== "*" && appliesTo(key, surface) ? rules : []));
  if (familyOf(surface) === "path") return own;
  const discovery = surface === "mcp" && own.some((rule) => rule.action === "allow") ? MCP_DISCOVERY : [];
  const baseline = discovery.map((target) => builtin("mcp", target, "allow", "baseline"));
  return [...(sections.get("*") ?? []), ...baseline, ...own];
}

/** Whether rules or grants under `key` apply to `surface`. A family's name stands for both directions. */
export function appliesTo(key: string, surface: string): boolean {
  const names = [surface, familyOf(surface) ?? surface];
  if (!/[*?]/.test(key)) return names.includes(key);
  const pattern = compile(key);
  return names.some((name) => matches(pattern, name));
}

/** Whether the rule was written for some values and not for all. */
export function isTargeted(rule: Rule): boolean {
  return !isCatchAll(rule.pattern);
}
