/** Finds programs that the `PATH` takes from the project, as from `.venv/bin`. A contained script can write those. */
import { delimiter, isAbsolute, join } from "node:path";
import type { Command } from "@pi-permissions/bash-access-intent";
import { contains } from "@pi-permissions/path-canon";
import { childrenOf } from "../disk.ts";
import { projectsOf } from "../projects.ts";
import type { CallContext } from "./context.ts";

/** The programs that git, gh, docker and their like start by name. */
const HELPER = /^(?:git|git-lfs|git-remote-.*|\w+-credential-.*|ssh|ssh-keygen|gpg2?|sh|bash)$/;

export interface ProjectPrograms {
  /** The file that the command's own name may stand for. */
  readonly own?: string | undefined;
  /** The file of a helper that the command may start. */
  readonly helper?: string | undefined;
}

/** Returns a lookup for the commands of one line. */
export function projectProgramsIn({ env, paths }: CallContext): (command: Command) => ProjectPrograms {
  // In a home directory, the sandbox keeps `bin` and `.local` read-only.
  const home = paths.resolve(paths.home).path;
  const projects = projectsOf(paths).filter((project) => !contains(project, home));
  const isInProject = (entry: string): boolean =>
    projects.some((project) => contains(project, entry) || contains(project, paths.resolve(entry).path));
  const entries =
    env.PATH?.split(delimiter).filter((entry) => !isAbsolute(entry) || isInProject(entry)) ?? [];
  const listings = new Map<string, readonly string[]>();
  const namesIn = (directory: string): readonly string[] => {
    const names =
      listings.get(directory) ??
      childrenOf(directory).flatMap((entry) => (entry.isDirectory() ? [] : entry.name));
    listings.set(directory, names);
    return names;
  };
  return ({ words: [program], cwd = paths.realCwd }) => {
    const directories = entries.map((entry) => (isAbsolute(entry) ? entry : join(cwd, entry)));
    const find = (isWanted: (name: string) => boolean): string | undefined =>
      directories.flatMap((one) =>
        namesIn(one).flatMap((name) => (isWanted(name) ? join(one, name) : [])),
      )[0];
    return { own: find((name) => name === program), helper: find((name) => HELPER.test(name)) };
  };
}
