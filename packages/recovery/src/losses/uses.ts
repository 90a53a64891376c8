/** Checks the files that a command line would delete, overwrite, edit or move. */
import { basename } from "node:path";
import type { Analysis, Command, PathUse, Target } from "@pi-permissions/bash-access-intent";
import { contains } from "@pi-permissions/path-canon";
import { uncovered } from "./coverage.ts";
import { contentsAt, type Item, mayHoldContent, noteSafe } from "./files.ts";
import { isHistory } from "./places.ts";
import { type Check, displayPath, type Found, type Scan } from "./scan.ts";
import { submoduleLoopOf } from "./site.ts";
import { matching, reachedInSubmodules, replacedByCopy } from "./targets.ts";
import { lossOf } from "./wording.ts";

const DESTROYS: Partial<Record<PathUse["use"], string>> = {
  delete: "deletes",
  overwrite: "overwrites",
  edit: "rewrites",
};

/** These paths resolve to this process's own streams and not the shell's, so they are not checked. */
const STREAM = /^\/dev\/(?:std(?:in|out|err)|fd\/\d+|tty)$/;

/** The uses of a line, arranged for the questions that are asked of each. */
interface Line {
  readonly analysis: Analysis;
  readonly byCommand: ReadonlyMap<number | undefined, readonly PathUse[]>;
  readonly moves: readonly PathUse[];
  readonly destroying: readonly PathUse[];
  readonly scan: Scan;
}

/** A use whose path would be destroyed, and how sure that is. */
interface Threat {
  readonly use: PathUse;
  readonly verb: string;
  readonly isKnown: boolean;
}

export function checksOfUses(analysis: Analysis, scan: Scan): Check[] {
  const { paths } = analysis;
  const moves = paths.filter(({ use }) => use === "move");
  const destroying = paths.filter(({ use }) => use in DESTROYS);
  if (moves.length + destroying.length === 0) return [];
  const line = { analysis, byCommand: Map.groupBy(paths, ({ command }) => command), moves, destroying, scan };
  const threats = paths
    .flatMap((use) => threatOf(use, line) ?? [])
    .filter(
      ({ use, isKnown }) => (isKnown || scan.includePossible) && (mayLose(use, scan) || loopOf(use, line)),
    );
  const related = threats.flatMap(({ use }) => knownPathOf(use.target) ?? []);
  const groups = Map.groupBy(
    threats,
    ({ use, verb, isKnown }) => `${use.command ?? -use.span.start - 1} ${verb} ${isKnown}`,
  );
  return [
    ...moves.flatMap((use) => movesHistory(use, scan)),
    ...[...groups.values()].map((group): Check => {
      const [{ use, isKnown }] = group as [Threat];
      const run = (): Promise<Found | undefined> => lossIn(group, related, line);
      return { command: use.command, span: use.span, run, ifItFails: isKnown ? "unchecked" : "possible" };
    }),
  ];
}

function movesHistory({ target, command, span }: PathUse, scan: Scan): Check[] {
  if (target.kind !== "known" || !isHistory(target.real) || !mayHoldContent(target.real, scan)) return [];
  const why = `it takes a repository's history away from it, in ${displayPath(target.real, scan)}`;
  return [{ command, span, basis: "evidence", why }];
}

function threatOf(use: PathUse, line: Line): Threat | undefined {
  const verb = DESTROYS[use.use];
  if (verb === undefined) return threatByOtherName(use, line);
  const { target } = use;
  const mayVerb = verb.replace(/^(.*)s$/, "may $1");
  if (target.kind === "partial") {
    // A computed name that is written to, such as one with a date in it, is nearly always new.
    const isKnown = target.root !== undefined && (target.listed || use.use === "delete");
    return { use, verb: mayVerb, isKnown };
  }
  // What an archive or another machine will put in a directory is not known.
  const isFilled = fillsDirectory(use) && sourcesOf(use, line).length === 0;
  const isKnown = !isFilled && !target.possible && !isMovedAway(use, target.real, line);
  return { use, verb: loopOf(use, line) ? mayVerb : verb, isKnown };
}

function loopOf({ command }: PathUse, { analysis }: Line): Command | undefined {
  return submoduleLoopOf(analysis.commands[command ?? -1], analysis);
}

function fillsDirectory({ use, recursive, target }: PathUse): boolean {
  return use === "overwrite" && recursive && target.kind === "known" && target.entry === "directory";
}

/** The directories that a command copies or moves to this one. */
function sourcesOf({ command, target }: PathUse, { byCommand }: Line): string[] {
  const all = (byCommand.get(command) ?? []).flatMap(({ use, recursive, target: source }) =>
    (use === "read" || use === "move") && recursive && source.kind === "known" && source.entry === "directory"
      ? source.real
      : [],
  );
  const namesakes = all.filter((source) => basename(source) === basename(knownPathOf(target) ?? ""));
  return namesakes.length > 0 ? namesakes : all;
}

/** In `mv a a.old && echo > a`, what is at `a` now is gone from there before it is overwritten. */
function isMovedAway({ span }: PathUse, real: string, line: Line): boolean {
  spend(line.moves.length, line.scan);
  return line.moves.some(
    (move) =>
      move.span.end <= span.start &&
      move.target.kind === "known" &&
      contains(move.target.real, real) &&
      madeBy(move, line).length > 0,
  );
}

