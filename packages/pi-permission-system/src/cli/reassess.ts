import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { assessLogged, type Gate, type LoggedVerdict, piHost } from "@pi-permissions/gate";
import type { LoggedDecision } from "@pi-permissions/review-log";
import { openHonouringCwd, type PolicyView } from "./view.ts";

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

/** Assesses logged calls again, each in its own project, by the view's policy and the disk as it is now. */
export function createReassess(view: PolicyView): (entry: LoggedDecision) => Promise<Reassessed> {
  const gateFor = boundedCache<Promise<Gate>>(CACHED_PROJECTS);
  const recent = boundedCache<Promise<Reassessed>>(CACHED_CALLS);
  return async (entry) => {
    if (NEEDED.some((field) => entry.altered.includes(field))) return { kind: "altered" };
    const { cwd = view.gate.cwd } = entry;
    if (!isAbsolute(cwd) || cwd.includes("\0")) return { kind: "incomplete" };
    const assess = async (): Promise<Reassessed> => {
      const now = await assessLogged(await gateFor(cwd, () => openProject(view, cwd)), entry);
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
function openProject(view: PolicyView, cwd: string): Promise<Gate> {
  const { home, projectFiles, substitute } = view.gateOptions;
  if (cwd === view.gate.cwd) return openHonouringCwd(view);
  const counts = existsSync(`${cwd}/`) && piHost({ cwd, home }).trustsProject();
  return openHonouringCwd(view, {
    cwd,
    projectFiles: counts || projectFiles === "global-only" ? projectFiles : "ignored",
    substitute: substitute?.scope === "global" ? substitute : undefined,
  });
}
