/** Says which accesses may change something. In doubt, they do. */
import { type Access, surfaceOf } from "@pi-permissions/policy-core";
import type { Host } from "../host/host.ts";

/** Whether the access may change anything, in the project or elsewhere, or asks for more than the sandbox gives. */
export function mayChange(access: Access, host: Host): boolean {
  switch (access.kind) {
    case "path":
      return access.direction !== "read" || access.loads === true;
    case "tool":
    case "mcp":
      return !isReadingTool(access.tool, host);
    case "network":
      return access.forwarded === true;
    case "unsandboxed":
      return access.needsHuman === true;
    case "caution":
      return access.caution !== "reaches-denied";
    case "irreversible":
      return true;
    case "command":
    case "partial-path":
    case "unresolved":
    case "skill":
      return mayWriteUnnamedFiles(access);
  }
}

function isReadingTool(name: string, { tools, harmlessTools = [] }: Host): boolean {
  const { kind, direction } = surfaceOf(name);
  return (
    (kind === "file-tool" && direction === "read") ||
    tools[name]?.kind === "mcp-resource" ||
    harmlessTools.includes(name)
  );
}

/** Whether the access may write files that no path access of its call names. */
export function mayWriteUnnamedFiles(access: Access): boolean {
  switch (access.kind) {
    case "command":
      return access.hijack !== undefined || !access.readOnly;
    case "partial-path":
      return access.direction !== "read";
    case "caution":
      return access.caution === "syntax";
    case "tool":
    case "mcp":
    case "unresolved":
      return true;
    case "path":
    case "skill":
      return false;
    default:
      // An access that only says more about a command or a path adds no write of its own.
      return false;
  }
}
