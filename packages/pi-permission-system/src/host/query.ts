/** Answers other extensions' questions about the policy, on the same code as the gate. */
import { expandHome } from "@pi-permissions/path-canon";
import { catchAll, type Finding, lookup, pathName } from "@pi-permissions/policy-core";
import { assess, FILE_TOOLS, momentOf, type Scene } from "../access/index.ts";
import { isYoloClearable } from "../ask/provenance.ts";
import type { PermissionCheck, PermissionQuery } from "./api.ts";

const PATH_SURFACE = /^(?:path|external_directory)(?:_read|_write)?$/;

export function createQuery(sceneOf: (agentName?: string) => Scene): PermissionQuery {
  return {
    checkPermission(surface, value, agentName) {
      const scene = sceneOf(agentName);
      const finding =
        surface === "bash" && value ? onCommand(value, scene) : onSurface(surface, value, scene);
      return checkOf(surface, value, finding, scene.config.settings.yoloMode);
    },
    getToolPermission: (tool, agentName) => catchAll(sceneOf(agentName).config.policy, tool).action,
  };
}

/** The strictest finding on any command of the line. Its paths belong to other surfaces. */
function onCommand(command: string, scene: Scene): Finding {
  const findings = assess({ toolName: "bash", input: { command } }, scene).verdict.findings.filter(
    ({ access }) => access.kind !== "path" && access.kind !== "partial-path",
  );
  const strictest = ["deny", "ask", "allow"].flatMap((action) =>
    findings.filter((found) => found.action === action),
  );
  return strictest[0] ?? onSurface("bash", command, scene);
}

function onSurface(surface: string, value: string | undefined, scene: Scene): Finding {
  const { paths, policy, grants } = momentOf(scene);
  if (!value || !(PATH_SURFACE.test(surface) || FILE_TOOLS.has(surface))) {
    return lookup(policy, surface, value || (surface === "mcp" ? "mcp_status" : "*"), grants);
  }
  return lookup(policy, surface, pathName(paths, expandHome(value, paths.home)), grants);
}

function checkOf(
  surface: string,
  value: string | undefined,
  finding: Finding,
  yoloMode: boolean,
): PermissionCheck {
  const { rule } = finding;
  const isYolo = yoloMode && finding.action === "ask" && isYoloClearable(finding);
  const isDefault = rule.surface === "*" || (rule.origin === "builtin" && rule.pattern === "*");
  return {
    toolName: surface,
    state: isYolo ? "allow" : finding.action,
    source: rule.origin === "session" ? "session" : sourceOf(surface, isDefault),
    origin: isYolo ? "yolo" : rule.origin,
    ...(!isDefault && { matchedPattern: rule.pattern }),
    ...(rule.reason !== undefined && { reason: rule.reason }),
    ...(surface === "bash" && value && { command: finding.surface === "bash" ? finding.value : value }),
    ...(surface === "mcp" && { target: finding.value }),
  };
}

function sourceOf(surface: string, isDefault: boolean): PermissionCheck["source"] {
  if (surface === "bash" || surface === "skill") return surface;
  if (PATH_SURFACE.test(surface) || surface === "unresolved") return "special";
  if (FILE_TOOLS.has(surface)) return "tool";
  if (isDefault) return "default";
  return surface === "mcp" ? "mcp" : "tool";
}
