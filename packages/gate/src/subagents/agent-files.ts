/** Finds an agent's files by its name, which is the file's name or the `name` in its frontmatter. */

import { basename, dirname, join, relative } from "node:path";
import { declaredName } from "../config/frontmatter.ts";
import { type Content, contentText, watchFile } from "../config/watch.ts";
import { childrenOf } from "../disk.ts";
import type { Layout } from "../host/host.ts";
import { promptFileName } from "./identity.ts";

interface AgentFile {
  /** The file's name without `.md`, by which the config store knows it. */
  readonly stem: string;
  readonly declared: string | undefined;
  readonly isGlobal: boolean;
}

export interface AgentFiles {
  /** The names in the frontmatter of the files. */
  declaredNames(): string[];
  /** The stems of the agent's files. Only the first may loosen the policy. */
  stemsOf(name: string): [string, ...string[]];
}

/** Where a project's agent files would be if it were `directory`. */
export function agentsDirectoryIn(directory: string, { project }: Layout): string {
  return join(directory, relative(dirname(project.directory), project.agentsDirectory));
}

/** `directories` are those of the agent files. The global one comes first. */
export function openAgentFiles(directories: () => readonly string[]): AgentFiles {
  const watched = new Map<string, () => Content>();
  const names = new WeakMap<Content, string | undefined>();
  const declaredIn = (file: string): string | undefined => {
    const watch = watched.get(file) ?? watchFile(file);
    watched.set(file, watch);
    const content = watch();
    if (!names.has(content)) names.set(content, declaredName(contentText(content) ?? ""));
    return names.get(content);
  };
  const list = (): AgentFile[] =>
    directories().flatMap((directory, index) =>
      childrenOf(directory)
        .filter(({ name }) => name.endsWith(".md"))
        .map(({ name }) => ({
          stem: basename(name, ".md"),
          declared: declaredIn(join(directory, name)),
          isGlobal: index === 0,
        })),
    );

  return {
    declaredNames: () => list().flatMap(({ declared }) => declared ?? []),
    stemsOf(name) {
      const files = list();
      const exact = files.filter(({ stem, declared }) => stem === name || declared === name);
      const found =
        exact.length > 0 ? exact : files.filter(({ declared = "" }) => promptFileName(declared) === name);
      // A project's file must not lend its name to a global file with the same stem, which is another agent's.
      const isOwn = (file: AgentFile): boolean =>
        file.stem === name ||
        files.every((other) => !other.isGlobal || other.stem !== file.stem || found.includes(other));
      const first = found.find(isOwn)?.stem ?? name;
      return [first, ...new Set(found.map(({ stem }) => stem).filter((stem) => stem !== first))];
    },
  };
}
