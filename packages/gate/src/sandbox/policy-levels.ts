/** The part of a plan that follows from the rules, the grants and the call's approvals. */
import { basename, dirname, join } from "node:path";
import { contains, type Paths } from "@pi-permissions/path-canon";
import type { Grant, Policy } from "@pi-permissions/policy-core";
import type { CallContext } from "../access/context.ts";
import { canonical, childrenOf, isDirectory, withAncestors } from "../disk.ts";
import { findRepository } from "../git/repository.ts";
import { projectsOf } from "../projects.ts";
import { type Approved, grantsFor, temporaryDirectories } from "./approved.ts";
import type { Draft } from "./draft.ts";
import { isKernelPath, type Mark } from "./levels.ts";
import { markOf, marksAt, type Place, placesNamedBy } from "./places.ts";
import { createPathRules, isAboutPaths, type PathRules } from "./rules.ts";
import type { Survey, Surveyor } from "./survey.ts";

/** The rules of one call. */
export interface CallRules {
  readonly rules: PathRules;
  /** Gives the standing rules where the call's approvals change nothing, so that earlier results count. */
  rulesFor(directory: string): PathRules;
  readonly places: readonly Place[];
}

/** Each entry that has to be kept as it is costs a mount. */
const MAX_SIBLINGS = 1000;

/** The standing rules hold for every call, until the policy or the grants change. */
const standingByPolicy = new WeakMap<Policy, CallRules & { readonly key: string }>();

export function rulesOfCall(
  context: CallContext,
  allGrants: readonly Grant[],
  approved: Approved,
): CallRules {
  const { policy, paths } = context;
  const [grants, temporary] = [allGrants.filter(isAboutPaths), temporaryDirectories(context)];
  const key = JSON.stringify([grants, temporary, paths.realCwd, paths.projects]);
  const last = standingByPolicy.get(policy);
  const compile = (): CallRules => {
    const rules = createPathRules(context, { grants, temporary, written: [] });
    return { rules, rulesFor: () => rules, places: placesNamedBy([...policy.rules, ...grants], paths) };
  };
  const standing = last?.key === key ? last : { key, ...compile() };
  standingByPolicy.set(policy, standing);

  const written = approved.writes.filter(({ path }) => path.outside).map(({ path }) => path.real);
  const loaded = approved.files.filter(({ real }) => standing.rules.ofFile(real) === "none");
  const affected = [...written, ...[...approved.paths, ...loaded].map(({ real }) => real)];
  if (affected.length === 0) return standing;
  const more = [...approved.grants, ...loaded.flatMap((path) => grantsFor("path_load", path))];
  const rules = createPathRules(context, { grants: [...grants, ...more], temporary, written });
  const isAffected = (directory: string): boolean =>
    affected.some((path) => contains(path, directory) || contains(directory, path));
  return { ...standing, rules, rulesFor: (directory) => (isAffected(directory) ? rules : standing.rules) };
}

/** Sets the levels of the projects, the temp directories, and the places that a rule, a grant or the call names. */
export function setNamed(
  draft: Draft,
  context: CallContext,
  { rules, places }: CallRules,
  approved: Approved,
): void {
  const { paths } = context;
  const projects = projectsOf(paths);
  const listed = directoriesAround(paths.realCwd).map((path) => ({ path, isListed: true }));
  const named = [...approved.paths, ...approved.writes.map(({ path }) => path)].map(
    ({ absolute }) => absolute,
  );
  const marks = [
    ...[...places, ...listed].flatMap((one) => marksAt(one, rules, paths)),
    ...[...temporaryDirectories(context), ...projects, ...named].flatMap((path) =>
      markOf(path, rules, paths),
    ),
  ];
  // A file may have several names, and is hidden if one of them is.
  const hidden = new Set(marks.flatMap(([path, level]) => (level === "none" ? path : [])));
  for (const [path, level] of marks.toSorted(([a], [b]) => a.length - b.length)) {
    const wanted = hidden.has(path) ? "none" : level;
    // A needless mark would keep its path writable if a directory above it is closed later.
    if (draft.at(path) !== wanted) draft.set(path, wanted);
  }
}

