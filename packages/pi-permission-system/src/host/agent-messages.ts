import type { ExtensionAPI, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { EXTENSION_ID } from "../common/names.ts";

/** Adds a message that the agent reads and the user does not see. It starts no turn. */
export function tellAgent(pi: ExtensionAPI, content: string | undefined): void {
  if (content) pi.sendMessage({ customType: EXTENSION_ID, content, display: false }, { triggerTurn: false });
}

/** Replaces a result that could not be checked. If the handler threw instead, pi would pass the result on as it is. */
export function withheldResult(why: string, error: unknown): ToolResultEventResult {
  const text = `[${EXTENSION_ID}] ${why}: ${error}`;
  return { content: [{ type: "text", text }], details: {}, isError: true };
}
