import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const EXTENSION_ID = "pi-permission-system";

/** Where a session, or one run of the command line, stands. */
export interface Place {
  readonly agentDir: string;
  readonly cwd: string;
  readonly home: string;
}

/** The two scopes that have a `config.json`. */
export type ConfigScope = "global" | "project";

/** Where pi keeps its own files. */
export function agentDirectory(env: NodeJS.ProcessEnv, home: string): string {
  const chosen = env.PI_CODING_AGENT_DIR;
  if (!chosen) return join(home, ".pi", "agent");
  if (chosen.startsWith("file://")) return fileURLToPath(chosen);
  return /^~($|[/\\])/.test(chosen) ? join(home, chosen.slice(1)) : resolve(chosen);
}

/** pi's directory for a scope: the agent directory, or the project's `.pi`. */
export function scopeDirectory(place: Place, scope: ConfigScope): string {
  return scope === "global" ? place.agentDir : join(place.cwd, ".pi");
}

export function configFile(place: Place, scope: ConfigScope): string {
  return join(scopeDirectory(place, scope), "extensions", EXTENSION_ID, "config.json");
}

export function agentsDirectory(place: Place, scope: ConfigScope): string {
  return join(scopeDirectory(place, scope), "agents");
}

/** Where earlier versions kept the config. */
export function legacyFile(place: Place, scope: ConfigScope): string {
  const directory = scope === "global" ? place.agentDir : join(place.cwd, ".pi", "agent");
  return join(directory, "pi-permissions.jsonc");
}

/** Holds the global config, the logs and the state. */
function ownDirectory(agentDir: string): string {
  return join(agentDir, "extensions", EXTENSION_ID);
}

export function logsDirectory(agentDir: string): string {
  return join(ownDirectory(agentDir), "logs");
}

export function reviewLogFile(agentDir: string): string {
  return join(logsDirectory(agentDir), `${EXTENSION_ID}-permission-review.jsonl`);
}

export function debugLogFile(agentDir: string): string {
  return join(logsDirectory(agentDir), `${EXTENSION_ID}-debug.jsonl`);
}

export function judgeAuditFile(agentDir: string): string {
  return join(logsDirectory(agentDir), "judge-audit.jsonl");
}

/** What outlives a session: the last good and the accepted version of each policy file. */
export function stateDirectory(agentDir: string): string {
  return join(ownDirectory(agentDir), "state");
}

export function forwardingRoot(agentDir: string): string {
  return join(agentDir, "sessions", "permission-forwarding");
}
