import { basename } from "node:path";
import type { Grant, PresetName } from "@pi-permissions/policy-core";
import type { ConfigScope, Environment, Workspace } from "../host/host.ts";
import type { ImportPlan } from "./claude/index.ts";
import type { SavedGrant } from "./edit/index.ts";
import { CACHE_LIMIT, type ConfigOptions, openFiles } from "./files.ts";
import type { LoadedFile, PendingChange } from "./load.ts";
import { agentLocations, type ConfigLocation } from "./location.ts";
import { type MergedConfig, mergeFiles } from "./merge.ts";
import type { UpgradePlan } from "./presets/upgrade.ts";
import type { Problem } from "./problem.ts";
import type { Look } from "./watch.ts";

/** Reads and edits the policy files. An edit that fails changes nothing, and rejects with a message for the user. */
export interface ConfigStore {
  /** Looks at the files on every call, and returns the same object while none has changed. */
  current(agent?: string | null): MergedConfig;
  /** The agents that have a file. */
  agents(): string[];
  /**
   * The changes to the policy files, those of every agent, that wait for a human. With `savesState` this also
   * records them on disk, so that a process started later does not take a changed file for the trusted one.
   */
  pending(): PendingChange[];
  /** Call this when a human has accepted these changes. */
  accept(pending: readonly PendingChange[]): void;
  /** Saves to the global config, or to the project's local config, which is then kept out of git. */
  saveGrants(scope: ConfigScope, grants: readonly Grant[]): Promise<{ file: string }>;
  /** Removes an allow rule from the config that `grant.file` names, or else from both configs of the scope. */
  removeGrant(scope: ConfigScope, grant: SavedGrant): Promise<{ file: string }>;
  /** Switches settings on or off in the global config. `undefined` goes back to the default. */
  saveSettings(settings: Readonly<Record<string, boolean | undefined>>): Promise<{ file: string }>;
  /** Writes a preset as a scope's config. It never overwrites one. */
  init(preset: PresetName, scope: ConfigScope): Promise<{ file: string }>;
  /** Plans to add what its preset has gained to a scope's config. It rejects if a file is broken. */
  planUpgrade(scope: ConfigScope): Promise<UpgradePlan>;
  /** Says what is new for each config that came from an older preset. It says so only once, also across processes. */
  takeUpgradeNews(): Promise<string[]>;
  /** Plans to add Claude Code's rules to the configs. It rejects if a file is broken. `env` may move its directory. */
  planClaudeImport(env?: Environment): Promise<ImportPlan>;
}

/** What is cached for one agent. */
interface Cached {
  readonly locations: readonly ConfigLocation[];
  readonly skipped: readonly Problem[];
  loaded?: readonly LoadedFile[];
  unsaved?: Problem | undefined;
  config?: MergedConfig;
}

export function openConfig(workspace: Workspace, options: ConfigOptions): ConfigStore {
  const files = openFiles(workspace, options);
  const cache = new Map<string | null, Cached>();
  const editor = (): Promise<typeof import("./edit/index.ts")> => import("./edit/index.ts");
  const upgrader = (): Promise<typeof import("./presets/upgrade.ts")> => import("./presets/upgrade.ts");

  return {
    current(agent = null) {
      if (agent !== null && typeof agent !== "string")
        throw new TypeError('"agent" must be the name of an agent.');
      if (cache.size > CACHE_LIMIT) cache.clear();
      const cached = cache.get(agent) ?? {
        locations: files.locationsFor(agent),
        skipped: files.skipped(agent),
      };
      cache.set(agent, cached);
      const look: Look = new Map();
      const loaded = cached.locations.map((location) => files.load(location, look));
      const unsaved = files.unsaved();
      if (
        !cached.config ||
        unsaved !== cached.unsaved ||
        loaded.some((file, index) => file !== cached.loaded?.[index])
      ) {
        cached.config = mergeFiles(files, loaded, [...cached.skipped, ...(unsaved ? [unsaved] : [])]);
        cached.loaded = loaded;
        cached.unsaved = unsaved;
      }
      return cached.config;
    },
    agents() {
      const locations = files.sources.flatMap((source) => agentLocations(source));
      return [...new Set(locations.map(({ file }) => basename(file, ".md")))];
    },
    pending() {
      const look: Look = new Map();
      return files.acceptable().flatMap((location) => files.load(location, look).pending ?? []);
    },
    accept(pending) {
      for (const location of files.acceptable()) {
        const shown = pending.find(({ file }) => file === location.file);
        if (!shown) continue;
        files.acceptanceOf(location)?.accept(location, { text: shown.text });
        files.load(location);
      }
    },
    saveGrants: async (scope, grants) => (await editor()).saveGrants(files, scope, grants),
    removeGrant: async (scope, grant) => (await editor()).removeGrant(files, scope, grant),
    saveSettings: async (settings) => (await editor()).saveSettings(files, settings),
    init: async (preset, scope) => (await editor()).init(files, preset, scope),
    planUpgrade: async (scope) => (await upgrader()).planUpgrade(files, scope),
    takeUpgradeNews: async () => (await upgrader()).takeUpgradeNews(files),
    planClaudeImport: async (env = process.env) =>
      (await import("./claude/index.ts")).planClaudeImport(files, env),
  };
}
