/** Files, on `path`, `external_directory` and the surface of a tool. */
import { contains } from "@pi-permissions/path-canon";
import type { Access, PartialPathAccess, PathAccess, PathName } from "../access.ts";
import { holdsDotDot } from "../path-name.ts";
import { builtin, DEFAULT_RULE, isTargeted } from "../rules/book.ts";
import { ANYTHING, matches, type Template } from "../rules/pattern.ts";
import { directed, type Family } from "../rules/surface.ts";
import {
  coversAny,
  type Entry,
  fold,
  type Locale,
  matchesAny,
  overlapsAny,
  type Table,
} from "../rules/table.ts";
import type { Clearance, Finding, Rule } from "../verdict.ts";
import { type Court, conclude, SEVERITY, stricter } from "./court.ts";
import { contenders, judgeSources, mayMeet, type Reach } from "./unresolved.ts";

/** A file's names, each list holding the one before it. */
interface Names {
  /** With no link in them. */
  readonly real: readonly string[];
  /** Those that do lead to the file from the project, so that an allow may match them. */
  readonly sound: readonly string[];
  readonly all: readonly string[];
}

export function namesOf(path: PathName, { flavour }: Locale): Names {
  const folded = (names: readonly string[]): string[] => [
    ...new Set(names.map((name) => fold(name, flavour))),
  ];
  const real = folded(path.outside ? [path.real] : [path.real, ...path.relative.slice(-1)]);
  // What was written is left out: after a `cd`, its `src/a.ts` is not the `src/a.ts` that a rule means.
  const spelt = folded([path.absolute, ...path.relative]).filter((name) => !holdsDotDot(name));
  const written = fold(path.written, flavour);
  const isDotted = written.startsWith("./") && spelt.includes(written.slice(2));
  const sound = [...new Set([...real, ...spelt, ...(isDotted ? [written] : [])])];
  return { real, sound, all: folded([...sound, path.absolute, written]) };
}

function entryFor(table: Table, names: Names): Entry | undefined {
  const candidates = table.candidates(names.all);
  const last = candidates.find(
    (entry) => entry.catchAll || matchesAny(entry, entry.rule.action === "allow" ? names.sound : names.all),
  );
  if (!last || last.rule.action === "deny" || matchesDirectly(last, names.real)) return last;
  // It matched through a link, which must not open a way round a deny on the file itself.
  const real = candidates.find((entry) =>
    entry.rule.action === "deny" ? matchesAny(entry, names.real) : matchesDirectly(entry, names.real),
  );
  const holds = real?.rule.action === "deny" && !real.catchAll && !isException(last, real, names);
  return holds ? real : last;
}

function matchesDirectly({ patterns }: Entry, names: readonly string[]): boolean {
  return patterns.some((pattern) => names.some((name) => matches(pattern, name)));
}

/** `~/.ssh/config` after `~/.ssh/*` stays an exception when `~/.ssh` is itself a link. */
function isException(later: Entry, deny: Entry, { real }: Names): boolean {
  const texts = later.patterns.map((pattern) => pattern.text);
  return !matchesDirectly(deny, real) && matchesAny(later, real) && matchesDirectly(deny, texts);
}

/** The rule that decides a file on one surface, if any matches. */
export function pathRule(court: Court, surface: string, names: Names): Rule | undefined {
  return entryFor(court.book.table(surface, "path"), names)?.rule;
}

export function concludePath(
  court: Court,
  hearing: { access: Access; surface: string; value: string; rule: Rule; clearedBy: Clearance },
  names: Names,
): Finding {
  const granted = (): Rule | undefined => entryFor(court.grants(hearing.surface, "path"), names)?.rule;
  return conclude(court, { ...hearing, granted });
}

export function judgePath(court: Court, access: PathAccess): Finding[] {
  const names = namesOf(access.path, court.book.locale);
  const value = access.path.real;
  const on = (family: Family, surface: string): Finding[] => {
    const rule = pathRule(court, surface, names) ?? (family === "path" ? undefined : DEFAULT_RULE);
    if (!rule) return [];
    const isExempt = access.infrastructure && surface === "external_directory_read";
    if (isExempt && !(rule.action === "deny" && isTargeted(rule))) {
      const exemption = builtin(surface, "<infrastructure-read>", "allow");
      return [{ action: "allow", surface, value, access, rule: exemption, clearedBy: "yolo" }];
    }
    return [concludePath(court, { access, surface, value, rule, clearedBy: "yolo" }, names)];
  };
  return familiesOf(access.path).flatMap((family) =>
    directed(family, access.direction).flatMap((surface) => on(family, surface)),
  );
}

