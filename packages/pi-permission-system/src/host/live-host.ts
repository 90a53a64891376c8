/** The parts of the gate's table for pi that only a running pi can fill in. */
import { dirname, join, resolve, sep } from "node:path";
import type { ExtensionAPI, ToolInfo } from "@earendil-works/pi-coding-agent";
import { type Host, piHost } from "@pi-permissions/gate";
import { expandHome, homeDirectory } from "@pi-permissions/path-canon";
import type { Registrations } from "../siblings/service.ts";
import type { Loader } from "./loader.ts";

export function liveHost(pi: ExtensionAPI, cwd: string, registered: Registrations, loader: Loader): Host {
  const host = piHost({ cwd, settings: () => pi.getSettings() });
  // Tools come and go as servers connect, so they are looked up for each call.
  const tool = (name: string): ToolInfo | undefined => pi.getAllTools().find((info) => info.name === name);
  let extensions: string[] | undefined;
  return {
    ...host,
    bashTakesCwd: () =>
      "cwd" in ((tool("bash")?.parameters as { properties?: object } | undefined)?.properties ?? {}),
    serverOf(name) {
      const namespace = tool(name)?.namespace;
      return namespace?.aliases?.[0] ?? namespace?.name.replace(/^mcp__/, "");
    },
    extractPath(name, input) {
      const path = registered.extractors.get(name)?.(input as Record<string, unknown>);
      return typeof path === "string" && path !== "" ? path : undefined;
    },
    skills: () =>
      pi
        .getCommands()
        .filter(({ source }) => source === "skill")
        .map(({ name, sourceInfo }) => ({ name: name.replace(/^skill:/, ""), file: sourceInfo.path })),
    extensionPaths: () =>
      (extensions ??= [loader.packagesDirectory, ...localExtensions(pi, host.layout.global.directory)]),
    installPaths: () => [loader.piDirectory, ...globalModules(loader.piDirectory)],
  };
}

/** The extensions that pi's settings name by a path. pi installs the others into its own directories. */
function localExtensions(pi: ExtensionAPI, agentDir: string): string[] {
  const { extensions = [], packages = [] } = pi.getSettings();
  return [...extensions, ...packages.map((entry) => (typeof entry === "string" ? entry : entry.source))]
    .filter((source) => /^(?:[./~]|[a-z]:[/\\])/i.test(source))
    .map((source) => resolve(agentDir, expandHome(source, homeDirectory())));
}

/** The `node_modules` beside Node itself, and the one that pi was installed into. */
function globalModules(piDirectory: string): string[] {
  const prefix =
    process.platform === "win32" ? dirname(process.execPath) : join(process.execPath, "../../lib");
  const marker = `${sep}node_modules${sep}`;
  const end = piDirectory.indexOf(marker);
  return [join(prefix, "node_modules"), ...(end < 0 ? [] : [piDirectory.slice(0, end + marker.length - 1)])];
}
