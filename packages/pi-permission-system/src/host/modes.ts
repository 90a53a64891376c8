/** The flag and the key that set the mode, and the messages that tell the agent of plan mode. */

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { tellAgent } from "./agent-messages.ts";
import type { PiSession } from "./session.ts";

/** The key never leads to yolo mode, so one press too many does no harm. */
const NEXT = { normal: "careful", careful: "plan", plan: "normal", yolo: "normal" } as const;

export function installModes(
  pi: ExtensionAPI,
  sessionOf: (context: ExtensionContext) => Promise<PiSession>,
): void {
  pi.registerFlag("permission-mode", {
    type: "string",
    description: "Start in plan, careful, normal or yolo mode",
  });
  pi.registerShortcut("alt+m", {
    description: "Switch between normal, careful and plan mode",
    async handler(context) {
      const { gate, config } = await sessionOf(context);
      gate.modes.set(NEXT[gate.mode()]);
      // Reading the config updates the footer.
      config();
    },
  });
  pi.on("before_agent_start", async (_event, context) => {
    // The reminder is repeated, because the last one may have been compacted away.
    tellAgent(pi, (await sessionOf(context)).gate.modes.news({ remind: true }));
  });
  pi.on("tool_result", async ({ parentToolCallId, content, structuredContent }, context) => {
    const text = parentToolCallId ? undefined : (await sessionOf(context)).gate.modes.news();
    return text ? { content: [...content, { type: "text", text }], structuredContent } : undefined;
  });
}

/**
 * Call this first in a command's handler. pi does not say who sent a command, but the call stack does. Only pi's own
 * terminal, RPC and print modes count as the user, so a stack that is cut short or unfamiliar leads to a question.
 */
export function isSentByUser(): boolean {
  const { stack = "" } = new Error();
  const caller = /_tryExecuteExtensionCommand .*\n.*\.prompt .*\n +at (\S+) /.exec(stack)?.[1] ?? "";
  return /InteractiveMode\.\w+$|\.onSubmit$|^handleCommand$|^runPrintMode$/.test(caller);
}
