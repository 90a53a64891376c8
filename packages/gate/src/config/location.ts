import { basename, join } from "node:path";
import type { Scope } from "@pi-permissions/policy-core";
import { childrenOf } from "../disk.ts";
import type { ConfigScope, ScopeLayout } from "../host/host.ts";

/** A set of policy files: the global ones, or those of one directory. */
export interface Source {
  /** `above` is a directory above the project, in its repository. `other` belongs to another project. */
  readonly role: "global" | "above" | "project" | "other";
  readonly layout: ScopeLayout;
  /** The directory at which relative patterns start, if that is not the project. */
  readonly directory?: string | undefined;
  /** Within a scope, a source with a higher position merges later. */
  readonly position: number;
}

/** A path at which a policy file may exist. */
export interface ConfigLocation {
  readonly kind: "config" | "agent" | "legacy";
  readonly scope: ConfigScope;
  readonly file: string;
  /** The content, if the caller has read it already. */
  readonly bytes?: Uint8Array | undefined;
  /** As in a `Layer`. */
  readonly directory?: string | undefined;
  readonly rank?: number | undefined;
  /** Set for the directory of the agent files. It has no rules, but a broken link to it is a fault. */
  readonly isDirectory?: boolean | undefined;
}

function locationIn(
  { role, directory, position }: Source,
  kind: ConfigLocation["kind"],
  file: string,
): ConfigLocation {
  // Each source has two ranks, so that its local config can follow its config.
  return { kind, scope: role === "global" ? "global" : "project", file, directory, rank: position * 2 };
}

export function configLocation(source: Source): ConfigLocation {
  return locationIn(source, "config", source.layout.configFile);
}

/** The personal config. If the host has none, it is the config. */
export function localLocation(source: Source): ConfigLocation {
  const file = source.layout.localConfigFile;
  if (file === undefined) return configLocation(source);
  return { ...locationIn(source, "config", file), rank: source.position * 2 + 1 };
}

/** The files that apply to every agent, in the order in which they merge. */
export function sharedLocations(source: Source): ConfigLocation[] {
  const { layout, directory } = source;
  const legacy = directory === undefined ? [locationIn(source, "legacy", layout.legacyFile)] : [];
  const local = layout.localConfigFile === undefined ? [] : [localLocation(source)];
  return [...legacy, configLocation(source), ...local];
}

export function agentsDirectoryLocation(source: Source): ConfigLocation {
  return { ...locationIn(source, "agent", source.layout.agentsDirectory), isDirectory: true };
}

export function agentLocation(source: Source, name: string): ConfigLocation {
  return locationIn(source, "agent", join(source.layout.agentsDirectory, `${name}.md`));
}

export function isAgentFile(file: string): boolean {
  return /\.md$/i.test(file);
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

/** The agent files that exist in a source, and those whose file names are in `more`. */
export function agentLocations(source: Source, more: readonly string[] = []): ConfigLocation[] {
  const files = [...childrenOf(source.layout.agentsDirectory).map(({ name }) => name), ...more];
  const names = files.filter((file) => file.endsWith(".md")).map((file) => file.slice(0, -".md".length));
  return [...new Set(names)]
    .filter(isAgentName)
    .sort()
    .map((name) => agentLocation(source, name));
}
