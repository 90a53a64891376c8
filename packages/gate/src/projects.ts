/** Which directories count as the project. Only a subagent can have several. */
import type { Paths } from "@pi-permissions/path-canon";

export function projectsOf({ projects, realCwd }: Paths): readonly string[] {
  return projects ?? [realCwd];
}

/** For a subagent, this is its parent's project. */
export function mainProjectOf({ projects, realCwd }: Paths): string {
  return projects?.[0] ?? realCwd;
}
