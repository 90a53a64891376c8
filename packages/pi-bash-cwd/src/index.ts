/** A pi extension that gives the bash tool an optional working directory. */
import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { bashInUse, provideBash } from "./provide.ts";
import { bashWithCwd } from "./tool.ts";

export { provideBash } from "./provide.ts";
export { type BashAdditions, bashWithCwd } from "./tool.ts";

/**
 * Adds `cwd` to pi's own bash. Call it from an extension's factory, or before its `session_start`
 * handler returns. Any number of extensions may call it: the first registers the tool.
 * With `executionMode: "sequential"`, pi runs a bash call and the calls beside it one after another.
 */
export function enableBashCwd(pi: ExtensionAPI, options: Pick<ToolDefinition, "executionMode"> = {}): void {
  // This event fires after every `session_start` handler, so other extensions have registered their tools.
  // Another extension's bash is never replaced: it may be a sandbox or a remote shell.
  pi.on("resources_discover", (_event, ctx) => {
    const bash = bashInUse(pi);
    if (!bash || "cwd" in ((bash.parameters as { properties?: object }).properties ?? {})) return;
    if (bash.sourceInfo.source === "builtin") provideBash(pi, { ...bashWithCwd(pi, ctx.cwd), ...options });
    else ctx.ui.notify(`bash has no cwd argument, because ${bash.sourceInfo.path} provides it.`, "warning");
  });
}

export default function bashCwd(pi: ExtensionAPI): void {
  enableBashCwd(pi);
}
