/**
 * Of two extensions that register `bash`, pi uses the tool of the one that loaded first. So the extension that has
 * registered it through this file also registers the tools that others provide later.
 */
import type { ExtensionAPI, ToolDefinition, ToolInfo } from "@earendil-works/pi-coding-agent";

const CHANNEL = "pi-bash-cwd:provide";

export function bashInUse(pi: ExtensionAPI): ToolInfo | undefined {
  return pi.getAllTools().find((tool) => tool.name === "bash");
}

/**
 * Puts the tool in place of pi's own bash, or of one that was provided in this way. Any other extension's bash stays.
 * Returns a function that says whether pi uses the tool at that moment. A reply of the model keeps the tools that it
 * began with, so call this while the agent is idle.
 */
export function provideBash(pi: ExtensionAPI, tool: ToolDefinition): () => boolean {
  // pi's list of tools has no `execute`, so the tool is recognised by a schema that no other tool shares.
  const own = { ...tool, parameters: { ...tool.parameters } };
  if (bashInUse(pi)?.sourceInfo.source === "builtin") {
    pi.registerTool(own);
    pi.events.on(CHANNEL, (next) => pi.registerTool(next as ToolDefinition));
  } else pi.events.emit(CHANNEL, own);
  const provider = bashInUse(pi)?.sourceInfo.path;
  return () => {
    const bash = bashInUse(pi);
    return bash?.parameters === own.parameters && bash.sourceInfo.path === provider;
  };
}
