import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { type Assessment, type Gate, piHost, type ToolCall } from "@pi-permissions/gate";
import { type Action, type Finding, type Grant, suggestGrants, surfaceOf } from "@pi-permissions/policy-core";
import type { LoggedDecision } from "@pi-permissions/review-log";
import { distinct } from "./findings.ts";
import { openHonouringCwd, type PolicyView } from "./view.ts";

export type Reassessed =
  | {
      readonly kind: "assessed";
      readonly verdict: Action;
      readonly deciding: readonly Finding[];
      grants(): Grant[];
    }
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
    const assess = async (): Promise<Reassessed> =>
      reassess(entry, await gateFor(cwd, () => openProject(view, cwd)));
    // Agents often repeat a call.
    const key = JSON.stringify([...NEEDED, ...ALSO_READ].map((field) => entry[field]));
    return key.length < LONGEST_CACHED_CALL ? recent(key, assess) : assess();
  };
}

async function reassess(entry: LoggedDecision, gate: Gate): Promise<Reassessed> {
  const { agentName: agent, skillName: name, connection } = entry;
  const calls = [
    name === undefined ? undefined : { toolName: "/skill", input: { name } },
    callOf(entry, gate),
  ];
  const assess = async (call: ToolCall): Promise<Assessment> =>
    connection ? gate.assessHost(connection, { agent }) : gate.assess(call, { agent });
  const assessments = await Promise.all(calls.flatMap((call) => (call ? [assess(call)] : [])));
  const paths = assessments[0]?.paths;
  if (!paths) return { kind: "incomplete" };
  // Only a running pi knows where it is installed, so the log is believed when it says that a file was pi's own.
  const isOwnFile = entry.event === "permission_request.infrastructure_auto_allowed";
  const findings = assessments
    .flatMap(({ verdict }) => verdict.findings)
    .filter(
      ({ action, surface }) =>
        !(isOwnFile && action === "ask" && surfaceOf(surface).kind === "external_directory"),
    );
  const blocking = distinct(findings.filter(({ action }) => action !== "allow"));
  const verdict = blocking[0]?.action ?? "allow";
  const deciding = findings.filter(({ action }) => action === verdict);
  return { kind: "assessed", verdict, deciding, grants: () => suggestGrants(blocking, paths) };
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
  const counts = isDirectory(cwd) && piHost({ cwd, home }).trustsProject();
  return openHonouringCwd(view, {
    cwd,
    projectFiles: counts || projectFiles === "global-only" ? projectFiles : "ignored",
    substitute: substitute?.scope === "global" ? substitute : undefined,
  });
}

function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

const NEEDS_PATH = ["read", "write", "edit"];

function callOf(entry: LoggedDecision, gate: Gate): ToolCall | undefined {
  const { command, commandCwd, access, path, input, source } = entry;
  const toolName = entry.invokedToolName ?? entry.toolName;
  if (toolName === undefined || source === "skill_input") return undefined;
  if (command !== undefined) {
    const shell = toolName === "bash" ? undefined : gate.config.current().settings.shellTools[toolName];
    const { commandArgument = "command", workdirArgument = "cwd" } = shell ?? {};
    return { toolName, input: { [commandArgument]: command, [workdirArgument]: commandCwd, access } };
  }
  const lacksSubject = NEEDS_PATH.includes(toolName) ? path === undefined : toolName === "bash";
  return lacksSubject || (toolName === "mcp" && !input) ? undefined : { toolName, input: { path, ...input } };
}
