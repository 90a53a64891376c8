import { dirname, join, resolve, sep } from "node:path";
import type { ExtensionAPI, ExtensionContext, ToolInfo } from "@earendil-works/pi-coding-agent";
import { expandHome } from "@pi-permissions/path-canon";
import type { HostFacts, Skill } from "../access/index.ts";
import type { Place } from "../config/index.ts";
import type { Loader } from "./loader.ts";
import type { Registrations } from "./service.ts";

export interface FactSources {
  readonly pi: ExtensionAPI;
  readonly place: Place;
  readonly registered: Registrations;
  readonly context: ExtensionContext;
  readonly loader: Loader;
}

export function hostFacts({ pi, place, registered, context, loader }: FactSources): HostFacts {
  // Tools come and go as servers connect, so they are looked up for each call.
  const tool = (name: string): ToolInfo | undefined => pi.getAllTools().find((info) => info.name === name);
  let extensions: string[] | undefined;
  return {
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
    skills: () => listedSkills(pi),
    extensionPaths: () => (extensions ??= [loader.packagesDirectory, ...localExtensions(pi, place)]),
    installPaths: () => [loader.piDirectory, ...globalModules(loader.piDirectory)],
    isProjectTrusted: () => context.isProjectTrusted(),
  };
}

function listedSkills(pi: ExtensionAPI): Skill[] {
  return pi
    .getCommands()
    .filter(({ source }) => source === "skill")
    .map(({ name, sourceInfo: { path } }) => ({
      name: name.replace(/^skill:/, ""),
      filePath: path,
      baseDir: dirname(path),
    }));
}

/** Those that the settings name by a path. pi installs the others into its own directories. */
function localExtensions(pi: ExtensionAPI, { agentDir, home }: Place): string[] {
  const { extensions = [], packages = [] } = pi.getSettings();
  return [...extensions, ...packages.map((entry) => (typeof entry === "string" ? entry : entry.source))]
    .filter((source) => /^(?:[./~]|[a-z]:[/\\])/i.test(source))
    .map((source) => resolve(agentDir, expandHome(source, home)));
}

/** Those beside Node itself, and those that pi was installed into. */
function globalModules(piDirectory: string): string[] {
  const prefix =
    process.platform === "win32" ? dirname(process.execPath) : join(process.execPath, "../../lib");
  const marker = `${sep}node_modules${sep}`;
  const end = piDirectory.indexOf(marker);
  return [join(prefix, "node_modules"), ...(end < 0 ? [] : [piDirectory.slice(0, end + marker.length - 1)])];
}
