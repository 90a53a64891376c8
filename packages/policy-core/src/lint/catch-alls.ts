/** Says where a later file's catch-all does more, or less, to the earlier files' rules than it seems to. */
import { listed, quoted } from "../config/messages.ts";
import { patternKey } from "../rules/base-directory.ts";
import type { MergeStep, Section } from "../rules/merge.ts";
import { templatesOf } from "../rules/pattern.ts";
import { appliesTo, isTargeted } from "../rules/rule-set.ts";
import { rowOf } from "../rules/surface.ts";
import { coversAll, createTable, type PathContext } from "../rules/table.ts";
import type { Rule } from "../verdict.ts";
import { type Warning, warn } from "./warning.ts";

export function catchAllWarnings(step: MergeStep, context: PathContext): Warning[] {
  return [...step.own].flatMap(([surface, own]) => {
    const catchAll = catchAllOf(own);
    const earlier = step.earlier.get(surface);
    if (surface === "*") return catchAll?.action === "deny" ? allowsOnOtherSurfaces(catchAll, step) : [];
    if (!earlier) return [];
    if (!catchAll) return replacedDeny(surface, earlier, step);
    const inForce = fromCatchAll(step.merged.get(surface));
    if (catchAll.action !== "deny") return liftedDenies(catchAll, earlier, inForce, context);
    const allows = uncovered(
      inForce.filter((rule) => isEarlierAllow(rule, own)),
      denies(own),
      context,
    );
    const fix = `Restate each as "deny", or write ${quoted(catchAll.surface)}: "deny" to replace all earlier rules`;
    return warn(
      catchAll,
      allows.length > 0 ? `leaves ${named(allows, "allow")} in force. ${fix}` : undefined,
    );
  });
}

function catchAllOf(section: Section | undefined): Rule | undefined {
  return [...(section?.rules.values() ?? [])].findLast((rule) => !isTargeted(rule));
}

/** The last catch-all and the rules after it. No other rule can decide. */
function fromCatchAll(section: Section | undefined): Rule[] {
  const rules = [...(section?.rules.values() ?? [])];
  return rules.slice(
    Math.max(
      rules.findLastIndex((rule) => !isTargeted(rule)),
      0,
    ),
  );
}

function denies(section: Section): Rule[] {
  return fromCatchAll(section).filter((rule) => rule.action === "deny" && isTargeted(rule));
}

function isEarlierAllow(rule: Rule, own: Section | undefined): boolean {
  return rule.action === "allow" && !own?.rules.has(patternKey(rule));
}

/** Those of `rules` that no rule of `wider` covers. */
function uncovered(rules: readonly Rule[], wider: readonly Rule[], context: PathContext): readonly Rule[] {
  if (rules.length === 0 || wider.length === 0) return rules;
  const { mode } = rowOf(rules[0]?.surface ?? "");
  const table = createTable(wider, mode, context);
  return createTable(rules, mode, context)
    .entries.filter(({ patterns }) => {
      const values = patterns.slice(-1).flatMap(templatesOf);
      return !table.candidates(patterns.map(({ text }) => text)).some((other) => coversAll(other, values));
    })
    .map(({ rule }) => rule)
    .reverse();
}

/** A deny that the later file restates, with any action, is not lifted by its catch-all. */
function liftedDenies(catchAll: Rule, earlier: Section, inForce: Rule[], context: PathContext): Warning[] {
  const kept = new Set(inForce.map(patternKey));
  const gone = denies(earlier).filter((rule) => !kept.has(patternKey(rule)));
  const lifted = uncovered(
    gone,
    inForce.filter(({ action }) => action === "deny"),
    context,
  );
  if (lifted.length === 0) return [];
  const fix = 'To keep the denies, write a map without "*" here, or restate them after it';
  return warn(catchAll, `lifts ${named(lifted, "deny")}. ${fix}`);
}

/** A map replaces a bare action, so the top-level `*` then decides what the map does not name. */
function replacedDeny(surface: string, earlier: Section, { layer, own, merged }: MergeStep): Warning[] {
  const deny = earlier.bare ? catchAllOf(earlier) : undefined;
  const isStillDenied =
    rowOf(surface).wildcardKeys === "all" && catchAllOf(merged.get("*"))?.action === "deny";
  if (deny?.action !== "deny" || isStillDenied) return [];
  const [{ surface: key } = deny] = own.get(surface)?.rules.values() ?? [];
  const message = `The map on ${quoted(key)} replaces the earlier ${quoted(deny.surface)}: "deny"${placeOf(deny)}. To deny what the map does not name, start it with "*": "deny".`;
  return [{ message, file: layer.file, line: layer.locate?.([key])?.line }];
}

/** The top-level `*` decides only where no rule matches, so it overrides no surface of an earlier file. */
function allowsOnOtherSurfaces(catchAll: Rule, { own, merged }: MergeStep): Warning[] {
  const ownCatchAlls = [...own].filter(([key, section]) => key !== "*" && catchAllOf(section));
  const surfaces = [...merged]
    .filter(([surface]) => surface !== "*" && rowOf(surface).wildcardKeys === "all")
    .filter(([surface]) => !ownCatchAlls.some(([key]) => appliesTo(key, surface)))
    .flatMap(
      ([surface, section]) =>
        fromCatchAll(section).find((rule) => isEarlierAllow(rule, own.get(surface))) ?? [],
    )
    .map(({ surface }) => quoted(surface));
  if (surfaces.length === 0) return [];
  const message = `"*": "deny" leaves the earlier allows on ${some([...new Set(surfaces)], 8)} in force, because it decides only where no rule matches. Give each of those surfaces an action here.`;
  return [{ message, file: catchAll.file, line: catchAll.line }];
}

function named(rules: readonly Rule[], action: "allow" | "deny"): string {
  const noun = rules.length === 1 ? action : { allow: "allows", deny: "denies" }[action];
  const first = rules.slice(0, 3).map((rule) => quoted(rule.pattern));
  return `the earlier ${noun} ${some(first, 3, rules.length)}${placeOf(rules[0])}`;
}

function some(names: readonly string[], most: number, count = names.length): string {
  return listed(count > most ? [...names.slice(0, most), `${count - most} more`] : names, "and");
}

function placeOf(rule: Rule | undefined): string {
  return rule?.file === undefined ? "" : ` (${[rule.file, rule.line].filter(Boolean).join(":")})`;
}
