/** Finds rules that are valid but do not do what their author meant. */

import { likelyName } from "./config/likely.ts";
import { quoted } from "./config/messages.ts";
import { hasDotDot } from "./path-name.ts";
import { type PolicyOptions, pathContextOf } from "./policy.ts";
import { startsWithCwd } from "./rules/base-directory.ts";
import { type Layer, SCOPES } from "./rules/merge.ts";
import { templatesOf } from "./rules/pattern.ts";
import { createRuleSet, isTargeted, type RuleSet } from "./rules/rule-set.ts";
import { pathPrefixOf, rowOf, SURFACES } from "./rules/surface.ts";
import { coversAny, createTable, type PathContext, READ_ONLY, type TableEntry } from "./rules/table.ts";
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
  const context = pathContextOf(options);
  const known = [...SURFACES, "powershell", ...(options.tools ?? [])];
  const ruleSet = createRuleSet(layers, context);
  const sections = [...ruleSet.sections.values()];
  const warnings = [
    ...layers.flatMap((layer) => misspeltSurfaces(layer, known)),
    ...sections.flat().flatMap((rule) => warn(rule, whyNeverMatches(rule, known))),
    ...sections.flatMap((rules) => shadowed(rules, context)),
    ...maskedMcpAllows(ruleSet),
    ...unguardedBash(ruleSet),
  ];
  return [...new Map(warnings.map((warning) => [JSON.stringify(warning), warning])).values()];
}

function warn({ surface, pattern, file, line }: Rule, problem: string | undefined): Warning[] {
  if (!problem) return [];
  return [{ message: `The rule ${quoted(pattern)} on ${quoted(surface)} ${problem}.`, file, line }];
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
  // Many real tool names differ from `ls` by one letter, so it is suggested only for `LS` or `Ls`.
  return likely === "ls" && surface.toLowerCase() !== "ls" ? undefined : likely;
}

function misspeltSurfaces({ permission, file, locate }: Layer, known: readonly string[]): Warning[] {
  return Object.keys(permission).flatMap((surface) => {
    const likely = meantSurface(surface, known);
    // `validateConfig` already reports a misspelt direction, as a fault.
    if (!likely || pathPrefixOf(surface)) return [];
    const message = `${quoted(surface)} is not a known surface or tool. Did you mean "${likely}"?`;
    return [{ message, file, line: locate?.([surface])?.line }];
  });
}

function whyNeverMatches(rule: Rule, known: readonly string[]): string | undefined {
  const { surface, pattern } = rule;
  if (!isTargeted(rule) || /[*?]/.test(surface) || meantSurface(surface, known)) return undefined;
  if (pattern === "") return "never matches: it is empty";
  if (pattern === "action") return 'is read as a pattern. Write {"*": {"action": …}}';
  const { kind, mode } = rowOf(surface);
  if (/(?<!\$)\{cwd\}/.test(pattern) && !(mode === "path" && startsWithCwd(pattern)))
    return 'holds "{cwd}", which stands for the project only at the start of a path pattern. Use a rule on "path"';
  if (kind === "bash") return onBash(pattern);
  if (pattern === READ_ONLY) return 'never matches: it only has a meaning on "bash"';
  if (mode === "path") return onPaths(rule);
  if (kind !== "tool" || surface === "powershell") return undefined;
  return 'never matches: rules cannot see the arguments of this tool. Use "*", or a rule on "path" or "bash"';
}

function onBash(pattern: string): string | undefined {
  if (pattern !== READ_ONLY && likelyName(pattern, [READ_ONLY]))
    return `looks like a misspelling. Write "${READ_ONLY}"`;
  if (/^<[\w-]+>$/.test(pattern))
    return 'never matches: that is a label. What cannot be seen is decided by the rules on "unresolved"';
  if (pattern !== pattern.trim()) return "never matches: it starts or ends with a space";
  if (/['"\\]/.test(pattern)) return undefined;
  if (/ (?:\||\|\||&&) |; /.test(pattern))
    return "never matches a pipeline or a chain: each command is matched separately";
  return / \d?>>? /.test(pattern)
    ? 'never matches a redirect: the rules on "path" decide its target'
    : undefined;
}

function onPaths({ pattern, action }: Rule): string | undefined {
  if (action === "allow" && hasDotDot(pattern))
    return 'never matches: an allow cannot hold "..". Write the full path';
  if (/[^/\\:][/\\]$/.test(pattern))
    return `matches no file in that directory. Write ${quoted(`${pattern}*`)}`;
  return undefined;
}

/** Warns of a rule that a later rule hides. If that one is in a later scope or file, the override is intended. */
function shadowed(rules: readonly Rule[], context: PathContext): Warning[] {
  const table = createTable(rules, rowOf(rules[0]?.surface ?? "").mode, context);
  return table.entries.toReversed().flatMap((entry) => {
    const { rule, patterns } = entry;
    const later = table
      .candidates(patterns.map((pattern) => pattern.text))
      .find((other) => hides(other, entry))?.rule;
    const isMeant =
      !later || later.surface !== rule.surface || SCOPES.indexOf(later.origin) > SCOPES.indexOf(rule.origin);
    if (isMeant || later.file !== rule.file || later.action === rule.action) return [];
    const cause = `the last match wins, and ${quoted(later.pattern)} comes later`;
    return warn(rule, `never decides: ${cause}. Move it after that rule`);
  });
}

function hides(later: TableEntry, earlier: TableEntry): boolean {
  if (later.rank <= earlier.rank) return false;
  if (later.catchAll || earlier.rule.pattern === READ_ONLY) return later.catchAll;
  const values = earlier.patterns.slice(-1).flatMap(templatesOf);
  return values.every((template) => coversAny(later, [template]));
}

/** A `*` rule matches a call's first target, `server_tool`, and only `server:tool` and discovery override it. */
function maskedMcpAllows(ruleSet: RuleSet): Warning[] {
  const rules = ruleSet.sections.get("mcp") ?? [];
  if ((rules.findLast((rule) => !isTargeted(rule))?.action ?? "allow") === "allow") return [];
  return rules
    .filter(({ action, pattern }) => action === "allow" && /^mcp__|^mcp_call$|^[^_:*?]+$/.test(pattern))
    .flatMap((rule) =>
      warn(rule, 'does not override "*" for a server\'s tools. Write it as "server:tool" or "server:*"'),
    );
}

function unguardedBash(ruleSet: RuleSet): Warning[] {
  const rule = ruleSet.table("bash").entries.find((entry) => entry.catchAll)?.rule;
  if (rule?.surface !== "*" || rule.action !== "allow") return [];
  const message =
    '"*": "allow" also allows every shell command that has no rule. Give "bash" a "*" rule of its own.';
  return [{ message, file: rule.file, line: rule.line }];
}
