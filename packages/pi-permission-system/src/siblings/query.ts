/** Answers other extensions' questions about the policy, with the same gate that decides the calls. */
import { type AssessOptions, findingFor, type Gate, isClearedByYolo } from "@pi-permissions/gate";
import { catchAll, type Finding, type Surface, surfaceOf } from "@pi-permissions/policy-core";
import type { PermissionCheck, PermissionQuery } from "./api.ts";

/** `optionsFor` gives the session's grants, and its active agent if none is named. */
export function createQuery(gate: Gate, optionsFor: (agent?: string) => AssessOptions): PermissionQuery {
  return {
    checkPermission(surface, value, agentName) {
      const options = optionsFor(agentName);
      const finding = findingFor(gate, surface, value, options);
      const { settings } = gate.config.current(options.agent);
      const isYolo = isClearedByYolo({ action: finding.action, findings: [finding] }, settings, gate.mode());
      return checkOf(surface, value, finding, isYolo);
    },
    getToolPermission: (tool, agentName) =>
      catchAll(gate.config.current(optionsFor(agentName).agent).policy, tool).action,
  };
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
