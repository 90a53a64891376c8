/** A PreToolUse hook for Claude Code that decides each tool call by the user's pi-permissions policy. */
import { resolve } from "node:path";
import { json } from "node:stream/consumers";
import type { Host } from "@pi-permissions/gate";

// Claude Code lets a call run when its hook crashes, unless the exit code is 2.
process.on("uncaughtException", (error) => {
  console.error(`Blocked, because the permission check failed: ${error}`);
  process.exit(2);
});

const TOOLS: Host["tools"] = {
  Bash: { kind: "shell", commandArgument: "command", workdirArgument: "workdir" },
  Read: { kind: "file", surface: "read", pathArgument: "file_path" },
  Write: { kind: "file", surface: "write", pathArgument: "file_path" },
  Edit: { kind: "file", surface: "edit", pathArgument: "file_path" },
  NotebookEdit: { kind: "file", surface: "edit", pathArgument: "notebook_path" },
  Grep: { kind: "file", surface: "grep", pathArgument: "path" },
  Glob: { kind: "file", surface: "find", pathArgument: "path" },
  Skill: { kind: "skill", nameArgument: "skill" },
};
const SETTINGS = /(?:^|[/\\])(?:\.claude(?:[/\\]+settings[\w.]*\.json)?|\.claude\.json|\.mcp\.json)$/i;

// The gate is imported after the handler above is in place, so that a broken install blocks too.
const { blockingFindings, openGate, piHost } = await import("@pi-permissions/gate");
const { tool_name: toolName, tool_input: given, cwd } = Object(await json(process.stdin));
const tool = TOOLS[toolName];
const isSearch = tool?.kind === "file" && tool.pathArgument === "path";
const needed = tool?.kind === "shell" ? "command" : tool?.kind === "file" && !isSearch && tool.pathArgument;
if (typeof cwd !== "string" || Object(given) !== given || (needed && typeof given[needed] !== "string"))
  throw new Error("the input is not a whole tool call");

// `cwd` follows the shell's `cd`, while the project stays where Claude Code was started.
const project = process.env.CLAUDE_PROJECT_DIR || cwd;
const moved = cwd === project ? undefined : cwd;
const input = tool?.kind === "shell" ? { ...given, workdir: moved } : { ...given };
if (moved && tool?.kind === "file" && !/^~(?:\/|$)/.test(given[tool.pathArgument]))
  input[tool.pathArgument] = resolve(moved, given[tool.pathArgument] ?? "");

const pi = piHost({ cwd: project });
const host: Partial<Host> = {
  tools: TOOLS,
  protectedPaths: [...pi.protectedPaths, { path: import.meta.filename, what: "the permission hook" }],
  protectedPatterns: [...pi.protectedPatterns, { pattern: SETTINGS, what: "Claude Code's settings" }],
};
const { verdict } = await (await openGate({ cwd: project, host })).assess({ toolName, input });
const reasons = blockingFindings(verdict).map(({ value, rule, note }) => {
  const where = rule.file ? ` in ${rule.file}:${rule.line}` : "";
  return `${JSON.stringify(value.slice(0, 200))}: ${note ?? `${rule.surface} rule "${rule.pattern}"${where}`}`;
});
const hookSpecificOutput = {
  hookEventName: "PreToolUse",
  permissionDecision: verdict.action,
  permissionDecisionReason: reasons.slice(0, 5).join("; ") || "The policy allows it.",
};
console.log(JSON.stringify({ hookSpecificOutput }));
