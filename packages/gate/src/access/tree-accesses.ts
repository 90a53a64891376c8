/** The accesses that depend on what is inside a directory. */
import type { PathUse, Target } from "@pi-permissions/bash-access-intent";
import { contains } from "@pi-permissions/path-canon";
import {
  type Access,
  createNameScreen,
  decide,
  type Finding,
  type PathAccess,
  type PathName,
  pathName,
  surfaceOf,
} from "@pi-permissions/policy-core";
import { isDeniedToGrep } from "../output/search-filter.ts";
import type { Tree, TreeEntry } from "../trees/walk.ts";
import type { CallContext } from "./context.ts";
import type { TreeCheck } from "./evidence.ts";
import { protectedAccesses, protectedScreen } from "./protected.ts";
import { changeOf, DIRECTIONS, pathAccess, reachesContents, reachesDenied } from "./uses.ts";

/** One denied file is reason enough to ask. A few are named, to show the human what is at stake. */
const NAMED_FILES = 3;
/** Each of these entries gets a finding of its own. If there are more, the rest of the tree is unresolved. */
const MOST_ASKING = 1000;
const DEPENDENCY = /(?<![\w.-])(?:node_modules|site-packages)(?![\w.-])/;
/** A pattern such as `*.env`, which names files wherever they are. */
const FILE_NAME_PATTERN = /^(?:\*\/)?(?!\*+$)[^/]+$/;

const EVERY_NAME: TreeCheck["screen"] = () => () => true;
const ONLY_LINKS: TreeCheck["screen"] = () => () => false;

/** Looks for the denied files that a recursive use would reach. */
export function deniedFilesCheck(use: PathUse, root: PathName, context: CallContext): TreeCheck {
  const screen = createNameScreen(context.policy, DIRECTIONS[use.use], "deny");
  const isDenied = (path: PathName): boolean =>
    findingsOn(use, path, context).some(({ action }) => action === "deny");
  return deniedCheck(use, { root, screen, purpose: `denied ${use.use}` }, isDenied, context);
}

/** As `deniedFilesCheck`, for the grep tool. If the tool has rules of its own, every name has to be evaluated. */
export function deniedToGrepCheck(root: PathName, hasOwnRules: boolean, context: CallContext): TreeCheck {
  const screen = hasOwnRules ? EVERY_NAME : createNameScreen(context.policy, "read", "deny");
  return deniedCheck({}, { root, screen, purpose: "grep" }, (path) => isDeniedToGrep(path, context), context);
}

function deniedCheck(
  { filter, span }: Partial<PathUse>,
  query: Pick<TreeCheck, "root" | "screen" | "purpose">,
  isDenied: (path: PathName) => boolean,
  context: CallContext,
): TreeCheck {
  const pathOf = (entry: TreeEntry): PathName =>
    nameOf(entry, query.root, filter?.followsLinks === true, context);
  return {
    kind: "tree-check",
    ...query,
    filter,
    sharedAs: query.purpose,
    most: NAMED_FILES,
    keeps(entry) {
      const path = pathOf(entry);
      return !path.directory && isDenied(path);
    },
    accessesFor: (tree) => [
      ...tree.entries.map((entry) =>
        reachesDenied(span, pathOf(entry).real, "it reaches a file that is denied"),
      ),
      ...ifIncomplete(tree, query.root, span),
    ],
  };
}

/**
 * The findings on one entry of a tree. A rule such as `*.env` on `path` keeps secrets, and a deletion reads nothing.
 * So it does not stop the deletion of a dependency's file, which is not the user's own and can be installed again.
 */
function findingsOn(use: PathUse, path: PathName, { policy }: CallContext): readonly Finding[] {
  const { findings } = decide(policy, [pathAccess(use, path)]);
  if (use.use !== "delete" || !DEPENDENCY.test(path.real)) return findings;
  const isAboutSecrets = ({ rule: { surface, pattern } }: Finding): boolean =>
    surface === "path" && FILE_NAME_PATTERN.test(pattern) && !DEPENDENCY.test(pattern);
  return findings.filter((finding) => !isAboutSecrets(finding));
}

