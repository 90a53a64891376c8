/** What every surface needs in order to turn a rule into a finding. */
import type { Access } from "../access.ts";
import { appliesTo, type Book } from "../rules/book.ts";
import { type MatchMode, rowOf } from "../rules/surface.ts";
import { createTable, type Table } from "../rules/table.ts";
import type { Action, Clearance, Finding, Grant, Rule } from "../verdict.ts";

/** One book and the session's grants, for the length of one decision. */
export interface Court {
  readonly book: Book;
  /** The grants on a surface, those of the session and those saved in the book. */
  grants(surface: string, mode?: MatchMode): Table;
}

export const SEVERITY: Readonly<Record<Action, number>> = { allow: 0, ask: 1, deny: 2 };

export function createCourt(book: Book, grants: readonly Grant[]): Court {
  let tables: Map<string, Table> | undefined;
  return {
    book,
    grants(surface, mode = rowOf(surface).mode) {
      tables ??= new Map();
      const key = `${mode} ${surface}`;
      const table = tables.get(key) ?? createTable(grantsOn(surface, book, grants), mode, book.locale);
      tables.set(key, table);
      return table;
    },
  };
}

function grantsOn(surface: string, book: Book, grants: readonly Grant[]): Rule[] {
  const session = grants.map(
    ({ surface, pattern }): Rule => ({ surface, pattern, action: "allow", origin: "session" }),
  );
  return [...book.savedGrants, ...session].filter((rule) => appliesTo(rule.surface, surface));
}

export interface Hearing {
  readonly access: Access;
  readonly surface: string;
  readonly value: string;
  readonly rule: Rule;
  readonly note?: string | undefined;
  /** Defaults to what the surface's row says. */
  readonly clearedBy?: Clearance;
  /** Looks for a grant that covers it. Only called if it would ask. */
  granted(): Rule | undefined;
}

/** Applies, in this order, what the rule says, the doubt that a faulty file casts on it, and the grants. */
export function conclude({ book }: Court, hearing: Hearing): Finding {
  const { access, surface, value, note } = hearing;
  const doubted = book.faulty && hearing.rule.action !== "deny";
  const rule = doubted ? failedClosed(hearing.rule) : hearing.rule;
  const clearedBy = doubted ? "human" : (hearing.clearedBy ?? rowOf(surface).clearedBy);
  const grant = rule.action === "ask" ? hearing.granted() : undefined;
  if (grant) return { action: "allow", surface, value, access, rule: grant, clearedBy };
  return {
    action: rule.action,
    surface,
    value,
    access,
    rule,
    clearedBy,
    ...(note !== undefined && { note }),
  };
}

function failedClosed(rule: Rule): Rule {
  return rule.action === "allow" ? { ...rule, action: "ask", origin: "fail-closed" } : rule;
}

/** The first of the strictest. */
export function stricter<T extends { readonly action: Action }>(a: T, b: T): T {
  return SEVERITY[b.action] > SEVERITY[a.action] ? b : a;
}
