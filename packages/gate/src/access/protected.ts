/** The files that decide what the agent may do. Only a human may let the agent change them. */
import { basename, dirname, join, sep } from "node:path";
import type { CautionAccess, PartialPathAccess, PathName } from "@pi-permissions/policy-core";
import { checkpointDirectory } from "../checkpoints/excluded.ts";
import { childrenOf } from "../disk.ts";
import type { Host, ProtectedPath, ScopeLayout } from "../host/host.ts";
import { mainProjectOf, projectsOf } from "../projects.ts";
import type { CallContext } from "./context.ts";

/** Says whether a change affects only the path itself, or also the files beneath it. */
export type ChangeExtent = "entry" | "writes-tree" | "removes-tree";

/** A protected path as it is on disk. Its two paths are in the form that `keyOf` gives. */
interface ResolvedProtectedPath {
  readonly written: string;
  readonly real: string;
  readonly exists: boolean;
  /** The directory above the project, or of another project, that the path belongs to. */
  readonly owner?: string | undefined;
  readonly what: string;
}

/** Returns a caution if the change touches a protected file. */
export function protectedAccesses(
  path: PathName,
  change: ChangeExtent | undefined,
  span: CautionAccess["span"],
  context: CallContext,
): CautionAccess[] {
  return caution(path.real, change && whatIsChanged(path, change, context), span);
}

export function protectedPartialAccesses(access: PartialPathAccess, context: CallContext): CautionAccess[] {
  const { root, prefix, sources, suffix, span } = access;
  const start = root ? `${root.real}/${prefix}` : prefix;
  const what =
    context.host.protectedPatterns.find(({ pattern }) => pattern.test(suffix))?.what ??
    matchingPattern(start, context.host) ??
    (root && whatIsChanged(root, "entry", context));
  return caution(start + sources.join("") + suffix, what, span);
}

function caution(value: string, what: string | undefined, span: CautionAccess["span"]): CautionAccess[] {
  return what ? [{ kind: "caution", caution: "protected", span, value, why: `it may change ${what}` }] : [];
}

/** Most calls change nothing, so the protected paths are looked up on first use, once for each call. */
const resolvedByCall = new WeakMap<CallContext, ResolvedProtectedPath[]>();

function resolvedFor(context: CallContext): ResolvedProtectedPath[] {
  const all = resolvedByCall.get(context) ?? resolveAll(context);
  resolvedByCall.set(context, all);
  return all;
}

/** Returns a quick test for the names in a directory. To change an entry that fails it touches nothing protected. */
export function protectedScreen(directory: PathName, context: CallContext): (name: string) => boolean {
  const [real, written] = [keyOf(directory.real), keyOf(directory.absolute)];
  const isRelated = (one: string, other: string): boolean => one.startsWith(other) || other.startsWith(one);
  if (resolvedFor(context).some((one) => isRelated(one.real, real) || isRelated(one.written, written)))
    return () => true;
  const spellings = [...new Set([directory.real, directory.absolute])].map((path) => join(path, sep));
  return (name) => spellings.some((start) => matchingPattern(start + name, context.host) !== undefined);
}

function whatIsChanged(path: PathName, change: ChangeExtent, context: CallContext): string | undefined {
  const { host, paths } = context;
  const all = resolvedFor(context);
  const [real, written] = [keyOf(path.real), keyOf(path.absolute)];
  const globalDirectory = paths.resolve(host.layout.global.directory).path;

  const affectsInnerPath = (inner: ResolvedProtectedPath): boolean => {
    // The fallback state directory seldom exists, and installing into a directory above it, such as `~/.local`, is
    // common.
    if (!inner.exists && inner.written === keyOf(host.layout.spareStateDirectory ?? "")) return false;
    if (change === "removes-tree") return inner.exists;
    // Unpacking or checking out into the project is everyday work. If that changes the project's policy, the change can
    // only tighten it until a human accepts it. The host's own global files have no such safeguard, so they still count.
    if (change === "writes-tree")
      return (
        ![...projectsOf(paths), inner.owner].includes(path.real) ||
        inner.real.startsWith(keyOf(globalDirectory))
      );
    // A symbolic link or a directory that replaces a missing ancestor could supply the protected file.
    return !path.directory;
  };
  const touched = all.find(
    (one) =>
      real.startsWith(one.real) ||
      written.startsWith(one.written) ||
      ((one.real.startsWith(real) || one.written.startsWith(written)) && affectsInnerPath(one)),
  );
  const whole = path.real === globalDirectory ? `${host.name}'s files` : undefined;
  return touched?.what ?? whole ?? matchingPattern(path.real, host) ?? matchingPattern(path.absolute, host);
}

