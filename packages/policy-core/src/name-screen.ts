/** A quick test that saves evaluating the rules for nearly every file of a large tree. */
import type { Direction, PathName } from "./access.ts";
import { checkDirection } from "./arguments.ts";
import { ensureFollowed, type Policy } from "./policy.ts";
import type { Pattern } from "./rules/pattern.ts";
import { rowOf } from "./rules/surface.ts";
import { fold, spellings } from "./rules/table.ts";
import { namesOf, surfacesFor } from "./surfaces/path.ts";
import type { Action } from "./verdict.ts";

/**
 * Takes a directory, and returns a test for the names in it. An entry whose name fails the test is certain not to
 * get the action or a stricter one, unless it is a symbolic link. Any other entry has to be evaluated.
 */
export type NameScreen = (directory: PathName) => (name: string) => boolean;

/** The last literal text of some patterns. A path matches none of the patterns unless it holds one of these. */
interface Literals {
  readonly inDirectory: RegExp;
  readonly inName: RegExp;
}

const EVERY_NAME = (): boolean => true;

export function createNameScreen(
  policy: Policy,
  direction: Direction,
  action: Exclude<Action, "allow">,
): NameScreen {
  checkDirection(direction);
  const { books } = ensureFollowed(policy);
  const [{ context }] = books;
  const counts = (given: Action = "allow"): boolean => given === "deny" || given === action;
  const literalsOn = (surfaces: readonly string[]): Literals | undefined => {
    const tables = books.flatMap((book) => surfaces.map((surface) => ({ surface, ...book.table(surface) })));
    const fallsBack = tables.some(
      ({ surface, entries }) =>
        counts(rowOf(surface).fallback?.action) && !entries.some((one) => one.catchAll),
    );
    if (fallsBack || (action === "ask" && books.some(({ faulty }) => faulty))) return undefined;
    // The entries come latest first, and no rule before a catch-all is ever reached.
    const reached = tables.flatMap(({ entries }) =>
      entries.slice(0, entries.findIndex((one) => one.catchAll) + 1 || undefined),
    );
    return literalsOf(reached.filter(({ rule }) => counts(rule.action)).flatMap(spellings));
  };
  const bySide = new Map<boolean, Literals | undefined>();
  return (directory) => {
    const { outside, aboveProject } = directory;
    if (!bySide.has(outside)) bySide.set(outside, literalsOn(surfacesFor(directory, direction)));
    const literals = bySide.get(outside);
    if (!literals || aboveProject) return EVERY_NAME;
    if (namesOf(directory, context).all.some((name) => literals.inDirectory.test(`${name}/`)))
      return EVERY_NAME;
    return (name) => literals.inName.test(fold(name, context.flavour));
  };
}

function literalsOf(patterns: readonly Pattern[]): Literals {
  const inDirectory: string[] = [];
  const inName: string[] = [];
  for (const { text, openEnded } of patterns) {
    const runs = (openEnded ? `${text.slice(0, -2)}*` : text).split(/[*?]/);
    const run = runs.findLast(Boolean) ?? "";
    const afterSlash = run.slice(run.lastIndexOf("/") + 1);
    const name = (run.includes("/") ? "^" : "") + escaped(afterSlash);
    if (runs.at(-1) !== "") inName.push(`${name}$`);
    else {
      // Wildcards follow the text, so it may end in the name or anywhere above it.
      inDirectory.push(escaped(run));
      if (afterSlash !== "") inName.push(name);
    }
  }
  return { inDirectory: anyOf(inDirectory), inName: anyOf(inName) };
}

function escaped(text: string): string {
  return text.replace(/[\\^$.+()[\]{}|]/g, "\\$&");
}

function anyOf(sources: readonly string[]): RegExp {
  return new RegExp(sources.length > 0 ? [...new Set(sources)].join("|") : "(?!)");
}