function familiesOf(path: PathName | undefined): Family[] {
  return path?.outside === false ? ["path"] : ["path", "external_directory"];
}

const INERT = builtin("path", "*", "allow");

/** The rules that may decide a path that is only partly known, latest first. */
export function pathContenders(
  table: Table,
  { root, prefix, suffix }: Pick<PartialPathAccess, "root" | "prefix" | "suffix">,
  family: Family,
  locale: Locale,
): Rule[] {
  const forms = formsOf({ root, prefix, suffix }, locale);
  const anywhere: Template[] = [[ANYTHING, fold(suffix, locale.flavour)]];
  const reach = (entry: Entry): Reach => {
    if (coversAny(entry, forms.real)) return "all";
    // Beneath the project's parent, a rule that is relative to the project may be met as well.
    const mayBeInside = root?.aboveProject && !/^(?:[/~$]|\w:)/.test(entry.rule.pattern);
    return overlapsAny(entry, mayBeInside ? anywhere : forms.all) ? "some" : "none";
  };
  return contenders(table, reach, family === "path" ? INERT : DEFAULT_RULE);
}

function formsOf(
  { root, prefix, suffix }: Pick<PartialPathAccess, "root" | "prefix" | "suffix">,
  locale: Locale,
): { real: Template[]; all: Template[] } {
  const [start, end] = [fold(prefix, locale.flavour), fold(suffix, locale.flavour)];
  if (!root) return { real: [[ANYTHING, end]], all: [[ANYTHING, end]] };
  const beneath = (name: string): Template => {
    const directory = name === "." ? "" : `${name.replace(/\/$/, "")}/`;
    return [directory + start, ANYTHING, end];
  };
  const names = namesOf(root, locale);
  return { real: names.real.map(beneath), all: names.all.map(beneath) };
}

/** What holds for every value is a finding like any other. What only some value would meet is unresolved. */
export function judgePartialPath(court: Court, access: PartialPathAccess): Finding[] {
  const { book } = court;
  const findings: Finding[] = [];
  let note: string | undefined;
  for (const family of familiesOf(access.root)) {
    for (const surface of directed(family, access.direction)) {
      const rules = pathContenders(book.table(surface, "path"), access, family, book.locale);
      const sure = certainRule(rules, access, family, book.locale);
      const worst = rules.reduce(stricter);
      if (sure) findings.push(concludePartial(court, access, surface, sure));
      if (SEVERITY[worst.action] <= SEVERITY[sure?.action ?? "allow"]) continue;
      note ??= family === "path" || isTargeted(worst) ? mayMeet(worst) : "it may be outside the project";
    }
  }
  if (note === undefined || findings.some((finding) => finding.action === "deny")) return findings;
  return [...findings, ...judgeSources(court, access, access.sources, note)];
}

/** The mildest rule that it can meet, if even that one stops it. */
function certainRule(
  rules: readonly Rule[],
  { root }: PartialPathAccess,
  family: Family,
  locale: Locale,
): Rule | undefined {
  const mildest = rules.reduce((a, b) => (SEVERITY[b.action] <= SEVERITY[a.action] ? b : a));
  const mayBeInside = family === "external_directory" && (!root || root.aboveProject);
  // With no directory that is fit to be granted, the question is put about the source instead.
  const home = locale.links.get(locale.home) ?? locale.home;
  const isGrantable = root !== undefined && !contains(root.real, home, locale.flavour);
  const counts = mildest.action === "deny" || (mildest.action === "ask" && isGrantable);
  return counts && !mayBeInside ? mildest : undefined;
}

function concludePartial(court: Court, access: PartialPathAccess, surface: string, rule: Rule): Finding {
  const { root, prefix, sources, suffix } = access;
  const { locale } = court.book;
  const rest = prefix + sources.join("") + suffix;
  const value = root ? root.real.replace(/[/\\]$/, "") + locale.flavour.path.sep + rest : rest;
  const granted = (): Rule | undefined => {
    const { real } = formsOf(access, locale);
    return court.grants(surface, "path").entries.find((entry) => coversAny(entry, real))?.rule;
  };
  return conclude(court, { access, surface, value, rule, clearedBy: "yolo", granted });
}
