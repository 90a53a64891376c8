/** Loaded after the gate, so that a call which the gate lets through still does not run. */
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function stop(pi: ExtensionAPI): void {
  pi.on("tool_call", () => ({ block: true, reason: "not run" }));
}
