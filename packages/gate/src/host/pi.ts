/** Everything that is particular to pi, as one table. */
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { homeDirectory } from "@pi-permissions/path-canon";
import { readJsonObject } from "../config/watch.ts";
import type { Environment, Host, Layout, ProtectedPath, ScopeLayout, Tool } from "./host.ts";
import { type PiShellSettings, piShell } from "./pi-shell.ts";
import { isTrustDecided, wouldPiTrust } from "./pi-trust.ts";

const fileTool = (surface: string): Tool => ({ kind: "file", surface, pathArgument: "path" });
const resourceTool = (action: "list" | "read"): Tool => ({
  kind: "mcp-resource",
  action,
  serverArgument: "server",
});

const TOOLS: Host["tools"] = {
  bash: { kind: "shell", commandArgument: "command" },
  powershell: { kind: "other-shell", commandArgument: "command" },
  ...Object.fromEntries(
    ["read", "write", "edit", "grep", "find", "ls"].map((name) => [name, fileTool(name)]),
  ),
  mcp: { kind: "mcp-proxy" },
  list_mcp_resources: resourceTool("list"),
  list_mcp_resource_templates: resourceTool("list"),
  read_mcp_resource: resourceTool("read"),
  // Typing `/skill:name` loads a skill with no tool call, so it is described as a call of this name.
  "/skill": { kind: "skill", nameArgument: "name" },
};

type ProtectedNames = Readonly<Record<string, Omit<ProtectedPath, "path">>>;

const EXTENSION = { what: "an extension of pi" };
const CREDENTIALS = { what: "pi's credentials", isSecret: true };
const SETTINGS = { what: "pi's settings" };

/** Protected in pi's agent directory, and in the `.pi` of every project, since a subagent may start in any. */
const PROTECTED: ProtectedNames = {
  extensions: { ...EXTENSION, linkTargets: "outside" },
  npm: EXTENSION,
  git: EXTENSION,
  agents: { what: "an agent definition" },
  "settings.json": SETTINGS,
  "mcp.json": SETTINGS,
};

const PROTECTED_IN_AGENT_DIRECTORY: ProtectedNames = {
  ...PROTECTED,
  bin: { what: "a program that pi runs" },
  // pi runs a key in these files as a command if it starts with "!".
  "models.json": SETTINGS,
  "auth.json": CREDENTIALS,
  "mcp-auth.json": CREDENTIALS,
  "trust.json": { what: "pi's trust in projects" },
};

// These ignore case, because a disk may do so, and a directory that does not exist yet has no case on disk.
const PROTECTED_PATTERNS: Host["protectedPatterns"] = [
  {
    pattern: /pi-permission-system[/\\](?:config(?:\.local)?\.json|logs|state)|permission-forwarding/i,
    what: "the permission policy",
    partialOnly: true,
  },
  ...Object.entries(PROTECTED).map(([name, { what }]) => ({
    pattern: new RegExp(String.raw`(?:^|[/\\])\.pi[/\\]+${name.replace(".", "\\.")}(?:[/\\]|$)`, "i"),
    what,
  })),
  { pattern: /(?:^|[/\\])\.pi[/\\]*$/i, what: "pi's files" },
];

const READABLE_IN_AGENT_DIRECTORY = [
  ...["agents", "extensions", "git", "npm", "prompts", "skills", "themes"],
  ...["settings.json", "SYSTEM.md", "APPEND_SYSTEM.md", "AGENTS.md"],
];

const OWN_DIRECTORY = "extensions/pi-permission-system";

/** The table for pi, in one project. `env` may move pi's agent directory. */
export function piHost(options: {
  cwd: string;
  home?: string | undefined;
  env?: Environment | undefined;
  /** The settings of a running pi. Without this function, they are read from its files. */
  settings?: (() => PiShellSettings) | undefined;
}): Host {
  const { cwd, home = homeDirectory(), env = process.env } = options;
  const [agentDir, projectDir] = [agentDirectory(env, home), join(cwd, ".pi")];
  const protectedIn = (directory: string, names: ProtectedNames): ProtectedPath[] =>
    Object.entries(names).map(([name, row]) => ({ path: join(directory, name), ...row }));
  const trustsProject = (): boolean => wouldPiTrust({ cwd, home, agentDir, projectDir });
  const savedSettings = (): PiShellSettings => ({
    ...readJsonObject(join(agentDir, "settings.json")),
    ...(trustsProject() && readJsonObject(join(projectDir, "settings.json"))),
  });
  return {
    name: "pi",
    tools: TOOLS,
    // A codemode script acts only through other tools, and each of those calls is assessed.
    harmlessTools: ["codemode", "tool_search"],
    layout: layoutOf(agentDir, projectDir, home),
    protectedPaths: [
      ...protectedIn(agentDir, PROTECTED_IN_AGENT_DIRECTORY),
      ...protectedIn(projectDir, PROTECTED),
    ],
    protectedPatterns: PROTECTED_PATTERNS,
    infrastructurePaths: [
      ...READABLE_IN_AGENT_DIRECTORY.map((name) => ({ path: join(agentDir, name) })),
      ...["npm", "git"].map((name) => ({ path: join(projectDir, name), noFollow: true })),
    ],
    shellOf: piShell(options.settings ?? savedSettings, home, env),
    trustsProject,
    isTrustDecided: () => isTrustDecided({ cwd, home, agentDir, projectDir }),
  };
}

function layoutOf(agentDir: string, projectDir: string, home: string): Layout {
  const scope = (directory: string, legacyDirectory: string): ScopeLayout => ({
    directory,
    configFile: join(directory, OWN_DIRECTORY, "config.json"),
    localConfigFile: join(directory, OWN_DIRECTORY, "config.local.json"),
    legacyFile: join(legacyDirectory, "pi-permissions.jsonc"),
    agentsDirectory: join(directory, "agents"),
    mcpFile: join(directory, "mcp.json"),
  });
  return {
    global: scope(agentDir, agentDir),
    project: scope(projectDir, join(projectDir, "agent")),
    stateDirectory: join(agentDir, OWN_DIRECTORY, "state"),
    spareStateDirectory: join(home, ".local/state/pi-permission-system"),
    logDirectory: join(agentDir, OWN_DIRECTORY, "logs"),
    forwardingDirectory: join(agentDir, "sessions/permission-forwarding"),
  };
}

/** Where pi keeps its own files. */
export function agentDirectory(env: Environment, home: string): string {
  const chosen = env.PI_CODING_AGENT_DIR;
  if (!chosen) return join(home, ".pi", "agent");
  if (chosen.startsWith("file://")) return fileURLToPath(chosen);
  return /^~($|[/\\])/.test(chosen) ? join(home, chosen.slice(1)) : resolve(chosen);
}
