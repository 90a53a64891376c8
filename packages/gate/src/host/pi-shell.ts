/** Repeats how pi chooses the shell of its bash tool. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expandHome } from "@pi-permissions/path-canon";
import type { Environment, Shell } from "./host.ts";

export interface PiShellSettings {
  readonly shellPath?: unknown;
  readonly shellCommandPrefix?: unknown;
}

/** pi reads these settings once for a session, and so does the function that this returns. */
export function piShell(
  settings: () => PiShellSettings,
  home: string,
  env: Environment,
): (tool: string) => Shell | undefined {
  let shell: Shell | undefined;
  const choose = ({ shellPath, shellCommandPrefix }: PiShellSettings): Shell => ({
    path: typeof shellPath === "string" && shellPath !== "" ? expandHome(shellPath, home) : defaultShell(env),
    commandPrefix: typeof shellCommandPrefix === "string" ? shellCommandPrefix : undefined,
  });
  return (tool) => {
    if (tool !== "bash") return undefined;
    shell ??= choose(settings());
    return shell;
  };
}

function defaultShell({ PATH = "" }: Environment): string {
  // On Windows, pi runs nothing if it finds no bash.
  if (process.platform === "win32") return "bash";
  const candidates = ["/bin", ...PATH.split(delimiter)].map((directory) => join(directory, "bash"));
  return candidates.find((path) => existsSync(path)) ?? "sh";
}
