import { basename, join } from "node:path";
import type { Scope } from "@pi-permissions/policy-core";
import { childrenOf } from "../disk.ts";
import type { ConfigScope, Layout } from "../host/host.ts";

/** A path at which a policy file may exist. */
export interface ConfigLocation {
  readonly kind: "config" | "agent" | "legacy";
  readonly scope: ConfigScope;
  readonly file: string;
}

export function configLocation(layout: Layout, scope: ConfigScope): ConfigLocation {
  return { kind: "config", scope, file: layout[scope].configFile };
}

export function legacyLocation(layout: Layout, scope: ConfigScope): ConfigLocation {
  return { kind: "legacy", scope, file: layout[scope].legacyFile };
}

export function agentLocation(layout: Layout, scope: ConfigScope, name: string): ConfigLocation {
  return { kind: "agent", scope, file: join(layout[scope].agentsDirectory, `${name}.md`) };
}

/** An agent's name comes from the session or the prompt, so it must not be able to choose a directory. */
export function isAgentName(name: string): boolean {
  return name !== "" && name.length <= 200 && !/[/\\\p{Cc}]/u.test(name);
}

/** The scope that the file's rules have in the policy. */
export function ruleScopeOf({ kind, scope }: ConfigLocation): Scope {
  if (kind !== "agent") return scope;
  return scope === "global" ? "agent" : "project-agent";
}

/** The name under which the state of its scope knows the file. */
export function nameOf({ file }: ConfigLocation): string {
  return basename(file);
}

/** The agent files that exist in a scope, and those whose file names are in `more`. */
export function agentLocations(
  layout: Layout,
  scope: ConfigScope,
  more: readonly string[] = [],
): ConfigLocation[] {
  const files = [...childrenOf(layout[scope].agentsDirectory).map(({ name }) => name), ...more];
  const names = files.filter((file) => file.endsWith(".md")).map((file) => file.slice(0, -".md".length));
  return [...new Set(names)]
    .filter(isAgentName)
    .sort()
    .map((name) => agentLocation(layout, scope, name));
}
