/** Finds the directories whose policy files concern a project. */
import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { canonical, withAncestors } from "../disk.ts";
import { findRepository } from "../git/repository.ts";
import type { ConfigScope, ScopeLayout, Workspace } from "../host/host.ts";
import type { Source } from "./location.ts";

export interface Sources {
  /** In the order in which they merge. The project's own is left out if it is the global one. */
  readonly all: readonly Source[];
  readonly own: Readonly<Record<ConfigScope, Source>>;
  /** Whether the way to a path leads through the project or its repository, where a checkout can change it. */
  isInRepository(path: string): boolean;
}

export function findSources(workspace: Workspace, otherProjects: readonly string[]): Sources {
  const { cwd, home, host } = workspace;
  const { global, project } = host.layout;
  const ours = fromRootDownTo(canonical(cwd));
  const others = otherProjects.flatMap((other) => fromRootDownTo(canonical(resolve(cwd, other))));
  // The home directory is no project, so its files count only if a caller names it.
  const isProject = ({ role, directory, layout }: Source): boolean =>
    canonical(layout.directory) !== canonical(global.directory) &&
    (role === "other" ||
      (directory !== canonical(home) &&
        canonical(layout.directory) !== canonical(layoutIn(home, workspace).directory)));
  const sourcesIn = (directories: readonly string[], role: Source["role"], first: number): Source[] =>
    directories
      .map((directory, index) => ({
        role,
        directory,
        layout: layoutIn(directory, workspace),
        position: first + index,
      }))
      .filter(isProject);

  const own = {
    global: { role: "global", layout: global, position: 0 },
    project: { role: "project", layout: project, position: 0 },
  } as const;
  const [root = cwd] = ours;
  return {
    own,
    all: [
      own.global,
      ...sourcesIn(ours.slice(0, -1), "above", 1 - ours.length),
      ...(canonical(project.directory) === canonical(global.directory) ? [] : [own.project]),
      ...sourcesIn(
        [...new Set(others)].filter((directory) => !ours.includes(directory)),
        "other",
        1,
      ),
    ],
    isInRepository: (path) =>
      withAncestors(path).some((part) => existsSync(part) && contains(root, canonical(part))),
  };
}

/** The top of the work tree that holds a real directory. A bare repository has none, but may lie in one. */
function repositoryRoot(directory: string): string | undefined {
  const found = findRepository(directory);
  if (!found?.isBare) return found?.top;
  return dirname(found.top) === found.top ? undefined : repositoryRoot(dirname(found.top));
}

/** Outside a repository, this is the directory alone. */
function fromRootDownTo(directory: string): string[] {
  const root = repositoryRoot(directory) ?? directory;
  return withAncestors(directory)
    .filter((above) => contains(root, above))
    .reverse();
}

/** Where the files would be if the host had been started in `directory`. */
function layoutIn(directory: string, { cwd, host }: Workspace): ScopeLayout {
  const { project } = host.layout;
  const from = contains(cwd, project.directory) ? cwd : dirname(project.directory);
  const moved = (path: string): string => join(directory, relative(from, path));
  return {
    directory: moved(project.directory),
    configFile: moved(project.configFile),
    localConfigFile: project.localConfigFile && moved(project.localConfigFile),
    legacyFile: moved(project.legacyFile),
    agentsDirectory: moved(project.agentsDirectory),
    mcpFile: moved(project.mcpFile),
  };
}