/** Looks for the symbolic links that would lead a recursive use out of the project. */
export function outsideLinksCheck(use: PathUse, root: PathName, context: CallContext): TreeCheck[] {
  if (!use.filter?.followsLinks || !restrictsReading(context)) return [];
  const accessTo = (entry: TreeEntry): PathAccess => pathAccess(use, nameOf(entry, root, true, context));
  const keeps = (entry: TreeEntry): boolean => {
    const access = accessTo(entry);
    const leaves = access.path.outside && !contains(root.real, access.path.real);
    return leaves && decide(context.policy, [access]).action !== "allow";
  };
  const accessesFor = (tree: Tree): Access[] => [
    ...tree.entries.map(accessTo),
    ...ifIncomplete(withEntryLimit(tree), root, use.span),
  ];
  const query = { root, filter: use.filter, screen: ONLY_LINKS, keeps, most: MOST_ASKING };
  return [{ kind: "tree-check", purpose: `links ${use.use}`, ...query, accessesFor }];
}

/**
 * Checks a path that comes from a listing, such as the output of `find`, and so is one of the files beneath `root`.
 * `fallback` gives the accesses to use if those files cannot be listed.
 */
export function listedPathCheck(
  use: PathUse,
  root: PathName,
  { prefix, suffix, filter }: Extract<Target, { kind: "partial" }>,
  fallback: () => Access[],
  context: CallContext,
): TreeCheck[] {
  if (!changeOf(use) && !restrictsReading(context)) return [];
  const isListed = ({ relative }: TreeEntry): boolean =>
    relative.startsWith(prefix) &&
    (relative.endsWith(suffix) || (use.recursive && relative.includes(`${suffix}/`)));
  // Once a few cautions are named, an entry matters only if it has a finding of its own.
  let cautions = 0;
  const keeps = (entry: TreeEntry): boolean =>
    isListed(entry) &&
    askingAccesses(entry, use, root, context).some(({ kind }) => kind === "path" || cautions++ < NAMED_FILES);
  const accessesFor = (walked: Tree): Access[] => {
    const tree = withEntryLimit(walked);
    if (tree.incomplete) {
      const anyFile = fallback();
      const asksForLimit = tree.overLimit && decide(context.policy, anyFile).action === "ask";
      return asksForLimit ? [...ifIncomplete(tree, root, use.span), ...anyFile] : anyFile;
    }
    const found = tree.entries.flatMap((entry) => askingAccesses(entry, use, root, context));
    const { caution = [], path = [] } = Object.groupBy(found, ({ kind }) => kind);
    return [...(root.outside ? [pathAccess(use, root)] : []), ...caution.slice(0, NAMED_FILES), ...path];
  };
  const byRules = createNameScreen(context.policy, DIRECTIONS[use.use], "ask");
  const screen: TreeCheck["screen"] = (directory) => {
    const tests = [byRules(directory), ...(changeOf(use) ? [protectedScreen(directory, context)] : [])];
    return (name) => tests.some((test) => test(name));
  };
  const purpose = JSON.stringify([use.use, use.recursive, use.nameOnly, prefix, suffix]);
  const takesDirectories =
    use.recursive || reachesContents(use) ? { throughLinks: followsLink(use) } : undefined;
  const query = { root, filter, takesDirectories, screen, keeps, most: MOST_ASKING };
  return [{ kind: "tree-check", purpose, ...query, accessesFor }];
}

function followsLink({ use }: PathUse): boolean {
  return use !== "delete" && use !== "move";
}

function withEntryLimit(tree: Tree): Tree {
  if (tree.entries.length < MOST_ASKING) return tree;
  return { ...tree, incomplete: `${MOST_ASKING} or more of its entries would each ask`, overLimit: true };
}

/** The accesses to one listed entry that would ask. An outside root asks once, and not again for each entry. */
function askingAccesses(entry: TreeEntry, use: PathUse, root: PathName, context: CallContext): Access[] {
  const path = nameOf(entry, root, followsLink(use), context);
  if (path.directory && !use.recursive) return [];
  const cautions = protectedAccesses(path, changeOf(use), use.span, context);
  const access = pathAccess(use, path);
  const findings = findingsOn(use, path, context);
  if (findings.some(({ action }) => action === "deny"))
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
