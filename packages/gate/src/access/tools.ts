/** Turns a tool call into accesses, according to the tool's row in the host's table. */

import type { MergedConfig } from "../config/merge.ts";
import type { Host, Tool } from "../host/host.ts";
import { own } from "../own.ts";
import { type CallAccesses, type ToolCall, textAt } from "./call.ts";
import type { CallContext } from "./context.ts";
import { fileToolAccesses } from "./file-tools.ts";
import { malformedInput } from "./malformed.ts";
import { otherToolAccesses, resourceToolAccesses } from "./other-tools.ts";
import { shellAccesses } from "./shell.ts";

export function accessesOf(call: ToolCall, context: CallContext): CallAccesses {
  if (typeof call?.toolName !== "string" || Object.prototype.toString.call(call.input) !== "[object Object]")
    throw new TypeError('A tool call needs a "toolName" string and an "input" object.');
  const { host, config } = context;
  const tool = toolOf(call.toolName, host, config);
  const asShell = tool?.kind === "shell" ? shellAccesses(call, tool, context) : undefined;
  const row = own(host.tools, call.toolName);
  const found = ifNoSandbox(asShell ?? accessesByRow(call, row, context), context);
  const faults = tool ? malformedInput(call, tool, row?.kind === tool.kind) : [];
  if (faults.length === 0) return found;
  // The human is shown the whole input, since the usual summary would leave out what is wrong with it.
  return { ...found, subject: { kind: "other" }, items: [...faults, ...found.items] };
}

/** If a command has no sandbox although the config has one, says so, and refuses it if the sandbox is required. */
function ifNoSandbox(found: CallAccesses, { sandbox, config }: CallContext): CallAccesses {
  if (sandbox?.kind !== "unavailable" || found.subject.kind !== "command") return found;
  if (config.settings.sandbox !== "required") return { ...found, placement: sandbox };
  const why = `the config requires a sandbox. ${sandbox.cause} ${sandbox.fix}`;
  const refusal = { kind: "caution", caution: "refused", value: "any command", why } as const;
  return { ...found, placement: sandbox, items: [refusal, ...found.items] };
}

/** The config's `shellTools` add to the host's table. For bash itself they can only name the directory argument. */
export function toolOf(name: string, host: Host, { settings }: MergedConfig): Tool | undefined {
  const [row, declared] = [own(host.tools, name), own(settings.shellTools, name)];
  if (!declared) return row;
  return row?.kind === "shell" ? { ...declared, ...row } : { kind: "shell", ...declared };
}

function accessesByRow(call: ToolCall, tool: Tool | undefined, context: CallContext): CallAccesses {
  switch (tool?.kind) {
    case "file":
      return fileToolAccesses(call, tool, context);
    case "skill": {
      const subject = { kind: "skill", name: String(call.input[tool.nameArgument]) } as const;
      return { subject, inputKeys: [tool.nameArgument], items: [subject] };
    }
    case "other-shell": {
      const command = textAt(call.input, tool.commandArgument) ?? "";
      return {
        subject: { kind: "command", command },
        inputKeys: [tool.commandArgument],
        items: [
          { kind: "tool", tool: call.toolName, text: command, span: { start: 0, end: command.length } },
        ],
      };
    }
    case "mcp-resource":
      return resourceToolAccesses(call, tool, context);
    // A shell tool comes here only if the call gives it no command.
    case "shell":
    case "mcp-proxy":
    case undefined:
      return otherToolAccesses(call, tool?.kind === "mcp-proxy", context);
  }
}
