import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { LoggedDecision } from "@pi-permissions/review-log";
import { type Gate, openHonouringCwd, type PolicyOptions } from "../gate.ts";
import { piHost } from "../host/pi.ts";
import { assessLogged, type LoggedVerdict } from "./assess.ts";

/** How the calls of a log are listed in a report. */
export interface ListOptions {
  /** The most items in one list. The default is 20. */
  readonly limit?: number | undefined;
  /** Names a call. Calls with the same name are counted together. The default is review-log's `callText`. */
  readonly describe?: ((entry: LoggedDecision) => string) | undefined;
}

export const DEFAULT_LIMIT = 20;

export type Reassessed =
  | (LoggedVerdict & { readonly kind: "assessed" })
  /** Part of the call was masked or cut when it was logged. */
  | { readonly kind: "altered" }
  /** The entry does not say what the call was. */
  | { readonly kind: "incomplete" };

const NEEDED = [
  "toolName",
  "command",
  "commandCwd",
  "access",
  "connection",
  "path",
  "input",
  "skillName",
  "cwd",
] as const;
const ALSO_READ = ["event", "source", "agentName", "invokedToolName"] as const;
const CACHED_PROJECTS = 64;
const CACHED_CALLS = 500;
const LONGEST_CACHED_CALL = 1000;

/**
 * Assesses logged calls again, each in its own project, by the policy and the disk as they are now. `own` is the gate
 * that was opened with these options.
 */
export function createReassess(
  own: Gate,
  options: PolicyOptions,
): (entry: LoggedDecision) => Promise<Reassessed> {
  const gateFor = boundedCache<Promise<Gate>>(CACHED_PROJECTS);
  const recent = boundedCache<Promise<Reassessed>>(CACHED_CALLS);
  return async (entry) => {
    if (NEEDED.some((field) => entry.altered.includes(field))) return { kind: "altered" };
    const { cwd = own.cwd } = entry;
    if (!isAbsolute(cwd) || cwd.includes("\0")) return { kind: "incomplete" };
    const assess = async (): Promise<Reassessed> => {
      const gate = cwd === own.cwd ? own : await gateFor(cwd, () => openOtherProject(cwd, options));
      const now = await assessLogged(gate, entry);
      return now ? { kind: "assessed", ...now } : { kind: "incomplete" };
    };
    // Agents often repeat a call.
    const key = JSON.stringify([...NEEDED, ...ALSO_READ].map((field) => entry[field]));
    return key.length < LONGEST_CACHED_CALL ? recent(key, assess) : assess();
  };
}

/** The cache is emptied when it holds `limit` values, so that its memory is bounded. */
function boundedCache<Value>(limit: number): (key: string, make: () => Value) => Value {
  const known = new Map<string, Value>();
  return (key, make) => {
    if (known.size >= limit) known.clear();
    const value = known.get(key) ?? make();
    known.set(key, value);
    return value;
  };
}

/** Another project's files count only if it still exists and pi would trust them. */
function openOtherProject(cwd: string, options: PolicyOptions): Promise<Gate> {
  const { home, env, projectFiles, substitute } = options;
  const counts = existsSync(`${cwd}/`) && piHost({ cwd, home, env }).trustsProject();
  return openHonouringCwd({
    ...options,
    cwd,
    projectFiles: counts || projectFiles === "global-only" ? projectFiles : "ignored",
    substitute: substitute?.scope === "global" ? substitute : undefined,
  });
}
