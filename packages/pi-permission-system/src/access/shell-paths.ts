/** The paths of a command line, as accesses. */
import type { PathUse, Target } from "@pi-permissions/bash-access-intent";
import { type Access, mayDenyBeneath, type PartialPathAccess, pathName } from "@pi-permissions/policy-core";
import { deniedBeneath, linkedBeneath, listedBeneath, type Survey } from "./beneath.ts";
import { createGuard } from "./protected.ts";
import type { Moment } from "./scene.ts";
import { createTrees } from "./tree.ts";
import { changeOf, DIRECTIONS, isDenied, pathAccess, reachesContents, reachesDenied } from "./uses.ts";

type Known = Extract<Target, { kind: "known" }>;
type Partly = Extract<Target, { kind: "partial" }>;

export function readPathUses(
  uses: readonly PathUse[],
  moment: Moment,
): { accesses: Access[]; searches: string[] } {
  const survey = { moment, guard: createGuard(moment), trees: createTrees(moment.paths) };
  const searches = new Set<string>();
  const accesses = uses.flatMap((use) =>
    use.target.kind === "known"
      ? knownPath(use, use.target, survey, searches)
      : partialPath(use, use.target, survey),
  );
  return { accesses, searches: [...searches] };
}

/** A search whose results can be filtered afterwards is added to `searches`, and its tree is not looked through. */
function knownPath(use: PathUse, target: Known, survey: Survey, searches: Set<string>): Access[] {
  const { moment, guard } = survey;
  const { written, from, real, entry } = target;
  const path = pathName(moment.paths, written, { from, real, directory: entry === "directory" });
  const change = changeOf(use);
  const cautions = change ? guard.check(path, change, use.span) : [];
  if (use.use === "mention") {
    return isDenied(path, "read", moment)
      ? [reachesDenied(use, real, "inline code names a file that is denied")]
      : cautions;
  }
  if (target.possible && isDenied(path, DIRECTIONS[use.use], moment))
    return [reachesDenied(use, real, "it may reach a file that is denied"), ...cautions];
  const accesses = [pathAccess(use, path), ...cautions];
  if (!path.directory || !reachesContents(use)) return accesses;

  const reached = [...accesses, ...linkedBeneath(use, path, survey)];
  // A link may lead to any file.
  const root = use.sweep?.followsLinks ? pathName(moment.paths, "/") : path;
  if (!mayDenyBeneath(moment.policy, root, DIRECTIONS[use.use])) return reached;
  if (!use.namesFiles) return [...reached, ...deniedBeneath(use, path, survey)];
  searches.add(from);
  return reached;
}

function partialPath(use: PathUse, target: Partly, survey: Survey): Access[] {
  const { moment, guard } = survey;
  const { root: real, sources, prefix, suffix } = target;
  const root = real === undefined ? undefined : pathName(moment.paths, real, { real, directory: true });
  const listed = target.listed && root && listedBeneath(use, root, target, survey);
  if (listed) return listed;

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
  // What is beneath a directory ends in anything, whatever the directory's own name ends in.
  const reached = reachesContents(use) && suffix !== "" ? [partial, { ...partial, suffix: "" }] : [partial];
  if (!changeOf(use)) return reached;
  // The unknown part could climb out of a guarded directory, but the command names that directory.
  const seeming =
    target.seeming === undefined ? undefined : { ...pathName(moment.paths, target.seeming), directory: true };
  return [...reached, ...guard.checkPartial({ ...partial, root: root ?? seeming })];
}
