import { loadAnalyser } from "@pi-permissions/bash-access-intent";
import { type Action, type Finding, type Grant, suggestGrants } from "@pi-permissions/policy-core";
import type { LoggedDecision } from "@pi-permissions/review-log";
import { assess, assessSkill, type Scene, type ToolCall } from "../access/index.ts";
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
const MOST_RECENT = 500;
const LONGEST_KEPT = 1000;

/** Judges logged calls again, each in its own project, by the view's policy and the disk as it is now. */
export async function createRejudge(view: View): Promise<(entry: LoggedDecision) => Rejudged> {
  const analyse = await loadAnalyser();
  const stores = new Map<string, ConfigStore>();
  const sceneOf = ({ cwd = view.place.cwd, agentName }: LoggedDecision): Scene => {
    if (stores.size > MOST_PROJECTS) stores.clear();
    const store = stores.get(cwd) ?? openProject(view, cwd);
    stores.set(cwd, store);
    return honouringCwd({ place: { ...view.place, cwd }, config: store.current(agentName), analyse });
  };

  const rejudge = (entry: LoggedDecision): Rejudged => {
    const scene = sceneOf(entry);
    const call = callOf(entry, scene);
    const assessments = [
      ...(entry.skillName === undefined ? [] : [assessSkill(entry.skillName, scene)]),
      ...(call ? [assess(call, scene)] : []),
    ];
    const [first] = assessments;
    if (!first) return { kind: "incomplete" };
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
    return { kind: "judged", verdict, deciding, grants: () => suggestGrants(stops, first.moment.paths) };
  };

  // Agents repeat themselves, and one pass over the log is one moment.
  const recent = new Map<string, Rejudged>();
  return (entry) => {
    if (NEEDED.some((field) => entry.altered.includes(field))) return { kind: "altered" };
    const key = JSON.stringify([...NEEDED, ...ALSO_READ].map((field) => entry[field]));
    const result = recent.get(key) ?? rejudge(entry);
    if (recent.size >= MOST_RECENT) recent.clear();
    if (key.length < LONGEST_KEPT) recent.set(key, result);
    return result;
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
