import { loadAnalyser } from "@pi-permissions/bash-access-intent";
import { type Action, type Finding, type Grant, suggestGrants } from "@pi-permissions/policy-core";
import type { LoggedDecision } from "@pi-permissions/review-log";
import { assess, assessSkill, type Moment, momentOf, type Scene, type ToolCall } from "../access/index.ts";
import { type ConfigStore, openConfig, wouldPiTrust } from "../config/index.ts";
import { honouringCwd, type View } from "./desk.ts";
import { distinct } from "./findings.ts";

export type Rejudged =
  | {
      readonly kind: "judged";
      readonly verdict: Action;
      readonly deciding: readonly Finding[];
      grants(): Grant[];
    }
  /** Part of the call was masked or cut when it was logged. */
  | { readonly kind: "altered" }
  /** The entry does not say what the call was. */
  | { readonly kind: "incomplete" };

const NEEDED = ["toolName", "command", "commandCwd", "path", "input", "skillName", "cwd"] as const;
const ALSO_READ = ["event", "source", "agentName", "invokedToolName"] as const;
const MOST_PROJECTS = 64;
/** Calls share a view of the disk, which grows with each path that it is asked for. */
const CALLS_PER_MOMENT = 200;
const MOST_RECENT = 500;
const LONGEST_KEPT = 1000;

/** Judges logged calls again, each in its own project, by the view's policy and the disk as it is now. */
export async function createRejudge(view: View): Promise<(entry: LoggedDecision) => Rejudged> {
  const analyse = await loadAnalyser();
  const storeOf = remembering<ConfigStore>(MOST_PROJECTS);
  const momentFor = remembering<Moment>(MOST_PROJECTS, CALLS_PER_MOMENT);
  const rejudge = (entry: LoggedDecision): Rejudged => {
    const { cwd = view.place.cwd, agentName, skillName } = entry;
    const moment = momentFor(JSON.stringify([cwd, agentName]), () => {
      const config = storeOf(cwd, () => openProject(view, cwd)).current(agentName);
      return momentOf(honouringCwd({ place: { ...view.place, cwd }, config, analyse }));
    });
    const call = callOf(entry, moment);
    const assessments = [
      ...(skillName === undefined ? [] : [assessSkill(skillName, moment, moment)]),
      ...(call ? [assess(call, moment, moment)] : []),
    ];
    if (assessments.length === 0) return { kind: "incomplete" };
    // Only a running pi knows where it is installed, so the log has to be believed on that.
    const isOwnFile = entry.event === "permission_request.infrastructure_auto_allowed";
    const findings = assessments
      .flatMap(({ verdict }) => verdict.findings)
      .filter(
        ({ action, surface }) => !(isOwnFile && action === "ask" && surface.startsWith("external_directory")),
      );
    const stops = distinct(findings.filter(({ action }) => action !== "allow"));
    const verdict = stops[0]?.action ?? "allow";
    const deciding = findings.filter(({ action }) => action === verdict);
    return { kind: "judged", verdict, deciding, grants: () => suggestGrants(stops, moment.paths) };
  };

  // Agents repeat themselves.
  const recent = remembering<Rejudged>(MOST_RECENT);
  return (entry) => {
    if (NEEDED.some((field) => entry.altered.includes(field))) return { kind: "altered" };
    const key = JSON.stringify([...NEEDED, ...ALSO_READ].map((field) => entry[field]));
    return key.length < LONGEST_KEPT ? recent(key, () => rejudge(entry)) : rejudge(entry);
  };
}

/** Keeps memory flat by starting afresh when it holds `most` values, or has been used `uses` times. */
function remembering<Value>(
  most: number,
  uses: number = Infinity,
): (key: string, make: () => Value) => Value {
  const known = new Map<string, Value>();
  let used = 0;
  return (key, make) => {
    if (known.size >= most || ++used % uses === 0) known.clear();
    const value = known.get(key) ?? make();
    known.set(key, value);
    return value;
  };
}

function openProject({ place, options }: View, cwd: string): ConfigStore {
  if (cwd === place.cwd) return openConfig(place, options);
  const elsewhere = { ...place, cwd };
  return openConfig(elsewhere, {
    ...options,
    projectTrusted: options.projectTrusted && wouldPiTrust(elsewhere),
    substitute: options.substitute?.scope === "global" ? options.substitute : undefined,
  });
}

const NEEDS_PATH = ["read", "write", "edit"];

function callOf(entry: LoggedDecision, { config }: Scene): ToolCall | undefined {
  const { command, commandCwd, path, input, source } = entry;
  const toolName = entry.invokedToolName ?? entry.toolName;
  if (toolName === undefined || source === "skill_input") return undefined;
  if (command !== undefined) {
    const shell = toolName === "bash" ? undefined : config.settings.shellTools[toolName];
    const { commandArgument = "command", workdirArgument = "cwd" } = shell ?? {};
    return { toolName, input: { [commandArgument]: command, [workdirArgument]: commandCwd } };
  }
  const lacksSubject = NEEDS_PATH.includes(toolName) ? path === undefined : toolName === "bash";
  return lacksSubject || (toolName === "mcp" && !input) ? undefined : { toolName, input: { path, ...input } };
}
