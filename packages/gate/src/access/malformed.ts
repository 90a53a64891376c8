/** Finds the arguments that do not have the shape that the tool's row describes. No rule could be applied to them. */
import type { CautionAccess } from "@pi-permissions/policy-core";
import type { Tool } from "../host/host.ts";
import type { ToolCall } from "./call.ts";

interface Argument {
  readonly name: string | undefined;
  readonly isRequired?: boolean;
  /** Whether a list of words is as good as a string. */
  readonly takesList?: boolean;
}

/** With no path, these search or list the project. */
const DEFAULTS_TO_PROJECT = ["grep", "find", "ls"];

/** `isOwn` is false for a tool that only the config describes. Such a tool may have other uses than commands. */
function argumentsOf(tool: Tool, isOwn: boolean): Argument[] {
  switch (tool.kind) {
    case "shell":
      return [
        { name: tool.commandArgument, isRequired: isOwn, takesList: true },
        { name: tool.workdirArgument ?? (isOwn ? "cwd" : undefined) },
      ];
    case "other-shell":
      return [{ name: tool.commandArgument, isRequired: true }];
    case "file":
      return [{ name: tool.pathArgument, isRequired: !DEFAULTS_TO_PROJECT.includes(tool.surface) }];
    case "skill":
      return [{ name: tool.nameArgument, isRequired: true }];
    case "mcp-proxy":
      return ["tool", "server", "connect", "describe", "search"].map((name) => ({ name }));
    case "mcp-resource":
      return [{ name: tool.serverArgument }];
  }
}

export function malformedInput({ toolName, input }: ToolCall, tool: Tool, isOwn: boolean): CautionAccess[] {
  return argumentsOf(tool, isOwn).flatMap((argument) => {
    const fault = argument.name && faultOf(input[argument.name], argument);
    if (!fault) return [];
    const why = "the rules cannot be applied to such an input";
    return { kind: "caution", caution: "malformed", value: `${toolName}: "${argument.name}" ${fault}`, why };
  });
}

function faultOf(value: unknown, { isRequired, takesList }: Argument): string | undefined {
  if (value === undefined || value === null) return isRequired ? "is missing" : undefined;
  const isWord = (item: unknown): boolean => typeof item === "string" || typeof item === "number";
  const isValid = typeof value === "string" || (takesList && Array.isArray(value) && value.every(isWord));
  return isValid ? undefined : "is not a string";
}
