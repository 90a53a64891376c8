/** A call to an MCP tool, or to a tool that the host's table does not describe, as accesses. */
import { toolPath } from "@pi-permissions/path-canon";
import {
  mcpResourceTargets,
  mcpTargets,
  mcpToolTargets,
  type PathName,
  pathName,
} from "@pi-permissions/policy-core";
import { readJsonObject } from "../config/watch.ts";
import { attempt } from "../disk.ts";
import type { Tool } from "../host/host.ts";
import { type CallAccesses, type ToolCall, textAt } from "./call.ts";
import type { CallContext } from "./context.ts";
import { fileAccesses } from "./file-tools.ts";
import { pathsIn } from "./path-arguments.ts";

const MCP_PROXY_KEYS = ["tool", "server", "connect", "describe", "search", "arguments", "args", "path"];

export function otherToolAccesses(call: ToolCall, isMcpProxy: boolean, context: CallContext): CallAccesses {
  const { toolName: tool, input } = call;
  const { host } = context;
  const direct = tool.startsWith("mcp__") ? mcpToolTargets(tool, host.serverOf?.(tool)) : undefined;
  const targets = isMcpProxy ? mcpTargets(input, configuredServers(context)) : direct;
  const extracted = host.extractPath?.(tool, input);
  const inArguments = targets ? pathArguments(input, isMcpProxy, context) : [];
  const written = [extracted, ...textsIn(input.path), ...inArguments.map(({ path }) => path)];
  const names = [...new Set(written)].filter((path) => path !== undefined);
  return {
    subject: { kind: "other", path: names[0], target: targets?.[0] },
    inputKeys: [
      ...(isMcpProxy ? MCP_PROXY_KEYS : ["path"]),
      ...(extracted === undefined ? inArguments.map(({ key }) => key) : Object.keys(input)),
    ],
    items: [
      ...names
        .flatMap((name) => possibleFiles(name, context))
        .flatMap((path) => fileAccesses(path, "both", context)),
      targets ? { kind: "mcp", tool, targets } : { kind: "tool", tool },
    ],
  };
}

/** An unknown tool may take one path or a list of them. */
function textsIn(value: unknown): string[] {
  return [value].flat().filter((item): item is string => typeof item === "string" && item !== "");
}

/** A call that names no server reaches every server, so each of them has to allow it. */
export function resourceToolAccesses(
  { toolName: tool, input }: ToolCall,
  { action, serverArgument }: Extract<Tool, { kind: "mcp-resource" }>,
  context: CallContext,
): CallAccesses {
  const named = textAt(input, serverArgument)?.trim();
  const servers = named ? [named] : [...new Set(configuredServers(context))];
  const targets = (servers.length > 0 ? servers : [undefined]).map((server) =>
    mcpResourceTargets(tool, action, server),
  );
  const inArguments = pathArguments(input, false, context);
  return {
    subject: { kind: "other", path: inArguments[0]?.path, target: targets[0]?.[0] },
    inputKeys: [serverArgument, ...inArguments.map(({ key }) => key)],
    items: [
      ...inArguments
        .flatMap(({ path }) => possibleFiles(path, context))
        .flatMap((path) => fileAccesses(path, "read", context)),
      ...targets.map((ofServer) => ({ kind: "mcp", tool, targets: ofServer }) as const),
    ],
  };
}

/** The names of the MCP servers that a proxy or a resource tool may reach. */
function configuredServers({ host, config }: CallContext): string[] {
  return config.scopes.flatMap((scope) => {
    const file = readJsonObject(host.layout[scope].mcpFile);
    return Object.keys(file.mcpServers ?? file["mcp-servers"] ?? {});
  });
}

/** The paths in an MCP call, each with the key of the input that holds it. */
function pathArguments(
  input: ToolCall["input"],
  isMcpProxy: boolean,
  { paths }: CallContext,
): { key: string; path: string }[] {
  return Object.entries(input).flatMap(([key, given]) => {
    // A proxy may take its arguments as an object or as JSON text.
    const value =
      isMcpProxy && typeof given === "string" ? (attempt(() => JSON.parse(given)) ?? given) : given;
    return pathsIn(value, key, paths).map((path) => ({ key, path }));
  });
}

/** An unknown tool may resolve a path as pi's tools do, or pass it to the kernel unchanged. */
function possibleFiles(written: string, { paths }: CallContext): PathName[] {
  const literal = pathName(paths, written, { from: paths.cwd });
  const opened = toolPath(paths, written);
  const likePi = opened.kind === "path" ? { ...pathName(paths, opened.path), written } : literal;
  return likePi.real === literal.real || !written.includes("..") ? [likePi] : [likePi, literal];
}
