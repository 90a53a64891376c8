/** Rules that load, but do not do what their writer meant. */

import { likelyName } from "./config/likely.ts";
import { quoted } from "./config/messages.ts";
import { holdsDotDot } from "./path-name.ts";
import { localeOf, type PolicyOptions } from "./policy.ts";
import { createBook, isTargeted } from "./rules/book.ts";
import { type Layer, merge, SCOPES } from "./rules/merge.ts";
import { templatesOf } from "./rules/pattern.ts";
import { pathPrefixOf, rowOf, SURFACES } from "./rules/surface.ts";
import { coversAny, createTable, type Entry, type Locale, READ_ONLY } from "./rules/table.ts";
import type { Rule } from "./verdict.ts";

export interface Warning {
  readonly message: string;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
}

interface LintOptions extends PolicyOptions {
  /** The names of the tools that exist, so that none is taken for a misspelling. */
  readonly tools?: readonly string[] | undefined;
}

export function lintPolicy(layers: readonly Layer[], options: LintOptions = {}): Warning[] {
  const locale = localeOf(options);
  const known = [...SURFACES, "powershell", ...(options.tools ?? [])];
  const sections = [...merge(layers).values()];
  const warnings = [
    ...layers.flatMap((layer) => misspeltSurfaces(layer, known)),
    ...sections.flat().flatMap((rule) => warn(rule, impossibility(rule, known))),
    ...sections.flatMap((rules) => shadowed(rules, locale)),
    ...maskedMcpAllows(layers, locale),
    ...unguardedBash(layers, locale),
  ];
  return [...new Map(warnings.map((warning) => [JSON.stringify(warning), warning])).values()];
}

function warn({ surface, pattern, file, line }: Rule, problem: string | undefined): Warning[] {
  return problem
    ? [{ message: `The rule ${quoted(pattern)} on ${quoted(surface)} ${problem}.`, file, line }]
    : [];
}

const OTHER_NAMES = new Map([
  ["shell", "bash"],
  ["external", "external_directory"],
  ["external_dir", "external_directory"],
  ["glob", "find"],
  ["default", "*"],
]);

function meantSurface(surface: string, known: readonly string[]): string | undefined {
  if (known.includes(surface) || /[*?]/.test(surface)) return undefined;
  const likely = OTHER_NAMES.get(surface.toLowerCase()) ?? likelyName(surface, known);
  // Too many real names are one letter from `ls`.
  return likely === "ls" && surface.toLowerCase() !== "ls" ? undefined : likely;
}

function misspeltSurfaces({ permission, file, locate }: Layer, known: readonly string[]): Warning[] {
  return Object.keys(permission).flatMap((surface) => {
    const likely = meantSurface(surface, known);
    // Validation has already called a misspelt direction a fault.
    if (!likely || pathPrefixOf(surface)) return [];
    const message = `${quoted(surface)} is not a known surface or tool. Did you mean "${likely}"?`;
    return [{ message, file, line: locate?.([surface])?.line }];
  });
}

function impossibility(rule: Rule, known: readonly string[]): string | undefined {
  const { surface, pattern } = rule;
  if (!isTargeted(rule) || /[*?]/.test(surface) || meantSurface(surface, known)) return undefined;
  if (pattern === "") return "never matches: it is empty";
  if (pattern === "action") return 'is read as a pattern. Write {"*": {"action": …}}';
  const { kind, mode } = rowOf(surface);
  if (kind === "bash") return onBash(pattern);
  if (pattern === READ_ONLY) return 'never matches: it only has a meaning on "bash"';
  if (mode === "path") return onPaths(rule);
  if (kind !== "tool" || surface === "powershell") return undefined;
  return 'never matches: this tool is judged as a whole. Use "*", or a rule on "path" or "bash"';
}

function onBash(pattern: string): string | undefined {
  if (pattern !== READ_ONLY && likelyName(pattern, [READ_ONLY]))
    return `is not a class. Write "${READ_ONLY}"`;
  if (/^<[\w-]+>$/.test(pattern))
    return 'never matches: that is a label. What cannot be seen is judged on "unresolved"';
  if (pattern !== pattern.trim()) return "never matches: it starts or ends with a space";
  if (/['"\\]/.test(pattern)) return undefined;
  if (/ (?:\||\|\||&&) |; /.test(pattern))
    return "never matches a pipeline or a chain: each command is judged alone";
  return / \d?>>? /.test(pattern) ? 'never matches a redirect: its target is judged on "path"' : undefined;
}

function onPaths({ pattern, action }: Rule): string | undefined {
  if (action === "allow" && holdsDotDot(pattern))
    return 'never matches: an allow cannot hold "..". Write the full path';
  if (/[^/\\:][/\\]$/.test(pattern))
    return `matches no file in that directory. Write ${quoted(`${pattern}*`)}`;
  return undefined;
}

/** A later scope is there to override an earlier one, so only a rule's own or an earlier scope counts. */
function shadowed(rules: readonly Rule[], locale: Locale): Warning[] {
  const table = createTable(rules, rowOf(rules[0]?.surface ?? "").mode, locale);
  return table.entries.toReversed().flatMap((entry) => {
    const { rule, patterns } = entry;
    const later = table
      .candidates(patterns.map((pattern) => pattern.text))
      .find((other) => hides(other, entry))?.rule;
    const isMeant =
      !later || later.surface !== rule.surface || SCOPES.indexOf(later.origin) > SCOPES.indexOf(rule.origin);
    if (isMeant || later.action === rule.action) return [];
    return warn(
      rule,
      `never decides: the last match wins, and ${quoted(later.pattern)} comes later. Move it after that rule`,
    );
  });
}

function hides(later: Entry, earlier: Entry): boolean {
  if (later.rank <= earlier.rank) return false;
  if (later.catchAll || earlier.rule.pattern === READ_ONLY) return later.catchAll;
  const values = earlier.patterns.slice(-1).flatMap(templatesOf);
  return values.every((template) => coversAny(later, [template]));
}

/** A catch-all decides a call's first target, `server_tool`, before an allow on any other target is reached. */
function maskedMcpAllows(layers: readonly Layer[], locale: Locale): Warning[] {
  const rules = createBook(layers, locale).sections.get("mcp") ?? [];
  if ((rules.findLast((rule) => !isTargeted(rule))?.action ?? "allow") === "allow") return [];
  return rules
    .filter(({ action, pattern }) => action === "allow" && /:|^mcp__|^mcp_call$|^[^_*?]+$/.test(pattern))
    .flatMap((rule) =>
      warn(rule, 'does not lift "*" for a server\'s tools. Write it as "server_tool" or "server_*"'),
    );
}

function unguardedBash(layers: readonly Layer[], locale: Locale): Warning[] {
  const rule = createBook(layers, locale)
    .table("bash")
    .entries.find((entry) => entry.catchAll)?.rule;
  if (rule?.surface !== "*" || rule.action !== "allow") return [];
  const message =
    '"*": "allow" also allows every shell command that has no rule. Give "bash" a "*" rule of its own.';
  return [{ message, file: rule.file, line: rule.line }];
}
