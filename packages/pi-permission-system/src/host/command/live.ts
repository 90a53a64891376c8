import type { Grant } from "@pi-permissions/policy-core";
import type { Scene } from "../../access/index.ts";
import type { ConfigStore, Place } from "../../config/index.ts";

/** What `/permission-system` needs of the running session. */
export interface Live {
  readonly place: Place;
  readonly store: ConfigStore;
  readonly grants: { list(): readonly Grant[]; revoke(grant: Grant): void };
  /** Whether a model, rather than a human, writes this session's prompts. */
  readonly isChild?: boolean | undefined;
  scene(): Promise<Scene>;
  /** Called after a command that may have changed the policy. */
  changed(): void;
}