function spend(steps: number, scan: Scan): void {
  scan.steps -= steps;
  if (scan.steps < 0) throw new Error("it names too many paths");
}

function madeBy({ command }: PathUse, line: Line): PathUse[] {
  return line.scan.once(`made ${command}`, () =>
    (line.byCommand.get(command) ?? []).filter(({ use }) => use === "write" || use === "overwrite"),
  );
}

/**
 * The check runs before the call does, so in `mv a b && rm b` it must look at `a`. A command that inspects one
 * path and creates another may make a link between them.
 */
function threatByOtherName(use: PathUse, line: Line): Threat | undefined {
  const { scan, analysis } = line;
  const isMove = use.use === "move";
  if (!isMove && !(scan.includePossible && (use.use === "inspect" || use.use === "unknown")))
    return undefined;
  const made = madeBy(use, line);
  const later = scan.once(`later ${use.command}`, () => {
    const others = [...line.destroying, ...line.moves].filter(({ command }) => command !== use.command);
    spend(others.length * made.length, scan);
    const hitting = others.filter((other) => made.some(({ target }) => overlap(target, other.target)));
    return { isAny: hitting.length > 0, destroying: hitting.filter((other) => destroysAfter(other, use)) };
  });
  spend(later.destroying.length, scan);
  const destination = destinationOf(use, made);
  const isDestroyed = ({ target }: PathUse): boolean =>
    destination !== undefined && target.kind === "known" && contains(target.real, destination);
  if (isMove && later.destroying.some(isDestroyed))
    return { use, verb: "moves and then destroys", isKnown: true };
  // A move with no destination goes to a device such as /dev/null, which the analysis does not list.
  const mayVanish =
    isMove && (made.length === 0 || analysis.commands.some(({ hazards }) => hazards.length > 0));
  return later.isAny || mayVanish
    ? { use, verb: "may destroy, by another name,", isKnown: false }
    : undefined;
}

function destroysAfter({ use, span }: PathUse, earlier: PathUse): boolean {
  return (use === "delete" || use === "overwrite") && span.start >= earlier.span.start;
}

function destinationOf({ target }: PathUse, made: readonly PathUse[]): string | undefined {
  const paths = made.flatMap((use) => (use.target.kind === "known" ? use.target.real : []));
  const name = basename(knownPathOf(target) ?? "");
  return paths.find((path) => basename(path) === name) ?? paths[0];
}

const knownPathOf = (target: Target): string | undefined =>
  target.kind === "known" ? target.real : target.root;

function overlap(one: Target, other: Target): boolean {
  const [a, b] = [knownPathOf(one), knownPathOf(other)];
  return a === undefined || b === undefined || contains(a, b) || contains(b, a);
}

const isRecursive = ({ use, recursive }: PathUse): boolean => recursive || !(use in DESTROYS);

/** Whether the use has to be looked into. If no use of a call has, no git process is started. */
function mayLose(use: PathUse, scan: Scan): boolean {
  const { target } = use;
  if (use.onlyEmpty) return false;
  if (target.kind === "partial") return target.root === undefined || mayHoldContent(target.root, scan);
  if (STREAM.test(target.written) || (target.entry === "directory" && !isRecursive(use))) return false;
  return mayHoldContent(target.real, scan);
}

async function lossIn(
  group: readonly Threat[],
  related: readonly string[],
  line: Line,
): Promise<Found | undefined> {
  const { scan, analysis } = line;
  const [{ verb, isKnown }] = group as [Threat];
  // Git's index holds a staged file, unless another command of the line changes that.
  const keepsIndex = analysis.commands.every(({ repository, readOnly }) => !repository || readOnly);
  const items: Item[] = [];
  for (const { use } of group) {
    const paths = await affectedPaths(use, line);
    const contents = await contentsAt(paths, scan, loopOf(use, line) ? paths : related);
    const lost = contents.items.filter(({ state }) => state !== "staged" || !keepsIndex);
    if (lost.length < contents.items.length) contents.safe.add("content that is staged in git");
    if (lost.length === 0 && paths.length > 0) noteSafe(knownPathOf(use.target) ?? "", contents, scan);
    for (const item of lost) items.push(item);
  }
  const loss = lossOf(verb, isKnown ? uncovered(items, scan) : items, scan);
  return loss && (isKnown ? loss : { ...loss, basis: "possible" });
}

async function affectedPaths(use: PathUse, line: Line): Promise<string[]> {
  const { analysis, scan } = line;
  const loop = loopOf(use, line);
  if (!loop) return reachedInPlace(use, line);
  const inPlace = mayLose(use, scan) ? await reachedInPlace(use, line) : [];
  return [...inPlace, ...(await reachedInSubmodules(use, loop, analysis, scan))];
}

async function reachedInPlace(use: PathUse, line: Line): Promise<string[]> {
  const { target } = use;
  if (target.kind === "partial") return matching(target, { ...use, recursive: isRecursive(use) }, line.scan);
  const sources = fillsDirectory(use) ? sourcesOf(use, line) : [];
  if (sources.length === 0) return [target.real];
  return (await Promise.all(sources.map((source) => replacedByCopy(source, target.real, line.scan)))).flat();
}
