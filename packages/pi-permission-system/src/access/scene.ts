import type { Analyse } from "@pi-permissions/bash-access-intent";
import type { Paths } from "@pi-permissions/path-canon";
import type { Grant, Policy } from "@pi-permissions/policy-core";
import type { Config, Place } from "../config/index.ts";

/** Everything besides the call that a verdict depends on. */
export interface Scene {
  readonly place: Place;
  readonly config: Config;
  readonly analyse: Analyse;
  readonly grants?: readonly Grant[] | undefined;
  /** Absent outside pi. */
  readonly host?: HostFacts | undefined;
}

/** What only a running pi knows. Each is asked for only when a call needs it. */
export interface HostFacts {
  /** pi's own bash accepts a `cwd` and ignores it. */
  bashTakesCwd(): boolean;
  /** The server of an MCP tool, by its configured name. */
  serverOf(tool: string): string | undefined;
  /** The path that a sibling extension says its tool opens. */
  extractPath(tool: string, input: object): string | undefined;
  skills(): readonly Skill[];
  /** Extensions that are loaded from outside pi's own directories. */
  extensionPaths(): readonly string[];
  /** Where pi and its neighbours are installed. */
  installPaths(): readonly string[];
  isProjectTrusted(): boolean;
}

export interface Skill {
  readonly name: string;
  readonly filePath: string;
  readonly baseDir: string;
}

/** A scene at the moment of one call: a fresh view of the disk, and the policy as it applies to it. */
export interface Moment extends Scene {
  readonly paths: Paths;
  readonly policy: Policy;
}
