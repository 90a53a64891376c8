/** Applies the `maskSecrets` setting to what a tool returns, and to what it shows while it runs. */
import type {
  ToolExecutionUpdateEvent,
  ToolResultEvent,
  ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import { EXTENSION_ID } from "../common/names.ts";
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
    // If this handler threw, pi would pass the unmasked result on.
    const text = `[${EXTENSION_ID}] The result is withheld, because its secrets could not be masked: ${error}`;
    return { content: [{ type: "text", text }], details: {}, isError: true };
  }
}

export function maskUpdate({ partialResult }: ToolExecutionUpdateEvent, session: PiSession): void {
  Object.assign(partialResult, withoutSecrets(partialResult, session));
}

/** Returns the same value if it holds no secret, and otherwise a copy. Images stay as they are. */
function withoutSecrets<T>(whole: T, { gate, agent }: PiSession): T {
  const mask = gate.createSecretMask(agent.current());
  if (!mask) return whole;
  const seen = new Set<unknown>();
  const visit = (value: unknown): unknown => {
    if (typeof value === "string") return mask(value);
    if (!isPlainData(value) || value.type === "image" || seen.has(value)) return value;
    seen.add(value);
    const entries = Object.entries(value).map(([key, item]) => [key, visit(item)] as const);
    seen.delete(value);
    if (entries.every(([key, item]) => Object.is(item, value[key]))) return value;
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  };
  return visit(whole) as T;
}

function isPlainData(value: unknown): value is Record<string, unknown> {
  return Array.isArray(value) || Object.prototype.toString.call(value) === "[object Object]";
}
