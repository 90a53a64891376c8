/** The accesses that depend on what is inside a directory. */
import type { PathUse } from "@pi-permissions/bash-access-intent";
import { contains } from "@pi-permissions/path-canon";
import { type Access, decide, type PathName, pathName, surfaceOf } from "@pi-permissions/policy-core";
import type { CallContext } from "./context.ts";
import type { Tree, TreeCheck, TreeEntry } from "./evidence.ts";
import { protectedAccesses } from "./protected.ts";
import { changeOf, pathAccess, reachesDenied } from "./uses.ts";

/** One denied file is reason enough to ask. A few are named, to show the human what is at stake. */
const NAMED_FILES = 3;

/** Looks for the files that a recursive use would reach and that `isDenied` rejects. */
export function deniedFilesCheck(
  use: Pick<PathUse, "span" | "filter"> | undefined,
  root: PathName,
  isDenied: (path: PathName) => boolean,
  context: CallContext,
): TreeCheck {
  const { filter, span } = use ?? {};
  return {
    kind: "tree-check",
    root: root.real,
    filter,
    accessesFor(tree) {
      const found: Access[] = [];
      for (const entry of tree.entries) {
        const path = nameOf(entry, root, filter?.followsLinks === true, context);
        if (path.directory || !isDenied(path)) continue;
        if (found.push(reachesDenied(span, path.real, "it reaches a file that is denied")) === NAMED_FILES)
          break;
      }
      return [...found, ...ifIncomplete(tree, root, span)];
    },
  };
}

/** Looks for the symbolic links that would lead a recursive use out of the project. */
export function outsideLinksCheck(use: PathUse, root: PathName, context: CallContext): TreeCheck[] {
  if (!use.filter?.followsLinks || !restrictsReading(context)) return [];
  const accessesFor: TreeCheck["accessesFor"] = (tree) => [
    ...tree.entries
      .filter(({ link }) => link)
      .map((entry) => nameOf(entry, root, true, context))
      .filter((path) => path.outside && !contains(root.real, path.real))
      .map((path) => pathAccess(use, path)),
    ...ifIncomplete(tree, root, use.span),
  ];
  return [{ kind: "tree-check", root: root.real, filter: use.filter, accessesFor }];
}

/**
 * Checks a path that comes from a listing, such as the output of `find`, and so is one of the files beneath `root`.
 * `fallback` gives the accesses to use if those files cannot be listed.
 */
export function listedPathCheck(
  use: PathUse,
  root: PathName,
  { prefix, suffix }: { readonly prefix: string; readonly suffix: string },
  fallback: () => Access[],
  context: CallContext,
): TreeCheck[] {
  if (!changeOf(use) && !restrictsReading(context)) return [];
  const isListed = ({ relative }: TreeEntry): boolean =>
    relative.startsWith(prefix) &&
    (relative.endsWith(suffix) || (use.recursive && relative.includes(`${suffix}/`)));
  const accessesFor: TreeCheck["accessesFor"] = (tree) => {
    if (tree.incomplete) {
      const anyFile = fallback();
      const asksForSize = tree.tooLarge && decide(context.policy, anyFile).action === "ask";
      return asksForSize ? [...ifIncomplete(tree, root, use.span), ...anyFile] : anyFile;
    }
    const found = tree.entries.filter(isListed).flatMap((entry) => askingAccesses(entry, use, root, context));
    const { caution = [], path = [] } = Object.groupBy(found, ({ kind }) => kind);
    return [...(root.outside ? [pathAccess(use, root)] : []), ...caution.slice(0, NAMED_FILES), ...path];
  };
  return [{ kind: "tree-check", root: root.real, accessesFor }];
}

/** The accesses to one listed entry that would ask. An outside root asks once, and not again for each entry. */
function askingAccesses(entry: TreeEntry, use: PathUse, root: PathName, context: CallContext): Access[] {
  const path = nameOf(entry, root, use.use !== "delete" && use.use !== "move", context);
  if (path.directory && !use.recursive) return [];
  const cautions = protectedAccesses(path, changeOf(use), use.span, context);
  const access = pathAccess(use, path);
  const { action, findings } = decide(context.policy, [access]);
  if (action === "deny")
    return [...cautions, reachesDenied(use.span, path.real, "it may reach a file that is denied")];
  const isCoveredByRoot = (surface: string): boolean =>
    surfaceOf(surface).kind === "external_directory" && root.outside && contains(root.real, path.real);
  const asks = findings.some((found) => found.action === "ask" && !isCoveredByRoot(found.surface));
  return asks ? [...cautions, access] : cautions;
}

function ifIncomplete({ incomplete }: Tree, root: PathName, span: Access["span"]): Access[] {
  return incomplete ? [reachesDenied(span, root.real, incomplete)] : [];
}

function nameOf(entry: TreeEntry, root: PathName, follow: boolean, { paths }: CallContext): PathName {
  const written = paths.flavour.path.join(root.absolute, entry.relative);
  const known = entry.link && follow ? {} : { real: entry.real, directory: entry.directory };
  return pathName(paths, written, known);
}

/** If the policy lets every path be read, no tree needs to be walked. */
function restrictsReading({ policy }: CallContext): boolean {
  const anywhere: Access = { kind: "partial-path", direction: "read", sources: [""], prefix: "", suffix: "" };
  return decide(policy, [anywhere]).findings.length > 0;
}
