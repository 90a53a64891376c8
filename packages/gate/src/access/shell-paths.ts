/** The paths of a command line, as accesses. */
import type { PathUse, Target } from "@pi-permissions/bash-access-intent";
import {
  type Access,
  mayDenyBeneath,
  type PartialPathAccess,
  type PathName,
  pathName,
} from "@pi-permissions/policy-core";
import type { AccessItem } from "./call.ts";
import type { CallContext } from "./context.ts";
import { protectedAccesses, protectedPartialAccesses } from "./protected.ts";
import { deniedFilesCheck, listedPathCheck, outsideLinksCheck } from "./tree-accesses.ts";
import { changeOf, DIRECTIONS, isDenied, pathAccess, reachesContents, reachesDenied } from "./uses.ts";

type KnownTarget = Extract<Target, { kind: "known" }>;
type PartialTarget = Extract<Target, { kind: "partial" }>;

/** `searched` holds the directories of the searches whose output has to be filtered. */
export function pathUseAccesses(
  uses: readonly PathUse[],
  context: CallContext,
): { items: AccessItem[]; searched: string[] } {
  const searched = new Set<string>();
  const items = uses.flatMap((use) =>
    use.target.kind === "known"
      ? knownPath(use, use.target, context, searched)
      : partialPath(use, use.target, context),
  );
  return { items, searched: [...searched] };
}

function knownPath(
  use: PathUse,
  target: KnownTarget,
  context: CallContext,
  searched: Set<string>,
): AccessItem[] {
  const { written, from, real, entry } = target;
  const path = pathName(context.paths, written, { from, real, directory: entry === "directory" });
  const direction = DIRECTIONS[use.use];
  const cautions = protectedAccesses(path, changeOf(use), use.span, context);
  if (use.use === "mention") {
    return isDenied(path, "read", context)
      ? [reachesDenied(use.span, real, "inline code names a file that is denied")]
      : cautions;
  }
  if (target.possible && isDenied(path, direction, context))
    return [reachesDenied(use.span, real, "it may reach a file that is denied"), ...cautions];
  const own = [pathAccess(use, path), ...cautions];
  if (!path.directory || !reachesContents(use)) return own;

  const reached = [...own, ...outsideLinksCheck(use, path, context)];
  // A symbolic link may lead to any file.
  const widest = use.filter?.followsLinks ? pathName(context.paths, "/") : path;
  if (!mayDenyBeneath(context.policy, widest, direction)) return reached;
  if (!use.namesFiles || !context.filtersOutput)
    return [...reached, deniedFilesCheck(use, path, (file) => isDenied(file, direction, context), context)];
  searched.add(from);
  return reached;
}

function partialPath(use: PathUse, target: PartialTarget, context: CallContext): AccessItem[] {
  const real = target.root;
  const root = real === undefined ? undefined : pathName(context.paths, real, { real, directory: true });
  const anyValue = (): Access[] => partialAccesses(use, target, root, context);
  return target.listed && root ? listedPathCheck(use, root, target, anyValue, context) : anyValue();
}

function partialAccesses(
  use: PathUse,
  { sources, prefix, suffix, apparentPath }: PartialTarget,
  root: PathName | undefined,
  context: CallContext,
): Access[] {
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
  // The files inside a directory may end in anything, whatever the directory's own name ends in.
  const reached = reachesContents(use) && suffix !== "" ? [partial, { ...partial, suffix: "" }] : [partial];
  if (!changeOf(use)) return reached;
  // A command that names a protected directory asks, even if the unknown part could lead out of it again.
  const named =
    apparentPath === undefined ? undefined : { ...pathName(context.paths, apparentPath), directory: true };
  return [...reached, ...protectedPartialAccesses({ ...partial, root: root ?? named }, context)];
}
