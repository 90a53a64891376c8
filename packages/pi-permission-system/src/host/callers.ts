/**
 * A tool such as codemode makes calls of its own. pi aborts them when that tool ends, but tells no handler, so their
 * asks would stay open. This follows which calls are running.
 */
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Returns a signal that aborts when this call ends, or any call above it. */
export type EndOfCall = (toolCallId: string) => AbortSignal;

interface Running {
  readonly parent: string | undefined;
  /** A provider may give several calls the same id. */
  count: number;
  /** These are made on first use, since most calls make no others. */
  own?: AbortController;
  ended?: AbortSignal;
}

export function trackCalls(pi: ExtensionAPI): EndOfCall {
  const running = new Map<string, Running>();
  pi.on("tool_execution_start", ({ toolCallId, parentToolCallId: parent }) => {
    const call = running.get(toolCallId) ?? { parent, count: 0 };
    call.count++;
    running.set(toolCallId, call);
  });
  pi.on("tool_execution_end", ({ toolCallId }) => {
    const call = running.get(toolCallId);
    if (!call || --call.count > 0) return;
    running.delete(toolCallId);
    call.own?.abort();
  });
  const endOf: EndOfCall = (toolCallId) => {
    const call = running.get(toolCallId);
    if (!call) return AbortSignal.abort();
    call.own ??= new AbortController();
    call.ended ??= call.parent ? AbortSignal.any([call.own.signal, endOf(call.parent)]) : call.own.signal;
    return call.ended;
  };
  return endOf;
}
