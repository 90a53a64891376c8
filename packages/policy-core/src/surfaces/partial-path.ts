/** Paths of which only a directory, a start or an end is known. */
import { contains } from "@pi-permissions/path-canon";
import type { PartialPathAccess } from "../access.ts";
import { type Book, isTargeted } from "../rules/book.ts";
import { ANYTHING, startOf, type Template } from "../rules/pattern.ts";
import { builtin, directed, type PathKind, pathKindOf, rowOf } from "../rules/surface.ts";
import { coversAny, type Entry, fold, isRelative, type Locale, overlapsAny } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import { type Court, conclude, SEVERITY, stricter } from "./court.ts";
import { namesOf, pathKindsOf } from "./path.ts";
import { contenders, judgeSources, mayMeet, type Reach } from "./unresolved.ts";
import { spelt } from "./words.ts";

type Shape = Pick<PartialPathAccess, "root" | "prefix" | "suffix">;

const INERT = builtin("path", "*", "allow");

/** What holds for every value is a finding like any other. What only some value would meet is unresolved. */
export function judgePartialPath(court: Court, access: PartialPathAccess): Finding[] {
  const surfaces = pathKindsOf(access.root).flatMap((kind) => directed(kind, access.direction));
  const outcomes = surfaces.map((surface) => judgeOn(court, access, surface));
  const findings = outcomes.flatMap(({ finding }) => finding ?? []);
  const threat = outcomes.find((outcome) => outcome.threat)?.threat;
  if (!threat || findings.some((finding) => finding.action === "deny")) return findings;
  const note =
    isTargeted(threat) || pathKindOf(threat.surface) === "path"
      ? mayMeet(threat)
      : "it may be outside the project";
  return [...findings, ...judgeSources(court, access, access.sources, note)];
}

function judgeOn(
  court: Court,
  access: PartialPathAccess,
  surface: string,
): { finding?: Finding; threat?: Rule } {
  const { locale } = court.book;
  const rules = pathContenders(court.book, surface, access);
  const worst = rules.reduce(stricter);
  const rule = certainRule(rules, access, pathKindOf(surface), locale);
  const granted = (): Rule | undefined => {
    const { real } = formsOf(access, locale);
    return court.grants(surface).entries.find((entry) => coversAny(entry, real))?.rule;
  };
  const finding = rule && conclude(court, { access, surface, value: shown(access, locale), rule, granted });
  const isSettled =
    worst.action === (rule?.action ?? "allow") || (worst.action === "ask" && granted() !== undefined);
  return { finding, threat: isSettled ? undefined : worst };
}

function shown({ root, prefix, sources, suffix }: PartialPathAccess, { flavour }: Locale): string {
  const directory = root ? root.real.replace(/[/\\]$/, "") + flavour.path.sep : "";
  return directory + spelt({ prefix, sources, suffix });
}

/** The mildest rule that it can meet, if even that one stops it. */
function certainRule(
  rules: readonly Rule[],
  { root }: Shape,
  kind: PathKind | undefined,
  locale: Locale,
): Rule | undefined {
  if (kind === "external_directory" && (!root || root.aboveProject)) return undefined;
  const mildest = rules.reduce((a, b) => (SEVERITY[b.action] <= SEVERITY[a.action] ? b : a));
  // With no directory that is fit to be granted, the question is put about the source instead.
  const home = locale.links.get(locale.home) ?? locale.home;
  const isGrantable = root !== undefined && !contains(root.real, home, locale.flavour);
  return mildest.action === "deny" || (mildest.action === "ask" && isGrantable) ? mildest : undefined;
}

/** The rules on a directed surface that may decide a path of this shape, latest first. */
export function pathContenders(book: Book, surface: string, shape: Shape): Rule[] {
  const forms = formsOf(shape, book.locale);
  // Beneath the project's parent, a rule that is relative to the project may be met as well.
  const relative = shape.root?.aboveProject ? formsOf({ ...shape, root: undefined }, book.locale) : forms;
  const reach = (entry: Entry): Reach => {
    if (!overlapsAny(entry, isRelative(entry.rule.pattern) ? relative.all : forms.all)) return "none";
    return coversAny(entry, forms.real) ? "all" : "some";
  };
  const entries = book.table(surface).candidatesStarting([...forms.all, ...relative.all].map(startOf));
  return contenders(entries, reach, rowOf(surface).fallback ?? INERT);
}

function formsOf({ root, prefix, suffix }: Shape, locale: Locale): { real: Template[]; all: Template[] } {
  const start = root ? fold(prefix, locale.flavour) : "";
  const end = fold(suffix, locale.flavour);
  const names = root ? namesOf(root, locale) : { real: ["."], all: ["."] };
  const lead = (name: string): string => (name === "." ? "" : `${name.replace(/\/$/, "")}/`) + start;
  const gapped = (name: string): Template => [lead(name), ANYTHING, end];
  // The gap in `$DIR/.env` may be `.`, which leaves no directory in between.
  const closed =
    end.startsWith("/") && start === "" ? names.all.map((name) => [lead(name) + end.slice(1)]) : [];
  return { real: names.real.map(gapped), all: [...names.all.map(gapped), ...closed] };
}
