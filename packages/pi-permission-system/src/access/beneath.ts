/** What a command reaches beneath a directory, as the disk is now. */
import type { PathUse } from "@pi-permissions/bash-access-intent";
import { contains } from "@pi-permissions/path-canon";
import { type Access, decide, type PathName, pathName } from "@pi-permissions/policy-core";
import type { Guard } from "./protected.ts";
import type { Moment } from "./scene.ts";
import { TREE_LIMIT, type TreeEntry, type Trees } from "./tree.ts";
import { changeOf, DIRECTIONS, isDenied, pathAccess, reachesDenied } from "./uses.ts";

export interface Survey {
  readonly moment: Moment;
  readonly guard: Guard;
  readonly trees: Trees;
}

/** One denied file is reason enough to ask, and a few show the human what is at stake. */
const NAMED_FILES = 3;

/** The denied files that a recursive read or delete would meet. */
export function deniedBeneath(use: PathUse, root: PathName, { moment, trees }: Survey): Access[] {
  const entries = trees.list(root.real, use.sweep);
  if (!entries) {
    return [
      reachesDenied(
        use,
        root.real,
        `it holds over ${TREE_LIMIT} entries, too many to rule out a denied file`,
      ),
    ];
  }
  const found: Access[] = [];
  for (const entry of entries) {
    const path = nameOf(entry, root, use.sweep?.followsLinks === true, moment);
    if (path.directory || !isDenied(path, DIRECTIONS[use.use], moment)) continue;
    if (found.push(reachesDenied(use, path.real, "it reaches a file that is denied")) === NAMED_FILES) break;
  }
  return found;
}

/** Where the links lead that take a sweep out of the project. */
export function linkedBeneath(use: PathUse, root: PathName, { moment, trees }: Survey): Access[] {
  if (!use.sweep?.followsLinks || !stopsAnyPath(moment)) return [];
  return (trees.list(root.real, use.sweep) ?? [])
    .filter(({ link }) => link)
    .map((entry) => nameOf(entry, root, true, moment))
    .filter((path) => path.outside && !contains(root.real, path.real))
    .map((path) => pathAccess(use, path));
}

/** A name that comes from a listing is one that is on disk. Undefined if there are too many to tell. */
export function listedBeneath(
  use: PathUse,
  root: PathName,
  { prefix, suffix }: { readonly prefix: string; readonly suffix: string },
  survey: Survey,
): Access[] | undefined {
  if (!changeOf(use) && !stopsAnyPath(survey.moment)) return [];
  const entries = survey.trees.list(root.real, undefined);
  if (!entries) return undefined;
  const isListed = ({ relative }: TreeEntry): boolean =>
    relative.startsWith(prefix) &&
    (relative.endsWith(suffix) || (use.recursive && relative.includes(`${suffix}/`)));
  const found = entries.filter(isListed).flatMap((entry) => stopsAt(entry, use, root, survey));
  const { caution = [], path = [] } = Object.groupBy(found, ({ kind }) => kind);
  return [...(root.outside ? [pathAccess(use, root)] : []), ...caution.slice(0, NAMED_FILES), ...path];
}

/** What stops the use of one listed entry, other than its being beneath an outside root. */
function stopsAt(entry: TreeEntry, use: PathUse, root: PathName, { moment, guard }: Survey): Access[] {
  const path = nameOf(entry, root, use.use !== "delete" && use.use !== "move", moment);
  if (path.directory && !use.recursive) return [];
  const change = changeOf(use);
  const cautions = change ? guard.check(path, change, use.span) : [];
  const access = pathAccess(use, path);
  const { action, findings } = decide(moment.policy, [access]);
  if (action === "deny")
    return [...cautions, reachesDenied(use, path.real, "it may reach a file that is denied")];
  const isWithRoot = root.outside && contains(root.real, path.real);
  const asks = findings.some(
    (found) => found.action === "ask" && !(isWithRoot && found.surface.startsWith("external")),
  );
  return asks ? [...cautions, access] : cautions;
}

function nameOf(entry: TreeEntry, root: PathName, follow: boolean, { paths }: Moment): PathName {
  const written = paths.flavour.path.join(root.absolute, entry.relative);
  const known = entry.link && follow ? {} : { real: entry.real, directory: entry.directory };
  return pathName(paths, written, known);
}

/** Under a policy that lets every path be read, there is nothing to look for. */
function stopsAnyPath({ policy }: Moment): boolean {
  const anywhere: Access = { kind: "partial-path", direction: "read", sources: [""], prefix: "", suffix: "" };
  return decide(policy, [anywhere]).findings.length > 0;
}
