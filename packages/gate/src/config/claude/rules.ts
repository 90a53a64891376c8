/** Translates one rule of Claude Code. An allow never comes out wider, and a narrower ask or deny says so. */
import type { Action } from "@pi-permissions/policy-core";
import { translateCommand } from "./commands.ts";
import { translatePath } from "./paths.ts";
import { leftOut, type Translation, toRules } from "./translation.ts";

/** The surfaces that a rule with no specifier is about. */
const TOOLS: ReadonlyMap<string, readonly string[]> = new Map([
  ["Bash", ["bash"]],
  ["Read", ["read", "grep", "find", "ls"]],
  ["Edit", ["edit", "write"]],
  ["MultiEdit", ["edit"]],
  ["Write", ["write"]],
  ["Grep", ["grep"]],
  ["Glob", ["find"]],
  ["LS", ["ls"]],
  ["Skill", ["skill"]],
]);

/** `root` is where a path with one leading slash starts. */
export function translateRule(text: string, action: Action, root: string): Translation {
  const [, tool, written = ""] = /^([\w*.-]+)(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
  if (tool === undefined) return leftOut("it is not of the form Tool or Tool(specifier)");
  const specifier = written.trim();
  const isBare = specifier === "" || specifier === "*";
  if (tool.startsWith("mcp__")) return translateMcp(tool, isBare, action);
  if (tool === "WebFetch") return translateFetch(specifier, action);
  const surfaces = TOOLS.get(tool);
  if (!surfaces) return leftOut(tool.includes("*") ? "it names no one tool" : "pi has no such tool");
  if (text.trim().endsWith("()") && action === "allow" && isBare) return leftOut("its specifier is empty");
  if (isBare) return toRules(surfaces, ["*"], action);
  if (tool === "Bash") return translateCommand(specifier, action);
  if (tool === "Skill") return translateSkill(specifier, action);
  if (action === "allow") return translateAllowedPath(tool, specifier, root);
  return translatePath(specifier, action, root, () => restricted(tool, action) ?? surfaces);
}

function translateFetch(specifier: string, action: Action): Translation {
  return specifier.startsWith("domain:")
    ? translateHost(specifier.slice("domain:".length).trim(), action)
    : leftOut('pi has no such tool, and only a "domain:" becomes a rule on network');
}

function translateAllowedPath(tool: string, specifier: string, root: string): Translation {
  if (tool !== "Read" && tool !== "Edit")
    return leftOut("Claude Code ignores it too, because only Read and Edit take a path");
  const [own, outside] =
    tool === "Read" ? [["read"], "external_directory_read"] : [["edit", "write"], "external_directory"];
  const { rules, why } = translatePath(specifier, "allow", root, (mayBeOutside) =>
    mayBeOutside ? [...own, outside] : own,
  );
  // To list or search what a directory holds, the agent names the directory itself.
  const directories = rules
    .filter(({ surface, pattern }) => surface === "external_directory_read" && pattern.endsWith("/*"))
    .map((rule) => ({ ...rule, pattern: rule.pattern.slice(0, -2) || "/" }));
  return { rules: specifier.endsWith("/**") ? [...rules, ...directories] : rules, why };
}

/** These surfaces also hold for shell commands. A file that Claude Code may not read, it may not write either. */
function restricted(tool: string, action: Action): string[] | undefined {
  if (tool === "Read") return [action === "deny" ? "path" : "path_read"];
  return /Edit|Write/.test(tool) ? ["path_write"] : undefined;
}

function translateSkill(specifier: string, action: Action): Translation {
  const [, name = "", rest = ""] = /^\/?(\S+?)(:\*|\s.*)?$/s.exec(specifier) ?? [];
  if (action !== "allow") return toRules(["skill"], rest === ":*" ? [name, `${name}:*`] : [name], action);
  if (/[*?]/.test(name) || !/^(?::\*| \*)?$/.test(rest))
    return leftOut("an allow here names one whole skill");
  return toRules(["skill"], [name], action);
}

function translateMcp(name: string, isBare: boolean, action: Action): Translation {
  const [, server = "", tool = "*"] = /^mcp__(.*?)(?:__(.+))?$/.exec(name) ?? [];
  if (!isBare) return leftOut("a rule here does not look at the arguments of an MCP tool");
  if (server === "") return leftOut("it names no server");
  if (action === "allow" && server.includes("*"))
    return leftOut("Claude Code ignores it too, as it names no server");
  // pi writes the other characters of a name as underscores.
  const inPi = (text: string): string => text.replace(/[^\w*]/g, "_");
  return toRules(["mcp"], [...new Set([`${server}:${tool}`, `${inPi(server)}:${inPi(tool)}`])], action);
}

export function translateHost(host: string, action: Action): Translation {
  if (!/^(?:[\p{L}\p{N}*._-]+|\[[\da-f:]+\])(?::\d+)?$/iu.test(host))
    return leftOut("it does not name a host");
  if (action !== "allow")
    return toRules(
      ["network"],
      [host],
      action,
      "outside the sandbox, it holds only for hosts that a command shows",
    );
  if (host !== "*" && host.replace(/^\*\./, "").includes("*"))
    return leftOut('its wildcard would match more here, where "*" also matches dots');
  if (/^(?:localhost\.?|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/i.test(host))
    return leftOut("without a port, it would open every server on this machine to the sandbox");
  return toRules(["network"], [host], action);
}
