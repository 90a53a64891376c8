/**
 * When an extension fails to load on `/reload`, pi goes on without it. So this file loads the gate inside a
 * `try`, and blocks every call if that fails. pi is imported there too, so that the file loads without pi.
 */
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type * as extension from "./host/extension.ts";
import type { PermissionsService } from "./siblings/api.ts";

export type { Authorizer, AuthorizerVerdict, PermissionCheck, PermissionsService } from "./siblings/api.ts";
export type { PromptDetails } from "./siblings/details.ts";

export default async function permissionSystem(pi: ExtensionAPI): Promise<void> {
  try {
    const { getPackageDir } = await import("@earendil-works/pi-coding-agent");
    const { freshBundle } = await import("./host/prebuilt.ts");
    const bundle = freshBundle(fileURLToPath(new URL("../prebuilt", import.meta.url)));
    const gate: typeof extension = await compiledInFull(() =>
      bundle ? import(bundle) : import("./host/extension.ts"),
    );
    await gate.installGate(pi, {
      piDirectory: getPackageDir(),
      packagesDirectory: fileURLToPath(new URL("../..", import.meta.url)),
      tui: await import("@earendil-works/pi-tui"),
      dialog: () => import("./host/dialog/index.ts"),
      sequentialTools: () => import("./host/sequential-tools.ts"),
      containedBash: () => import("./host/contained-bash.ts"),
      bashCwd: () => import("@pi-permissions/pi-bash-cwd"),
    });
  } catch (error) {
    const cause = String(error instanceof Error ? error.message : error).split("\n")[0];
    const reason = `[pi-permission-system] Every tool call is blocked, because the gate failed to load: ${cause}`;
    pi.on("tool_call", () => ({ block: true, reason }));
    pi.on("session_start", (_event, ctx) =>
      ctx.hasUI ? ctx.ui.notify(reason, "error") : console.error(reason),
    );
  }
}

/** Node's compile cache keeps only what is compiled during an import, so V8 is told to compile every function now. */
function compiledInFull<T>(load: () => Promise<T>): Promise<T> {
  if ("bun" in process.versions) return load();
  setFlagsFromString("--no-lazy");
  return load().finally(() => setFlagsFromString("--lazy"));
}

/** Returns the service of the session with this id. Without an id, it returns that of the root session. */
export function getPermissionsService(sessionId?: string): PermissionsService | undefined {
  const globalValue = (key: string): unknown =>
    Reflect.get(globalThis, Symbol.for(`@gotgenes/pi-permission-system:${key}`));
  if (sessionId === undefined) return globalValue("service") as PermissionsService | undefined;
  return (globalValue("session-services") as Map<string, PermissionsService> | undefined)?.get(sessionId);
}
