import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { isMapping, type Mapping } from "./document.ts";
import { type Place, scopeDirectory } from "./layout.ts";
import { attempt } from "./state.ts";
import { readContent } from "./watch.ts";

// pi tells an extension whether the project is trusted, but not whether anybody was asked, and the command
// line runs without pi. So this mirrors how pi decides.

const PROTECTED_RESOURCES = [
  "extensions",
  "settings.json",
  "mcp.json",
  "skills",
  "prompts",
  "themes",
  "SYSTEM.md",
  "APPEND_SYSTEM.md",
];

/** Whether pi's trust in this project is somebody's decision, rather than its default for a bare one. */
export function isTrustDecided(place: Place): boolean {
  return hasProtectedResource(place) || savedDecision(place) !== undefined;
}

/** Whether pi would trust the project when started with no flag and nobody to ask. */
export function wouldPiTrust(place: Place): boolean {
  const saved = savedDecision(place);
  if (saved !== undefined) return saved;
  return !hasProtectedResource(place) || readJson(place, "settings.json").defaultProjectTrust === "always";
}

function hasProtectedResource(place: Place): boolean {
  const project = scopeDirectory(place, "project");
  if (PROTECTED_RESOURCES.some((name) => existsSync(join(project, name)))) return true;
  const home = canonical(place.home);
  return ancestry(place.cwd).some((above) => above !== home && existsSync(join(above, ".agents", "skills")));
}

function savedDecision(place: Place): boolean | undefined {
  const decisions = readJson(place, "trust.json");
  return ancestry(place.cwd)
    .map((directory) => decisions[directory])
    .find((decision) => typeof decision === "boolean");
}

function readJson(place: Place, name: string): Mapping {
  const content = readContent(join(place.agentDir, name));
  const value: unknown = content.kind === "text" && attempt(() => JSON.parse(content.text));
  return isMapping(value) ? value : {};
}

/** The directory itself, then those above it. */
function ancestry(directory: string): string[] {
  const all: string[] = [];
  for (let next = canonical(directory); next !== all.at(-1); next = dirname(next)) all.push(next);
  return all;
}

export function canonical(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}
