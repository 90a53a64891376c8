/** Finds rules that are valid but do not do what their author meant. */

import { likelyName } from "./config/likely.ts";
import { quoted } from "./config/messages.ts";
import { isMalformedSurface } from "./config/slips.ts";
import { catchAllWarnings } from "./lint/catch-alls.ts";
import { type PatternSetting, patternSetting, whyMismatches } from "./lint/patterns.ts";
import { type Warning, warn } from "./lint/warning.ts";
import { type PolicyOptions, pathContextOf } from "./policy.ts";
import { isCommandClass } from "./rules/classes.ts";
import type { Layer, MergeStep } from "./rules/merge.ts";
import { templatesOf } from "./rules/pattern.ts";
import { createRuleSet, isTargeted, type RuleSet } from "./rules/rule-set.ts";
import { pathPrefixOf, rowOf, SURFACES } from "./rules/surface.ts";
import { coversAll, createTable, type PathContext, type TableEntry } from "./rules/table.ts";
import type { Rule } from "./verdict.ts";

interface LintOptions extends PolicyOptions {
  /** The names of the tools that exist, so that none is taken for a misspelling. */
  readonly tools?: readonly string[] | undefined;
  /** Whether an absolute path is a directory. Without it, a rule that names only a directory is not reported. */
  readonly isDirectory?: ((path: string) => boolean) | undefined;
}

export function lintPolicy(layers: readonly Layer[], options: LintOptions = {}): Warning[] {
  const context = pathContextOf(options);
  const known = [...SURFACES, "powershell", ...(options.tools ?? [])];
  const steps: MergeStep[] = [];
  const ruleSet = createRuleSet(layers, context, (step) => steps.push(step));
  const setting = patternSetting(ruleSet, options.isDirectory);
  const sections = [...ruleSet.sections.values()];
  const warnings = [
    ...layers.flatMap((layer) => misspeltSurfaces(layer, known)),
    ...sections.flatMap((rules) => mismatches(rules, known, setting)),
    ...sections.flatMap((rules) => shadowed(rules, steps, context)),
    ...steps.flatMap((step) => catchAllWarnings(step, context)),
    ...maskedMcpAllows(ruleSet),
    ...unguardedBash(ruleSet),
  ];
  return [...new Map(warnings.map((warning) => [JSON.stringify(warning), warning])).values()];
}

const OTHER_NAMES = new Map([
  ["shell", "bash"],
  ["external", "external_directory"],
  ["external_dir", "external_directory"],
  ["glob", "find"],
  ["multiedit", "edit"],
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
    const isMcpServer = /^mcp__(?!.*__)[^*?]+$/.test(surface) && !known.includes(surface);
    const likely = isMcpServer ? `${surface}__*` : meantSurface(surface, known);
    // `validateConfig` already reports a misspelt direction, and a key that no tool can have.
    if (!likely || pathPrefixOf(surface) || isMalformedSurface(surface)) return [];
    const message = `${quoted(surface)} is not a known surface or tool. Did you mean "${likely}"?`;
    return [{ message, file, line: locate?.([surface])?.line }];
  });
}

/** The rules of one section that cannot match what their author had in mind. */
function mismatches(rules: readonly Rule[], known: readonly string[], setting: PatternSetting): Warning[] {
  const surfaces = [...new Set(rules.map(({ surface }) => surface))];
  const checked = surfaces.filter((surface) => !/[*?]/.test(surface) && !meantSurface(surface, known));
  return rules
    .filter((rule) => isTargeted(rule) && checked.includes(rule.surface))
    .flatMap((rule) => warn(rule, whyMismatches(rule, setting)));
}

/** Warns of a rule that a later rule hides. If that one is in a later file, the override is intended. */
function shadowed(rules: readonly Rule[], steps: readonly MergeStep[], context: PathContext): Warning[] {
  const stepOf = ({ origin, file }: Rule): number =>
    steps.findIndex(({ layer }) => layer.scope === origin && layer.file === file);
  const table = createTable(rules, rowOf(rules[0]?.surface ?? "").mode, context);
  return table.entries.toReversed().flatMap((entry) => {
    const { rule, patterns } = entry;
    const later = table
      .candidates(patterns.map((pattern) => pattern.text))
      .find((other) => hides(other, entry))?.rule;
    if (!later || later.action === rule.action) return [];
    const order = stepOf(later) - stepOf(rule);
    if (order > 0 || (order === 0 && later.surface !== rule.surface)) return [];
    const isMisplaced = order === 0 && (later.line ?? 0) >= (rule.line ?? 0);
    const fix = isMisplaced
      ? "Move it after that rule"
      : "A restated pattern keeps the position that it has in the earlier file, so reorder the rules there";
    return warn(rule, `never decides: the last match wins, and ${quoted(later.pattern)} comes later. ${fix}`);
  });
}

function hides(later: TableEntry, earlier: TableEntry): boolean {
  if (later.rank <= earlier.rank) return false;
  if (later.catchAll || isCommandClass(earlier.rule.pattern) || earlier.patterns.length === 0)
    return later.catchAll;
  return coversAll(later, earlier.patterns.slice(-1).flatMap(templatesOf));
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
