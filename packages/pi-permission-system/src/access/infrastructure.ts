/** pi's own docs, skills and packages lie outside the project, yet the agent is meant to read them. */
import { join } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { createPolicy, followLinks, lookup, type PathName } from "@pi-permissions/policy-core";
import { logsDirectory, scopeDirectory, stateDirectory } from "../config/index.ts";
import type { Moment } from "./scene.ts";

const IN_AGENT_DIRECTORY = [
  "agents",
  "extensions",
  "git",
  "npm",
  "prompts",
  "skills",
  "themes",
  "settings.json",
  "SYSTEM.md",
  "APPEND_SYSTEM.md",
  "AGENTS.md",
];

export function isInfrastructure(path: PathName, tool: string, moment: Moment): boolean {
  const { place, paths, host } = moment;
  const real = (directory: string): string => paths.resolve(directory).path;
  const holds = (directory: string): boolean => contains(real(directory), path.real, paths.flavour);
  const records = [logsDirectory(place.agentDir), stateDirectory(place.agentDir)];
  const isSearched = (directory: string): boolean =>
    tool === "grep" && contains(path.real, real(directory), paths.flavour);
  if (records.some(holds) || records.some(isSearched)) return false;

  const own = IN_AGENT_DIRECTORY.map((name) => join(place.agentDir, name));
  // A project could make these links to anywhere, so they count only as they are spelt.
  const installed = ["npm", "git"].map((name) => join(scopeDirectory(place, "project"), name));
  return (
    [...own, ...(host?.installPaths() ?? [])].some(holds) ||
    installed.some((directory) => contains(directory, path.real, paths.flavour)) ||
    isListedByUser(path, moment)
  );
}

/** An entry of `piInfrastructureReadPaths` is a directory or a pattern, so it is matched as a rule would be. */
function isListedByUser(path: PathName, { config, paths }: Moment): boolean {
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
