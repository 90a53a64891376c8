/** The paths of a command line, as accesses. This is where a recursive or listed use meets the disk. */
import type { PathUse, Target, Use } from "@pi-permissions/bash-access-intent";
import {
  type Access,
  type Direction,
  decide,
  mayDenyBeneath,
  type PartialPathAccess,
  type PathAccess,
  type PathName,
  pathName,
} from "@pi-permissions/policy-core";
import { type Change, createGuard, type Guard } from "./protected.ts";
import type { Moment } from "./scene.ts";
import { createTrees, TREE_LIMIT, type TreeEntry, type Trees } from "./tree.ts";

const DIRECTIONS: Readonly<Record<Use, Direction>> = {
  inspect: "read",
  read: "read",
  write: "write",
  overwrite: "write",
  delete: "write",
  edit: "both",
  move: "both",
  unknown: "both",
  mention: "both",
};

interface Survey {
  readonly moment: Moment;
  readonly guard: Guard;
  readonly trees: Trees;
  readonly searches: Set<string>;
}

type Known = Extract<Target, { kind: "known" }>;
type Partly = Extract<Target, { kind: "partial" }>;

export function readPathUses(
  uses: readonly PathUse[],
  moment: Moment,
): { accesses: Access[]; searches: string[] } {
  const survey = {
    moment,
    guard: createGuard(moment),
    trees: createTrees(moment.paths),
    searches: new Set<string>(),
  };
  const accesses = uses.flatMap((use) =>
    use.target.kind === "known" ? knownPath(use, use.target, survey) : partialPath(use, use.target, survey),
  );
  return { accesses, searches: [...survey.searches] };
}

function knownPath(use: PathUse, { written, from, real, entry }: Known, survey: Survey): Access[] {
  const { moment, guard } = survey;
  const path = pathName(moment.paths, written, { from, real, directory: entry === "directory" });
  const access = pathAccess(use, path);
  const change = changeOf(use);
  const cautions = change ? guard.check(path, change, use.span) : [];
  if (use.use === "mention") {
    return isDenied(path, "read", moment) ? [reachesDenied(use, path, "inline code names")] : cautions;
  }
  if (!path.directory || !reachesContents(use) || !mayDenyBeneath(moment.policy, path, access.direction)) {
    return [access, ...cautions];
  }
  if (!use.namesFiles) return [access, ...cautions, ...lookThrough(use, path, survey)];
  survey.searches.add(from);
  return [access];
}

function partialPath(use: PathUse, target: Partly, survey: Survey): Access[] {
  const { moment, guard } = survey;
  const root = target.root === undefined ? undefined : directoryName(target.root, moment);
  const { sources, prefix, suffix } = target;
  const direction = DIRECTIONS[use.use];
  const partial: PartialPathAccess = {
    kind: "partial-path",
    span: use.span,
    direction,
    sources,
    root,
    prefix,
    suffix,
  };
  const listed = target.listed && root ? listedPaths(use, target, root, survey) : undefined;
  if (listed) return listed;
  // What is beneath a directory ends in anything, whatever the directory's own name ends in.
  const reached = reachesContents(use) && suffix !== "" ? [partial, { ...partial, suffix: "" }] : [partial];
  return changeOf(use) ? [...reached, ...guard.checkPartial(partial)] : reached;
}

/** A name that comes from a listing is one that is on disk now. Undefined if there are too many to tell. */
function listedPaths(use: PathUse, target: Partly, root: PathName, survey: Survey): Access[] | undefined {
  const { moment, guard, trees } = survey;
  const change = changeOf(use);
  if (!change && !stopsAnyPath(moment)) return [];
  const entries = trees.list(root.real, undefined);
  if (!entries) return undefined;
  const isListed = ({ relative }: TreeEntry): boolean =>
    relative.startsWith(target.prefix) &&
    (relative.endsWith(target.suffix) || (use.recursive && relative.includes(`${target.suffix}/`)));
  const accesses: Access[] = root.outside ? [pathAccess(use, root)] : [];
  for (const entry of entries.filter(isListed)) {
    const path = entryName(entry, root, use.use !== "delete" && use.use !== "move", moment);
    const caution = change && !entry.directory ? guard.check(path, change, use.span) : [];
    if (caution.length > 0) return [...accesses, ...caution];
    if (path.directory && !use.recursive) continue;
    if (isDenied(path, DIRECTIONS[use.use], moment))
      return [...accesses, reachesDenied(use, path, "it may reach")];
    if (isStoppedAlone(pathAccess(use, path), root, moment)) accesses.push(pathAccess(use, path));
  }
  return accesses;
}

function lookThrough(use: PathUse, root: PathName, { moment, trees }: Survey): Access[] {
  const entries = trees.list(root.real, use.sweep);
  if (!entries) {
    const why = `it holds over ${TREE_LIMIT} entries, too many to rule out a denied file`;
    return [{ kind: "caution", caution: "reaches-denied", span: use.span, value: root.real, why }];
  }
  for (const entry of entries) {
    const path = entryName(entry, root, use.sweep?.followsLinks === true, moment);
    if (!path.directory && isDenied(path, DIRECTIONS[use.use], moment))
      return [reachesDenied(use, path, "it reaches")];
  }
  return [];
}

function pathAccess({ use, span }: PathUse, path: PathName): PathAccess {
  return { kind: "path", span, direction: DIRECTIONS[use], path };
}

function directoryName(real: string, { paths }: Moment): PathName {
  return pathName(paths, real, { real, directory: true });
}

function entryName(entry: TreeEntry, root: PathName, follow: boolean, { paths }: Moment): PathName {
  const written = paths.flavour.path.join(root.absolute, entry.relative);
  return pathName(
    paths,
    written,
    entry.link && follow ? {} : { real: entry.real, directory: entry.directory },
  );
}

/** Moving a directory takes its files out from under the rules that name them. */
function reachesContents({ use, recursive }: PathUse): boolean {
  return use === "move" || (recursive && (use === "read" || use === "delete" || use === "edit"));
}

function changeOf({ use, recursive }: PathUse): Change | undefined {
  if (DIRECTIONS[use] === "read") return undefined;
  if (use === "delete" || use === "move") return recursive || use === "move" ? "removes-tree" : "entry";
  return recursive && use !== "unknown" ? "writes-tree" : "entry";
}

export function isDenied(path: PathName, direction: Direction, { policy }: Moment): boolean {
  return decide(policy, [{ kind: "path", direction, path }]).action === "deny";
}

/** Whether it asks for a reason of its own, and not merely for being beneath an outside root. */
function isStoppedAlone(access: PathAccess, root: PathName, { policy }: Moment): boolean {
  const isWithRoot = root.outside && access.path.real.startsWith(root.real);
  return decide(policy, [access]).findings.some(
    ({ action, surface }) => action !== "allow" && !(isWithRoot && surface.startsWith("external_directory")),
  );
}

function stopsAnyPath({ policy }: Moment): boolean {
  const anywhere: Access = { kind: "partial-path", direction: "read", sources: [""], prefix: "", suffix: "" };
  return decide(policy, [anywhere]).findings.length > 0;
}

function reachesDenied({ span }: PathUse, path: PathName, how: string): Access {
  return {
    kind: "caution",
    caution: "reaches-denied",
    span,
    value: path.real,
    why: `${how} a file that is denied`,
  };
}
