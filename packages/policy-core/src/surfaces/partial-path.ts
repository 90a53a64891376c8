/** Paths of which only a directory, a start or an end is known. */
import { contains } from "@pi-permissions/path-canon";
import type { PartialPathAccess } from "../access.ts";
import { isRelative } from "../rules/base-directory.ts";
import { ANYTHING, startOf, type Template } from "../rules/pattern.ts";
import { isTargeted, type RuleSet } from "../rules/rule-set.ts";
import { builtin, pathKindOf, rowOf } from "../rules/surface.ts";
import { coversAny, fold, overlapsAny, type PathContext } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import { conclude, type Evaluator, SEVERITY, stricter } from "./evaluator.ts";
import { namesOf, surfacesFor } from "./path.ts";
import { type Coverage, evaluateSources, mayMatchNote, possibleRules } from "./unresolved.ts";
import { spelt } from "./words.ts";

type KnownParts = Pick<PartialPathAccess, "root" | "prefix" | "suffix">;

/** `risk` is a stricter rule that only some values would match. */
type Outcome = { finding?: Finding; risk?: Rule };

type Templates = { real: Template[]; all: Template[] };

const NO_FINDING = builtin("path", "*", "allow");

/** A rule that applies to every value gives a normal finding. If only some may match, it is `unresolved`. */
export function evaluatePartialPath(evaluator: Evaluator, access: PartialPathAccess): Finding[] {
  const surfaces = surfacesFor(access.root, access.direction, access.nameOnly);
  const outcomes = surfaces.map((surface) => evaluateOn(evaluator, access, surface));
  const findings = outcomes.flatMap(({ finding }) => finding ?? []);
  const risk = outcomes.find((outcome) => outcome.risk)?.risk;
  if (!risk || findings.some((finding) => finding.action === "deny")) return findings;
  const namesRule = isTargeted(risk) || pathKindOf(risk.surface) === "path";
  const note = namesRule ? mayMatchNote(risk) : "it may be outside the project";
  return [...findings, ...evaluateSources(evaluator, access, access.sources, note)];
}

function evaluateOn(evaluator: Evaluator, access: PartialPathAccess, surface: string): Outcome {
  const { context } = evaluator.ruleSet;
  const rules = possiblePathRules(evaluator.ruleSet, surface, access);
  const worst = rules.reduce(stricter);
  const mayBeInside = !access.root || access.root.aboveProject;
  const mayNotApply = mayBeInside && pathKindOf(surface) === "external_directory";
  const rule = mayNotApply ? undefined : certainRule(rules, access, context);
  const granted = (): Rule | undefined => {
    const { real } = templatesFor(access, context);
    return evaluator.grants(surface).entries.find((entry) => coversAny(entry, real))?.rule;
  };
  const finding =
    rule && conclude(evaluator, { access, surface, value: shown(access, context), rule, granted });
  const isSettled =
    worst.action === (rule?.action ?? "allow") || (worst.action === "ask" && granted() !== undefined);
  return { finding, risk: isSettled ? undefined : worst };
}

function shown({ root, prefix, sources, suffix }: PartialPathAccess, { flavour }: PathContext): string {
  const directory = root ? root.real.replace(/[/\\]$/, "") + flavour.path.sep : "";
  return directory + spelt({ prefix, sources, suffix });
}

/** The least strict rule that the path may match, provided that even this rule asks or denies. */
function certainRule(rules: readonly Rule[], { root }: KnownParts, context: PathContext): Rule | undefined {
  const mildest = rules.reduce((a, b) => (SEVERITY[b.action] <= SEVERITY[a.action] ? b : a));
  // If there is no directory narrow enough to grant, the ask is left to the `unresolved` surface.
  const home = context.links.get(context.home) ?? context.home;
  const isGrantable = root !== undefined && !contains(root.real, home, context.flavour);
  return mildest.action === "deny" || (mildest.action === "ask" && isGrantable) ? mildest : undefined;
}

/** The rules on a surface such as `path_read` that may decide a path with these parts, latest first. */
export function possiblePathRules(ruleSet: RuleSet, surface: string, parts: KnownParts): Rule[] {
  const forms = templatesFor(parts, ruleSet.context);
  // If the root contains the project, rules that are relative to the project may match too.
  const relative = parts.root?.aboveProject
    ? templatesFor({ ...parts, root: undefined }, ruleSet.context)
    : forms;
  const coverage: Coverage = (entry) => {
    if (!overlapsAny(entry, isRelative(entry.rule.pattern) ? relative.all : forms.all)) return "none";
    return coversAny(entry, forms.real) ? "all" : "some";
  };
  const entries = ruleSet.table(surface).candidatesStarting([...forms.all, ...relative.all].map(startOf));
  return possibleRules(entries, coverage, rowOf(surface).fallback ?? NO_FINDING);
}

function templatesFor({ root, prefix, suffix }: KnownParts, context: PathContext): Templates {
  const start = root ? fold(prefix, context.flavour) : "";
  const end = fold(suffix, context.flavour);
  const names = root ? namesOf(root, context) : { real: ["."], all: ["."] };
  const lead = (name: string): string => (name === "." ? "" : `${name.replace(/\/$/, "")}/`) + start;
  const gapped = (name: string): Template => [lead(name), ANYTHING, end];
  // The gap in `$DIR/.env` may be `.`, which leaves no directory in between.
  const closed =
    end.startsWith("/") && start === "" ? names.all.map((name) => [lead(name) + end.slice(1)]) : [];
  return { real: names.real.map(gapped), all: [...names.all.map(gapped), ...closed] };
}