/** Secrets are often kept at the top of a repository with several projects, and in the main one of its worktrees. */
function directoriesAround(project: string): string[] {
  const repository = findRepository(project);
  if (!repository) return [];
  const { top, commonDirectory } = repository;
  const main = basename(commonDirectory) === ".git" ? [dirname(commonDirectory)] : [];
  const above = withAncestors(project).filter((path) => contains(top, path));
  return [...new Set([...above, ...main])].filter((path) => path !== project);
}

interface Search {
  readonly surveyor: Surveyor;
  /** The work tree around the project, if that is searched too. */
  readonly top: string | undefined;
  readonly signal: AbortSignal | undefined;
}

/** Searches the projects, their work tree, and every other writable directory except the temp directories. */
export async function setSearched(
  draft: Draft,
  context: CallContext,
  { rules, rulesFor }: CallRules,
  { surveyor, top, signal }: Search,
): Promise<Survey & { readonly roots: string[] }> {
  const { paths } = context;
  const temporary = temporaryDirectories(context);
  const overlapsTemp = (path: string): boolean =>
    temporary.some((one) => contains(path, one) && path !== "/");
  const others = draft.lists().writable.filter((path) => isDirectory(path) && !overlapsTemp(path));
  const projects = projectsOf(paths);
  const isInAnother = (path: string): boolean =>
    others.some((other) => other !== path && contains(other, path));
  const roots = [
    ...new Set([...projects, ...(top ? [top] : []), ...others.filter((path) => !isInAnother(path))]),
  ];
  const survey = await surveyor.survey(roots, rulesFor, signal);
  for (const [path, level] of survey.marks) draft.set(path, level);
  for (const link of survey.hiddenLinks) {
    for (const [real, level] of markOf(link, rules, paths)) {
      if (level === "none" && !contains(real, paths.realCwd)) draft.set(draft.follow(link), level);
    }
  }
  for (const path of hiddenBehind(survey.linkedDirectories, roots, rules, paths)) draft.set(path, "none");
  for (const path of await surveyor.otherNames(roots, draft.lists().hidden, signal)) draft.set(path, "none");
  return { ...survey, roots };
}

/** A link out of the `roots` may lead to a tree as large as the disk, so only the files directly there are looked at. */
function hiddenBehind(
  links: readonly string[],
  roots: readonly string[],
  rules: PathRules,
  paths: Paths,
): string[] {
  return links
    .filter((link) => !roots.some((root) => contains(root, canonical(link))))
    .flatMap((path) => marksAt({ path, isListed: true }, rules, paths))
    .flatMap(([real, level]) => (level === "none" && !contains(real, paths.realCwd) ? real : []));
}

/**
 * Opens what the call was allowed to write. The kernel cannot allow one new name, so the directory of such a path
 * becomes writable, and what is in it keeps its level.
 */
export function openWrites(
  draft: Draft,
  { paths }: CallContext,
  { rules }: CallRules,
  { writes }: Approved,
): void {
  const targets = new Set(writes.map(({ path }) => path.real));
  for (const { path, parent } of writes) {
    for (const [real, level] of markOf(path.absolute, rules, paths))
      if (level === "write" && draft.at(real) === "read") draft.set(real, level);
    if (parent !== undefined && rules.ofFile(path.real) === "write") openParent(draft, parent, targets);
  }
}

/** A mount cannot be deleted, so a line that only deletes a directory gets the protected files in it. */
export function openRemoved(draft: Draft, { removed, onlyDeletes }: Approved, marks: readonly Mark[]): void {
  if (!onlyDeletes) return;
  for (const [path] of marks)
    if (removed.some((one) => one !== path && contains(one, path))) draft.lift(path);
}

function openParent(draft: Draft, parent: string, targets: ReadonlySet<string>): void {
  if (draft.at(parent) === "write") return;
  const siblings = childrenOf(parent).filter(({ name }) => !targets.has(join(parent, name)));
  if (siblings.length > MAX_SIBLINGS) return;
  for (const entry of siblings) {
    const sibling = join(parent, entry.name);
    if (entry.isSymbolicLink()) draft.follow(sibling);
    else if (!isKernelPath(sibling)) draft.set(sibling, draft.at(sibling));
  }
  draft.set(parent, "write");
}