/** Folds the case and adds a final separator, so that a path is inside another if its key starts with the other's. */
function keyOf(path: string): string {
  return path.toLowerCase() + (path.endsWith(sep) ? "" : sep);
}

function matchingPattern(path: string, { protectedPatterns }: Host): string | undefined {
  return protectedPatterns.find(({ pattern, partialOnly }) => !partialOnly && pattern.test(path))?.what;
}

/** The most specific paths come first, because the first match gives the reason that the user sees. */
export function protectedPathsOf({ layout, protectedPaths }: Host): ProtectedPath[] {
  const { global, project } = layout;
  const policy = [global.legacyFile, layout.stateDirectory, layout.spareStateDirectory];
  return [
    ...[global, project].flatMap(configsIn),
    { path: checkpointDirectory(layout), what: "the checkpoints" },
    ...asPolicy(policy),
    { path: layout.logDirectory, what: "the permission logs" },
    { path: layout.forwardingDirectory, what: "the requests of subagents" },
    ...protectedPaths,
    ...[global, project].map(agentsIn),
  ];
}

function asPolicy(paths: readonly (string | undefined)[]): ProtectedPath[] {
  return paths.flatMap((path) => (path === undefined ? [] : { path, what: "the permission policy" }));
}

function configsIn({ configFile, localConfigFile }: ScopeLayout): ProtectedPath[] {
  return asPolicy([configFile, localConfigFile]);
}

function agentsIn({ agentsDirectory }: ScopeLayout): ProtectedPath {
  return { path: agentsDirectory, what: "an agent definition", linkTargets: "all" };
}

function resolveAll({ config, host, paths }: CallContext): ResolvedProtectedPath[] {
  const resolve = ({ path, what }: ProtectedPath): ResolvedProtectedPath => {
    const found = paths.resolve(basename(path), dirname(path));
    const exists = found.kind === "unresolved" || found.entry !== "missing";
    return { written: keyOf(path), real: keyOf(found.path), exists, what };
  };
  const linksIn = ({ path, what }: ProtectedPath): ResolvedProtectedPath[] => {
    const found = paths.resolve(path);
    const children = found.kind === "resolved" && found.entry === "directory" ? childrenOf(found.path) : [];
    return children
      .filter((child) => child.isSymbolicLink())
      .map(({ name }) => resolve({ path: join(path, name), what }));
  };
  const rows = protectedPathsOf(host);
  const linksWhere = (targets: ProtectedPath["linkTargets"]): ResolvedProtectedPath[] =>
    rows.filter(({ linkTargets }) => linkTargets === targets).flatMap(linksIn);
  const extensions = (host.extensionPaths?.() ?? []).map((path) =>
    resolve({ path, what: `an extension of ${host.name}` }),
  );
  // Whoever develops an extension in this project wants the agent to edit it.
  const project = keyOf(mainProjectOf(paths));
  const isElsewhere = ({ real }: ResolvedProtectedPath): boolean =>
    !project.startsWith(real) && !real.startsWith(project);
  // Where a directory has no policy files, the host's patterns are enough to protect their names.
  const ofOtherDirectories = (config.otherDirectories ?? [])
    .filter(({ layout }) => resolve({ path: layout.directory, what: "" }).exists)
    .flatMap(({ directory: owner, layout }) =>
      [...[...configsIn(layout), agentsIn(layout)].map(resolve), ...linksIn(agentsIn(layout))].map((one) => ({
        ...one,
        owner,
      })),
    );
  return [
    ...rows.map(resolve),
    ...ofOtherDirectories,
    ...linksWhere("all"),
    ...[...linksWhere("outside"), ...extensions].filter(isElsewhere),
  ];
}
