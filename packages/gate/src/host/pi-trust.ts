/**
 * Repeats how pi decides whether to trust a project. pi tells an extension the answer, but not whether
 * anybody was asked, and other callers run without pi.
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readJsonObject } from "../config/watch.ts";
import { canonical, withAncestors } from "../disk.ts";
import type { Directories } from "./host.ts";

interface PiDirectories extends Directories {
  readonly agentDir: string;
  readonly projectDir: string;
}

/** pi asks for trust if the project's `.pi` holds one of these. */
const NEEDS_TRUST = [
  ...["extensions", "skills", "prompts", "themes"],
  ...["settings.json", "mcp.json", "SYSTEM.md", "APPEND_SYSTEM.md"],
];

export function isTrustDecided(directories: PiDirectories): boolean {
  return needsTrust(directories) || savedDecision(directories) !== undefined;
}

export function wouldPiTrust(directories: PiDirectories): boolean {
  const trustsAll = (): boolean =>
    readJsonObject(join(directories.agentDir, "settings.json")).defaultProjectTrust === "always";
  return savedDecision(directories) ?? (!needsTrust(directories) || trustsAll());
}

function needsTrust({ cwd, home, projectDir }: PiDirectories): boolean {
  if (NEEDS_TRUST.some((name) => existsSync(join(projectDir, name)))) return true;
  const realHome = canonical(home);
  return withAncestors(canonical(cwd)).some(
    (above) => above !== realHome && existsSync(join(above, ".agents", "skills")),
  );
}

function savedDecision({ cwd, agentDir }: PiDirectories): boolean | undefined {
  const decisions = readJsonObject(join(agentDir, "trust.json"));
  return withAncestors(canonical(cwd))
    .map((directory) => decisions[directory])
    .find((decision) => typeof decision === "boolean");
}
