/** The host's own docs, skills and packages are outside the project, yet the agent is meant to read them. */
import { dirname } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { createPolicy, followLinks, lookup, type PathName } from "@pi-permissions/policy-core";
import type { CallContext } from "./context.ts";

/** `recursive` says that the files inside the path are read too. */
export function isInfrastructure(path: PathName, recursive: boolean, context: CallContext): boolean {
  const { paths, host } = context;
  const real = (directory: string): string => paths.resolve(directory).path;
  const holdsPath = (directory: string): boolean => contains(directory, path.real, paths.flavour);
  // The logs and the state hold data from other projects, so they do not count as infrastructure.
  const isPrivate = [host.layout.logDirectory, host.layout.stateDirectory]
    .map(real)
    .some(
      (directory) => holdsPath(directory) || (recursive && contains(path.real, directory, paths.flavour)),
    );
  if (isPrivate) return false;
  return (
    host.infrastructurePaths.some((row) => holdsPath(row.noFollow ? row.path : real(row.path))) ||
    (host.installPaths?.() ?? []).map(real).some(holdsPath) ||
    isListedByUser(path, context)
  );
}

/** An entry of `piInfrastructureReadPaths` is a directory or a pattern, so it is matched as a rule would be. */
function isListedByUser(path: PathName, { config, paths }: CallContext): boolean {
  const entries = config.settings.piInfrastructureReadPaths.map((entry) => entry.replace(/[/\\]$/, ""));
  if (entries.length === 0) return false;
  const rules = entries
    .flatMap((entry) => [entry, `${entry}/*`])
    .map((pattern) => [pattern, "allow"] as const);
  const policy = createPolicy(
    [{ scope: "global", permission: { external_directory: Object.fromEntries(rules) } }],
    paths,
  );
  return lookup(followLinks(policy, paths), "external_directory_read", path).action === "allow";
}

/** The innermost skill that the file belongs to. */
export function skillHolding({ real }: PathName, { host, paths }: CallContext): string | undefined {
  const holders = (host.skills?.() ?? [])
    .map(({ name, file }) => ({
      name,
      root: paths.resolve(file.endsWith("SKILL.md") ? dirname(file) : file).path,
    }))
    .filter(({ root }) => contains(root, real, paths.flavour));
  return holders.sort((a, b) => b.root.length - a.root.length)[0]?.name;
}

/** The read tool needs the `skill` rules to allow a skill's file, so a shell command may not read it more freely. */
export function isSkillAllowed(path: PathName, context: CallContext): boolean {
  const skill = skillHolding(path, context);
  return skill === undefined || lookup(context.policy, "skill", skill).action === "allow";
}
