/** What one call gets because its accesses were allowed or approved. */
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import type { Access, Grant, PathAccess, PathName } from "@pi-permissions/policy-core";
import type { CallContext } from "../access/context.ts";
import type { Assessment } from "../assessment.ts";
import { canonical, exists, isDirectory, withAncestors } from "../disk.ts";
import { isByMode } from "../modes/verdict.ts";
import { projectsOf } from "../projects.ts";
import { isKernelPath } from "./levels.ts";

export interface Approved {
  /** They clear the call's asks about paths. As grants, they lift no deny beneath an approved directory. */
  readonly grants: readonly Grant[];
  /** The paths that those grants are about. */
  readonly paths: readonly PathName[];
  readonly writes: readonly ApprovedWrite[];
  /** Whether the analysis knows all that the line does, so that no program in it can misuse what is opened. */
  readonly isSeen: boolean;
  /** The files that such a line opens. The rules on `path_load` are for other programs, so their asks do not apply. */
  readonly files: readonly PathName[];
  /** The real paths that the line removes or moves away. */
  readonly removed: readonly string[];
  /** Whether the line does nothing but delete files, so that it can neither show nor move their content. */
  readonly onlyDeletes: boolean;
}

interface ApprovedWrite {
  readonly path: PathName;
  /** The directory that has to be writable too, because the path is created, replaced or removed. */
  readonly parent: string | undefined;
}

export const NOTHING_APPROVED: Approved = {
  grants: [],
  paths: [],
  writes: [],
  isSeen: false,
  files: [],
  removed: [],
  onlyDeletes: false,
};

export function approvedBy({ verdict, accesses }: Assessment): Approved {
  if (verdict.action === "deny") throw new Error("A call that is denied has no plan.");
  const asked = verdict.findings.flatMap((finding) => {
    const { action, surface, access } = finding;
    if (action !== "ask" || isByMode(finding)) return [];
    const path = access.kind === "path" ? access.path : access.kind === "partial-path" && access.root;
    return path && surface !== "unresolved" ? { surface, path } : [];
  });
  const commands = accesses.filter((access) => access.kind === "command");
  const removed = commands
    .flatMap(({ paths = [] }) => paths)
    .flatMap(({ change, real }) => (change === "remove" ? real : []));
  const writes = accesses.flatMap((access): ApprovedWrite[] => {
    if (access.kind === "partial-path" && access.direction !== "read" && access.root)
      return [{ path: access.root, parent: undefined }];
    if (access.kind !== "path" || access.direction === "read") return [];
    return [{ path: access.path, parent: parentFor(access, removed.includes(access.path.real)) }];
  });
  const isSeen =
    commands.every(
      (one) => one.readOnly || one.changesOnlyFiles || one.gitLocal || one.role === "transparent",
    ) && !accesses.some(({ kind }) => kind === "unresolved" || kind === "caution");
  const opened = accesses.flatMap((one) => (one.kind === "path" && !one.nameOnly ? one.path : []));
  const isPartOfDeleting = (access: Access): boolean => {
    if (access.kind === "command") return access.changesOnlyFiles === true;
    if (access.kind !== "path") return access.kind !== "unresolved" && access.kind !== "partial-path";
    return access.direction === "write" && removed.some((path) => contains(path, access.path.real));
  };
  return {
    grants: asked.flatMap(({ surface, path }) => grantsFor(surface, path)),
    paths: asked.map(({ path }) => path),
    writes: writes.filter(({ path }) => !isKernelPath(path.real)),
    isSeen,
    files: isSeen ? opened.filter(({ directory }) => !directory) : [],
    removed,
    onlyDeletes: accesses.every(isPartOfDeleting),
  };
}

export function grantsFor(surface: string, { real, directory }: PathName): Grant[] {
  // In a grant, `?` stands for a literal `*`.
  const literal = real.replaceAll("*", "?");
  const patterns = directory || !exists(real) ? [literal, join(literal, "*")] : [literal];
  return patterns.map((pattern) => ({ surface, pattern }));
}

function parentFor({ path, direction }: PathAccess, isRemoved: boolean): string | undefined {
  // An editor such as `sed -i` writes a new file, and renames it over the old one.
  const mayBeReplaced = direction === "both" && !path.directory;
  if (exists(path.real) && !isRemoved && !mayBeReplaced) return undefined;
  return withAncestors(dirname(path.real)).find(isDirectory);
}

/** The directories in which the call may create any file, although it names only some. */
export function openedDirectories(assessment: Assessment, context: CallContext): string[] {
  if (assessment.containment?.kind !== "contained" || assessment.verdict.action === "deny") return [];
  const projects = projectsOf(context.paths);
  const open = [...projects, ...temporaryDirectories(context)];
  const parents = new Set(approvedBy(assessment).writes.flatMap(({ parent }) => parent ?? []));
  return [...parents].filter((parent) => !open.some((place) => contains(place, parent)));
}

export function temporaryDirectories({ env }: CallContext): string[] {
  return [...new Set([env.TMPDIR || tmpdir(), "/tmp"].filter(isDirectory).map(canonical))];
}
