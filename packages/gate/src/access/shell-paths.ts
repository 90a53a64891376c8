/** The paths of a command line, as accesses. */
import type { Analysis, PathUse, Target } from "@pi-permissions/bash-access-intent";
import {
  type Access,
  mayDenyBeneath,
  type PartialPathAccess,
  type PathAccess,
  type PathName,
  pathName,
} from "@pi-permissions/policy-core";
import { createFilterCheck } from "../trees/trusted-filter.ts";
import type { AccessItem } from "./call.ts";
import type { CallContext } from "./context.ts";
import { isInfrastructure, isSkillAllowed } from "./infrastructure.ts";
import { isNamed } from "./named.ts";
import { protectedAccesses, protectedPartialAccesses } from "./protected.ts";
import { deniedFilesCheck, listedPathCheck, outsideLinksCheck } from "./tree-accesses.ts";
import { changeOf, DIRECTIONS, isDenied, pathAccess, reachesContents, reachesDenied } from "./uses.ts";

type KnownTarget = Extract<Target, { kind: "known" }>;
type PartialTarget = Extract<Target, { kind: "partial" }>;

/** The command line and the command that a path is used in. */
interface Enclosing {
  readonly line: string;
  readonly isReadOnly: boolean;
  readonly searched: Set<string>;
}

/** `searched` holds the directories of the searches whose output has to be filtered. */
export function pathUseAccesses(
  line: string,
  analysis: Analysis,
  context: CallContext,
): { items: AccessItem[]; searched: string[] } {
  const searched = new Set<string>();
  const { paths: uses, commands } = analysis;
  const items = uses
    .map(createFilterCheck(analysis, context.env))
    .flatMap((use) =>
      use.target.kind === "known"
        ? knownPath(
            use,
            use.target,
            { line, isReadOnly: commands[use.command ?? -1]?.readOnly !== false, searched },
            context,
          )
        : partialPath(use, use.target, context),
    );
  return { items, searched: [...searched] };
}

function knownPath(use: PathUse, target: KnownTarget, within: Enclosing, context: CallContext): AccessItem[] {
  const { written, from, real, entry } = target;
  const directory =
    entry === "directory" ||
    (entry === "missing" && use.use === "inspect" && isDeniedDirectory(real, context));
  const path = pathName(context.paths, written, { from, real, directory });
  const direction = DIRECTIONS[use.use];
  const cautions = protectedAccesses(path, changeOf(use), use.span, context);
  if (use.use === "mention") {
    return isDenied(path, "read", context)
      ? [reachesDenied(use.span, real, "inline code names a file that is denied")]
      : cautions;
  }
  const access = ownAccess(use, path, within, context);
  if (target.possible && !access.nameOnly && isDenied(path, direction, context))
    return [reachesDenied(use.span, real, "it may reach a file that is denied"), ...cautions];
  const own = [access, ...cautions];
  if (!path.directory || !reachesContents(use)) return own;

  const reached = [...own, ...outsideLinksCheck(use, path, context)];
  // A symbolic link may lead to any file.
  const widest = use.filter?.followsLinks ? pathName(context.paths, "/") : path;
  if (!mayDenyBeneath(context.policy, widest, direction)) return reached;
  if (!use.namesFiles || !context.filtersOutput) return [...reached, deniedFilesCheck(use, path, context)];
  within.searched.add(from);
  return reached;
}

/** A missing `~/.ssh` may be made before the call runs. Only its rules show that it would be a directory. */
function isDeniedDirectory(real: string, context: CallContext): boolean {
  const isDeniedWith = (suffix: string): boolean =>
    isDenied(pathName(context.paths, real + suffix), "read", context);
  return isDeniedWith("/x") && !isDeniedWith("x");
}

function ownAccess(
  use: PathUse,
  path: PathName,
  { line, isReadOnly }: Enclosing,
  context: CallContext,
): PathAccess {
  const { nameOnly, ...access } = pathAccess(use, path);
  const { dirname, basename } = context.paths.flavour.path;
  // In `ls ~/.ssh/*` the names come from the shell's listing of a denied directory, and not from the agent.
  const revealsName = (): boolean =>
    isDenied(pathName(context.paths, dirname(path.absolute)), "read", context) &&
    !line.includes(basename(path.absolute));
  const infrastructure =
    path.outside &&
    access.direction === "read" &&
    isReadOnly &&
    isInfrastructure(path, reachesContents(use), context) &&
    isSkillAllowed(path, context);
  return {
    ...access,
    ...(nameOnly && !revealsName() && { nameOnly }),
    ...(infrastructure && { infrastructure }),
    ...(use.loads && (context.sandbox || isNamed("path_load", context)) && { loads: true }),
  };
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
    ...(use.nameOnly && { nameOnly: true }),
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
    apparentPath === undefined
      ? undefined
      : { ...pathName(context.paths, apparentPath, {}), directory: true };
  return [...reached, ...protectedPartialAccesses({ ...partial, root: root ?? named }, context)];
}
