import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ConfigScope, scopeDirectory } from "../config/index.ts";
import type { Scene } from "./scene.ts";

/** The names of the MCP servers that a proxy tool may reach. */
export function configuredServers({ place, host }: Scene): string[] {
  const scopes: ConfigScope[] = host?.isProjectTrusted() === false ? ["global"] : ["global", "project"];
  return scopes.flatMap((scope) => serversIn(join(scopeDirectory(place, scope), "mcp.json")));
}

/** A file that cannot be read gives the proxy no servers either. */
function serversIn(file: string): string[] {
  try {
    const config = JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
    return Object.keys(config.mcpServers ?? config["mcp-servers"] ?? {});
  } catch {
    return [];
  }
}
