/** Answers other extensions' questions about the policy, with the same gate that decides the calls. */
import { type AssessOptions, type Gate, isByMode, isClearedByYolo, underMode } from "@pi-permissions/gate";
import { createPaths, expandHome } from "@pi-permissions/path-canon";
import {
  catchAll,
  type Finding,
  lookup,
  pathName,
  type Surface,
  surfaceOf,
} from "@pi-permissions/policy-core";
import type { PermissionCheck, PermissionQuery } from "./api.ts";

/** `optionsFor` gives the session's grants, and its active agent if none is named. */
export function createQuery(gate: Gate, optionsFor: (agent?: string) => AssessOptions): PermissionQuery {
  return {
    checkPermission(surface, value, agentName) {
      const options = optionsFor(agentName);
      const onLine = surface === "bash" && value ? strictestCommand(value, gate, options) : undefined;
      const finding = onLine ?? withMode(onSurface(surface, value, gate, options), gate);
      const { settings } = gate.config.current(options.agent);
      const isYolo = isClearedByYolo({ action: finding.action, findings: [finding] }, settings, gate.mode());
      return checkOf(surface, value, finding, isYolo);
    },
    getToolPermission: (tool, agentName) =>
      catchAll(gate.config.current(optionsFor(agentName).agent).policy, tool).action,
  };
}

function withMode(finding: Finding, { mode, host }: Gate): Finding {
  const { findings } = underMode(
    { action: finding.action, findings: [finding] },
    [finding.access],
    mode(),
    host,
  );
  return findings.find(isByMode) ?? finding;
}

const isByContainment = ({ action, rule }: Finding) => action === "allow" && rule.pattern === "@contained";

/** The strictest finding on any command of the line. Its paths belong to other surfaces. */
function strictestCommand(command: string, gate: Gate, options: AssessOptions): Finding | undefined {
  const { verdict } = gate.assessSync({ toolName: "bash", input: { command } }, options);
  const findings = verdict.findings
    .filter((found) => isByMode(found) || !["path", "partial-path"].includes(found.access.kind))
    // The extension that asks may run the command itself, where nothing contains it.
    .map((found): Finding => (isByContainment(found) ? { ...found, action: "ask" } : found));
  return ["deny", "ask", "allow"].flatMap((action) => findings.filter((found) => found.action === action))[0];
}

function onSurface(
  surface: string,
  value: string | undefined,
  gate: Gate,
  { agent, grants }: AssessOptions,
): Finding {
  const { policy } = gate.config.current(agent);
  const { kind, direction } = surfaceOf(surface);
  if (!value || !direction)
    return lookup(policy, surface, value || (kind === "mcp" ? "mcp_status" : "*"), grants);
  const paths = { ...createPaths({ cwd: gate.cwd, home: gate.home }), projects: gate.projects };
  return lookup(policy, surface, pathName(paths, expandHome(value, gate.home), { from: paths.cwd }), grants);
}

/** The `source` of an answer that a rule gave, and of one that the default gave. */
const SOURCES: Readonly<
  Record<Surface["kind"], readonly [PermissionCheck["source"], PermissionCheck["source"]]>
> = {
  bash: ["bash", "bash"],
  skill: ["skill", "skill"],
  path: ["special", "special"],
  external_directory: ["special", "special"],
  unresolved: ["special", "special"],
  irreversible: ["special", "special"],
  network: ["special", "special"],
  unsandboxed: ["special", "special"],
  "file-tool": ["tool", "tool"],
  tool: ["tool", "default"],
  mcp: ["mcp", "default"],
};

function checkOf(
  surface: string,
  value: string | undefined,
  finding: Finding,
  isYolo: boolean,
): PermissionCheck {
  const { rule } = finding;
  const isDefault = rule.surface === "*" || (rule.origin === "builtin" && rule.pattern === "*");
  return {
    toolName: surface,
    state: isYolo ? "allow" : finding.action,
    source: rule.origin === "session" ? "session" : SOURCES[surfaceOf(surface).kind][isDefault ? 1 : 0],
    origin: isYolo ? "yolo" : rule.origin,
    ...(!isDefault && { matchedPattern: rule.pattern }),
    ...(rule.reason !== undefined && { reason: rule.reason }),
    ...(surface === "bash" && value && { command: finding.surface === "bash" ? finding.value : value }),
    ...(surface === "mcp" && { target: finding.value }),
  };
}
