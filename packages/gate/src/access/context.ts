import type { Analyse, LargeGlobs } from "@pi-permissions/bash-access-intent";
import type { Paths } from "@pi-permissions/path-canon";
import type { Policy } from "@pi-permissions/policy-core";
import type { SandboxStatus } from "@pi-permissions/sandbox";
import type { MergedConfig } from "../config/merge.ts";
import type { Environment, Host } from "../host/host.ts";

/** Everything besides the call that its accesses depend on. It is made anew for each call. */
export interface CallContext {
  readonly host: Host;
  readonly env: Environment;
  readonly analyse: Analyse;
  /** Absent for a caller that cannot wait. */
  readonly largeGlobs?: LargeGlobs;
  readonly filtersOutput: boolean;
  /** Whether a checkpoint will be taken before the call runs. */
  readonly hasCheckpoint: boolean;
  /** Set for a shell call under a config that has a sandbox. */
  readonly sandbox?: SandboxStatus | undefined;
  /** By the text of a git command, a file that it has to change and that the sandbox protects. */
  readonly blockedCheckouts?: ReadonlyMap<string, string> | undefined;
  readonly config: MergedConfig;
  readonly paths: Paths;
  /** The config's policy, with the symbolic links in its rules' directories followed. */
  readonly policy: Policy;
}
