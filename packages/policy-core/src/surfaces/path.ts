/** Files, on `path`, `external_directory` and the surface of a tool. */
import type { Access, PathAccess, PathName } from "../access.ts";
import { holdsDotDot } from "../path-name.ts";
import { isTargeted } from "../rules/book.ts";
import { matches } from "../rules/pattern.ts";
import { builtin, directed, type PathKind, rowOf } from "../rules/surface.ts";
import { type Entry, fold, type Locale, matchesAny, type Table } from "../rules/table.ts";
import type { Clearance, Finding, Rule } from "../verdict.ts";
import { type Court, conclude } from "./court.ts";

/** A file's names, each list holding the one before it. */
interface Names {
  /** With no link in them. */
  readonly real: readonly string[];
  /** Those that do lead to the file from the project, so that an allow may match them. */
  readonly sound: readonly string[];
  readonly all: readonly string[];
}

export function namesOf(path: PathName, { flavour }: Locale): Names {
  const folded = (name: string): string => fold(name, flavour);
  const [absolute, written, relative] = [
    folded(path.absolute),
    folded(path.written),
    path.relative.map(folded),
  ];
  const real = [folded(path.real), ...(path.outside ? [] : relative.slice(-1))];
  // After a `cd`, the `./a.ts` that was written is not the `./a.ts` that a rule means.
  const dotted = relative.some((name) => written === `./${name}`) ? [written] : [];
  const sound = including(real, [absolute, ...relative, ...dotted]);
  return { real, sound: sound.filter((name) => !holdsDotDot(name)), all: including(sound, [written]) };
}

function including(names: readonly string[], more: readonly string[]): string[] {
  return [...names, ...more.filter((name) => !names.includes(name))];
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
  hearing: { access: Access; surface: string; value: string; rule: Rule; clearedBy?: Clearance },
  names: Names,
): Finding {
  const granted = (): Rule | undefined => entryFor(court.grants(hearing.surface, "path"), names)?.rule;
  return conclude(court, { ...hearing, granted });
}

export function judgePath(court: Court, access: PathAccess): Finding[] {
  const names = namesOf(access.path, court.book.locale);
  const value = access.path.real;
  const on = (surface: string): Finding[] => {
    const rule = pathRule(court, surface, names) ?? rowOf(surface).fallback;
    if (!rule) return [];
    const isExempt = access.infrastructure && surface === "external_directory_read";
    if (isExempt && !(rule.action === "deny" && isTargeted(rule))) {
      const exemption = builtin(surface, "<infrastructure-read>", "allow");
      return [
        { action: "allow", surface, value, access, rule: exemption, clearedBy: rowOf(surface).clearedBy },
      ];
    }
    return [concludePath(court, { access, surface, value, rule }, names)];
  };
  return pathKindsOf(access.path).flatMap((kind) => directed(kind, access.direction).flatMap(on));
}

export function pathKindsOf(path: PathName | undefined): PathKind[] {
  return path?.outside === false ? ["path"] : ["path", "external_directory"];
}
