/** A call to any tool but a shell, as accesses. */
import { contains, toolPath } from "@pi-permissions/path-canon";
import {
  type Access,
  type Direction,
  mayDenyBeneath,
  mcpTargets,
  mcpToolTargets,
  type PathName,
  pathName,
} from "@pi-permissions/policy-core";
import { type Reading, type ToolCall, textAt } from "./call.ts";
import { isInfrastructure } from "./infrastructure.ts";
import { configuredServers } from "./mcp-servers.ts";
import { createGuard } from "./protected.ts";
import type { Moment } from "./scene.ts";

/** pi's own tools that take a path, and what each does with it. */
export const FILE_TOOLS: ReadonlyMap<string, Direction> = new Map<string, Direction>([
  ["read", "read"],
  ["grep", "read"],
  ["find", "read"],
  ["ls", "read"],
  ["write", "write"],
  ["edit", "both"],
]);

const MCP_PROXY_KEYS = ["tool", "server", "connect", "describe", "search", "arguments", "args", "path"];

export function readToolCall(call: ToolCall, moment: Moment): Reading {
  const direction = FILE_TOOLS.get(call.toolName);
  if (direction) return readFileCall(call, direction, moment);
  return call.toolName === "powershell" ? readPowerShellCall(call) : readOtherCall(call, moment);
}

function readFileCall({ toolName, input }: ToolCall, direction: Direction, moment: Moment): Reading {
  const given = textAt(input, "path");
  const written = given ?? ".";
  const opened = toolPath(moment.paths, written, { variants: toolName === "read" });
  if (opened.kind === "invalid") {
    const why = `it is not a usable path: ${opened.why}`;
    const refusal: Access = { kind: "caution", caution: "refused", value: written, why };
    return { gist: { kind: "file", path: written, real: written }, accesses: [refusal], keys: ["path"] };
  }
  const path = { ...pathName(moment.paths, opened.path), written };
  const skill = toolName === "read" ? skillHolding(path, moment) : undefined;
  const infrastructure = direction === "read" && path.outside && isInfrastructure(path, toolName, moment);
  const mayLeak = toolName === "grep" && path.directory && mayMeetDenied(path, moment);
  return {
    gist: { kind: "file", path: written, real: path.real, skill },
    accesses: [
      ...(skill === undefined ? [] : [{ kind: "skill", name: skill } as const]),
      ...fileAccesses(path, direction, moment, infrastructure),
      { kind: "tool", tool: toolName, path: given === undefined ? undefined : path },
    ],
    keys: ["path"],
    searches: mayLeak ? [opened.path] : [],
  };
}

function mayMeetDenied(root: PathName, { policy }: Moment): boolean {
  const deniesByName = policy.rules.some(({ surface, action }) => surface === "grep" && action === "deny");
  return deniesByName || mayDenyBeneath(policy, root, "read");
}

/** PowerShell is not Bash, so its text is matched whole and its paths are not analysed. */
function readPowerShellCall({ input }: ToolCall): Reading {
  const command = textAt(input, "command") ?? "";
  const span = { start: 0, end: command.length };
  return {
    gist: { kind: "command", command },
    accesses: [{ kind: "tool", tool: "powershell", text: command, span }],
    keys: ["command"],
  };
}

function readOtherCall(call: ToolCall, moment: Moment): Reading {
  const { toolName: tool, input } = call;
  const targets = targetsOf(call, moment);
  const extracted = moment.host?.extractPath(tool, input);
  const written = [extracted, textAt(input, "path"), tool === "mcp" ? proxiedPath(input) : undefined];
  const names = [...new Set(written)].filter((path) => path !== undefined);
  return {
    gist: { kind: "other", path: names[0], target: targets?.[0] },
    accesses: [
      ...names
        .flatMap((name) => possibleFiles(name, moment))
        .flatMap((path) => fileAccesses(path, "both", moment)),
      targets ? { kind: "mcp", tool, targets } : { kind: "tool", tool },
    ],
    keys: [
      ...(tool === "mcp" ? MCP_PROXY_KEYS : ["path"]),
      ...(extracted === undefined ? [] : Object.keys(input)),
    ],
  };
}

function targetsOf({ toolName, input }: ToolCall, moment: Moment): string[] | undefined {
  if (toolName === "mcp") return mcpTargets(input, configuredServers(moment));
  return toolName.startsWith("mcp__") ? mcpToolTargets(toolName, moment.host?.serverOf(toolName)) : undefined;
}

/** A proxy may take its arguments as an object or as JSON text. */
function proxiedPath(input: ToolCall["input"]): string | undefined {
  const given = input.arguments ?? input.args;
  try {
    return textAt(Object(typeof given === "string" ? JSON.parse(given) : given), "path");
  } catch {
    return undefined;
  }
}

/** Another extension's tool may read a spelling as pi's tools do, or hand it to the kernel as it is. */
function possibleFiles(written: string, { paths }: Moment): PathName[] {
  const literal = pathName(paths, written);
  const opened = toolPath(paths, written);
  const likePi = opened.kind === "path" ? { ...pathName(paths, opened.path), written } : literal;
  return likePi.real === literal.real || !written.includes("..") ? [likePi] : [likePi, literal];
}

function fileAccesses(
  path: PathName,
  direction: Direction,
  moment: Moment,
  infrastructure = false,
): Access[] {
  const accesses: Access[] = [{ kind: "path", direction, path, infrastructure }];
  if (moment.paths.resolve(path.absolute).kind === "unresolved") {
    accesses.push({ kind: "partial-path", direction, sources: [path.written], prefix: "", suffix: "" });
  }
  return direction === "read" ? accesses : [...accesses, ...createGuard(moment).check(path, "entry")];
}

/** A skill is its directory if it has a `SKILL.md` there, and otherwise just its file. */
function skillHolding({ real }: PathName, { host, paths }: Moment): string | undefined {
  const holders = (host?.skills() ?? [])
    .map(({ name, filePath, baseDir }) => ({
      name,
      root: paths.resolve(filePath.endsWith("SKILL.md") ? baseDir : filePath).path,
    }))
    .filter(({ root }) => contains(root, real, paths.flavour));
  return holders.sort((a, b) => b.root.length - a.root.length)[0]?.name;
}
