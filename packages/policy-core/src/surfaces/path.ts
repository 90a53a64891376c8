/** Files, on `path`, `external_directory` and the surface of a tool. */
import type { Direction, PathAccess, PathName, Place } from "../access.ts";
import { hasDotDot } from "../path-name.ts";
import { matches } from "../rules/pattern.ts";
import { isTargeted } from "../rules/rule-set.ts";
import { builtin, directed, rowOf } from "../rules/surface.ts";
import { fold, matchesAny, type PathContext, type Table, type TableEntry } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import { conclude, type Evaluator, type RuleMatch } from "./evaluator.ts";

/** A file's names. Each list includes the one before it. */
interface Names {
  /** The names with every link resolved. */
  readonly real: readonly string[];
  /** The names that an allow may match: those without `..` that lead to the file from the project. */
  readonly allowable: readonly string[];
  readonly all: readonly string[];
  readonly place?: Place | undefined;
}

export function namesOf(path: PathName, { flavour }: PathContext): Names {
  const folded = (name: string): string => fold(name, flavour);
  const written = folded(path.written);
  const relative = path.relative.map(folded);
  const counterpart = path.counterpart === undefined ? [] : [folded(path.counterpart)];
  const real = [folded(path.real), ...counterpart, ...(path.outside ? [] : relative.slice(-1))];
  // After a `cd`, the `./a.ts` that was written is not the `./a.ts` that a rule means.
  const dotted = relative.some((name) => written === `./${name}`) ? [written] : [];
  const allowable = including(real, [folded(path.absolute), ...relative, ...dotted]);
  return {
    real,
    allowable: allowable.filter((name) => !hasDotDot(name)),
    all: including(allowable, [written]),
  };
}

function including(names: readonly string[], more: readonly string[]): string[] {
  return [...names, ...more.filter((name) => !names.includes(name))];
}

export function entryFor(table: Table, names: Names): TableEntry | undefined {
  const candidates = table.candidates(names.all);
  const namesFor = ({ rule }: TableEntry): readonly string[] =>
    rule.action === "allow" ? names.allowable : names.all;
  // The entry of a place has no patterns, so that no file can match it by its name.
  const isIn = ({ rule, patterns }: TableEntry): boolean =>
    rule.pattern === names.place && patterns.length === 0;
  const last = candidates.find(
    (entry) => entry.catchAll || matchesAny(entry, namesFor(entry)) || isIn(entry),
  );
  if (!last || last.rule.action === "deny" || isIn(last) || matchesDirectly(last, names.real)) return last;
  // The rule matched only through a link. A link must not be a way around a deny on the real file.
  const real = candidates.find((entry) =>
    entry.rule.action === "deny" ? matchesAny(entry, names.real) : matchesDirectly(entry, names.real),
  );
  const denyWins = real?.rule.action === "deny" && !real.catchAll && !isException(last, real, names);
  return denyWins ? real : last;
}

function matchesDirectly({ patterns }: TableEntry, names: readonly string[]): boolean {
  return patterns.some((pattern) => names.some((name) => matches(pattern, name)));
}

/** `~/.ssh/config` after `~/.ssh/*` stays an exception when `~/.ssh` is itself a link. */
function isException(later: TableEntry, deny: TableEntry, { real }: Names): boolean {
  const texts = later.patterns.map((pattern) => pattern.text);
  return !matchesDirectly(deny, real) && matchesAny(later, real) && matchesDirectly(deny, texts);
}

/** The rule that decides a file on one surface, if any matches. */
export function pathRule(evaluator: Evaluator, surface: string, names: Names): Rule | undefined {
  return entryFor(evaluator.ruleSet.table(surface, "path"), names)?.rule;
}

export function concludePath(evaluator: Evaluator, match: RuleMatch, names: Names): Finding {
  const granted = (): Rule | undefined => entryFor(evaluator.grants(match.surface, "path"), names)?.rule;
  return conclude(evaluator, { ...match, granted });
}

export function evaluatePath(evaluator: Evaluator, access: PathAccess): Finding[] {
  const names = { ...namesOf(access.path, evaluator.ruleSet.context), place: access.place };
  const value = access.path.real;
  const on = (surface: string): Finding[] => {
    const rule = pathRule(evaluator, surface, names) ?? rowOf(surface).fallback;
    if (!rule) return [];
    const isExempt = access.infrastructure && surface === "external_directory_read";
    if (isExempt && !(rule.action === "deny" && isTargeted(rule))) {
      const exemption = builtin(surface, "<infrastructure-read>", "allow");
      return [
        { action: "allow", surface, value, access, rule: exemption, clearedBy: rowOf(surface).clearedBy },
      ];
    }
    return [concludePath(evaluator, { access, surface, value, rule }, names)];
  };
  return surfacesFor(access.path, access.direction, access.nameOnly).flatMap((surface) =>
    on(access.loads && surface === "path_read" ? "path_load" : surface),
  );
}

/** The surfaces that decide an access to a path. An unknown path may be outside the project. */
export function surfacesFor(path: PathName | undefined, direction: Direction, nameOnly = false): string[] {
  const inside = nameOnly && direction === "read" ? [] : directed("path", direction);
  return path?.outside === false ? inside : [...inside, ...directed("external_directory", direction)];
}
