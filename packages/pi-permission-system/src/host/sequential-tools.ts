import {
  createBashToolDefinition,
  createEditToolDefinition,
  createWriteToolDefinition,
  type ExtensionAPI,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { createPaths, expandHome } from "@pi-permissions/path-canon";
import { provideBash } from "@pi-permissions/pi-bash-cwd";

/**
 * pi gates all the calls of one reply and then runs them together, unless one of their tools is sequential. Then it
 * gates, runs and ends each in turn, which gives each its own checkpoint. So pi's own writing tools are registered
 * again as sequential. A tool that an extension provides is never replaced.
 */
export function makeToolsSequential(pi: ExtensionAPI, cwd: string): void {
  const creators: Readonly<Record<string, () => object>> = {
    bash() {
      const { flavour, home } = createPaths({ cwd });
      const { shellCommandPrefix, shellPath } = pi.getSettings();
      return createBashToolDefinition(cwd, {
        commandPrefix: shellCommandPrefix,
        shellPath: shellPath && flavour.native(expandHome(shellPath, home)),
      });
    },
    edit: () => createEditToolDefinition(cwd),
    write: () => createWriteToolDefinition(cwd),
  };
  for (const { name, sourceInfo } of pi.getAllTools()) {
    const stock = sourceInfo.source === "builtin" ? creators[name]?.() : undefined;
    if (!stock) continue;
    // Without `defaultActive`, registering would switch on a tool that the user has switched off.
    const tool = { ...(stock as ToolDefinition), executionMode: "sequential", defaultActive: false } as const;
    if (name === "bash") provideBash(pi, tool);
    else pi.registerTool(tool);
  }
}
