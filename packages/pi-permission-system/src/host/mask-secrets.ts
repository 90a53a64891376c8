/** Applies the `maskSecrets` setting to what a tool returns, and to what it shows while it runs. */

import type {
  ToolExecutionUpdateEvent,
  ToolResultEvent,
  ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import { EXTENSION_ID } from "../common/names.ts";
import { withheldResult } from "./agent-messages.ts";
import type { PiSession } from "./session.ts";

const NOTE = `[${EXTENSION_ID}] Secrets in this result are shown as [redacted]. Do not copy that placeholder into a file or a command.`;

export function maskResult(event: ToolResultEvent, session: PiSession): ToolResultEventResult | undefined {
  const { content, details, structuredContent } = event;
  const result = { content, details, structuredContent };
  try {
    const masked = withoutSecrets(result, session);
    if (masked === result) return undefined;
    return masked.content === content
      ? masked
      : { ...masked, content: [...masked.content, { type: "text", text: NOTE }] };
  } catch (error) {
    return withheldResult("The result is withheld, because its secrets could not be masked", error);
  }
}

export function maskUpdate({ partialResult }: ToolExecutionUpdateEvent, session: PiSession): void {
  Object.assign(partialResult, withoutSecrets(partialResult, session));
}

function withoutSecrets<T>(result: T, { gate, agent }: PiSession): T {
  return gate.createSecretMask(agent.current())?.(result) ?? result;
}
