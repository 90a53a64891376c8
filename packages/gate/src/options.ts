/** Checks a caller's options. In plain JavaScript, a slip in one would otherwise make rules lapse with no error. */
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { absoluteDirectory } from "@pi-permissions/path-canon";
import { surfaceOf } from "@pi-permissions/policy-core";
import type { ConfigOptions } from "./config/files.ts";
import type { Host, Tool } from "./host/host.ts";

/** Whether the project's files are read in each mode. */
const READS_PROJECT: Readonly<Record<NonNullable<ConfigOptions["projectFiles"]>, boolean>> = {
  trusted: true,
  "as-is": true,
  "tighten-only": true,
  ignored: false,
  "global-only": false,
  "project-only": true,
};

/** Returns the project's directory, made absolute. */
export function checkOptions(
  options: ConfigOptions & { readonly cwd: string; readonly sandboxStatus?: unknown },
): string {
  if (typeof options?.cwd !== "string")
    throw new TypeError('openGate needs "cwd", the project\'s directory.');
  const { projectFiles = "trusted", otherProjects = [], substitute } = options;
  if (!Object.hasOwn(READS_PROJECT, projectFiles))
    throw new TypeError(`"projectFiles" must be one of ${Object.keys(READS_PROJECT).join(", ")}.`);
  if (!Array.isArray(otherProjects)) throw new TypeError('"otherProjects" must be a list of directories.');
  for (const directory of otherProjects) absoluteDirectory(directory, "otherProjects");
  if (
    substitute &&
    (!["global", "project"].includes(substitute.scope) || typeof substitute.file !== "string")
  )
    throw new TypeError('"substitute" needs a "file", and the "scope" global or project.');
  if (!["undefined", "function"].includes(typeof options.sandboxStatus))
    throw new TypeError('"sandboxStatus" must be a function.');
  const cwd = resolve(absoluteDirectory(options.cwd, "cwd"));
  if (READS_PROJECT[projectFiles] && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new TypeError(`The project's policy cannot be found, because ${cwd} is not a directory.`);
  return cwd;
}

const NAMED_ARGUMENT: Readonly<Record<Tool["kind"], string | undefined>> = {
  shell: "commandArgument",
  "other-shell": "commandArgument",
  file: "pathArgument",
  skill: "nameArgument",
  "mcp-proxy": undefined,
  "mcp-resource": "serverArgument",
};

export function checkTools(tools: Host["tools"]): void {
  for (const [name, tool] of Object.entries(tools)) {
    const fault = faultOf(tool);
    if (fault) throw new TypeError(`The host's tool "${name}" needs ${fault}.`);
  }
}

function faultOf(tool: Tool): string | undefined {
  if (!Object.hasOwn(NAMED_ARGUMENT, tool?.kind))
    return `a "kind", which is one of ${Object.keys(NAMED_ARGUMENT).join(", ")}`;
  const argument = NAMED_ARGUMENT[tool.kind];
  if (argument && typeof tool[argument as keyof Tool] !== "string") return `a "${argument}"`;
  if (tool.kind === "file" && surfaceOf(tool.surface).kind !== "file-tool")
    return 'a "surface" that is a file tool, such as read, write or edit';
  return undefined;
}
