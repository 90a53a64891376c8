import type { Grant, PresetName } from "@pi-permissions/policy-core";
import { assemble, type Config } from "./assemble.ts";
import { type ConfigOptions, MOST_KEPT, openFiles } from "./files.ts";
import type { ConfigScope, Place } from "./layout.ts";
import type { Problem } from "./problem.ts";
import type { Pending, Reading } from "./reading.ts";
import { agentSlots, nameOf, type Slot } from "./slot.ts";

/** The settings that can be switched from inside pi. */
export type Toggle = "yoloMode" | "permissionReviewLog" | "debugLog" | "doublePressToConfirm";

/** The edits reject with a message for the user, and then have changed nothing. */
export interface ConfigStore {
  /** Looks at the files on every call, and returns the same object while none has changed. */
  current(agentName?: string | null): Config;
  /** The agents that have a file. */
  agents(): string[];
  /**
   * The project files that wait for a human, those of every agent. Looking also records a change on disk,
   * so that a process started later does not take it for the state that the user trusted.
   */
  pending(): Pending[];
  /** A human accepted these, as they were described. */
  accept(pending: readonly Pending[]): void;
  saveGrants(scope: ConfigScope, grants: readonly Grant[]): Promise<{ file: string }>;
  /** Takes back an allow rule of a scope's config. */
  removeGrant(scope: ConfigScope, grant: Grant): Promise<{ file: string }>;
  /** Writes to the global config. `undefined` goes back to the default. */
  saveSettings(settings: Partial<Record<Toggle, boolean | undefined>>): Promise<{ file: string }>;
  /** Never overwrites. */
  init(preset: PresetName, scope: ConfigScope): Promise<{ file: string }>;
}

interface View {
  readonly slots: readonly Slot[];
  readonly skipped: readonly Problem[];
  readings?: readonly Reading[];
  config?: Config;
}

export function openConfig(place: Place, options: ConfigOptions): ConfigStore {
  const files = openFiles(place, options);
  const views = new Map<string | null, View>();
  const editor = (): Promise<typeof import("./edit/index.ts")> => import("./edit/index.ts");

  return {
    current(agentName = null) {
      if (views.size > MOST_KEPT) views.clear();
      const view = views.get(agentName) ?? {
        slots: files.slotsFor(agentName),
        skipped: files.skipped(agentName),
      };
      views.set(agentName, view);
      const readings = view.slots.map(files.read);
      if (!view.config || readings.some((reading, index) => reading !== view.readings?.[index])) {
        view.config = assemble(place, readings, view.skipped);
        view.readings = readings;
      }
      return view.config;
    },
    agents: () => [...new Set(files.homes.flatMap((home) => agentSlots(place, home).map(agentNameOf)))],
    pending: () => (files.acceptance?.slots() ?? []).flatMap((slot) => files.read(slot).pending ?? []),
    accept(pending) {
      for (const slot of files.acceptance?.slots() ?? []) {
        const shown = pending.find(({ file }) => file === slot.file);
        if (!shown) continue;
        files.acceptance?.accept(slot, { text: shown.text });
        files.read(slot);
      }
    },
    saveGrants: async (scope, grants) => (await editor()).saveGrants(files, scope, grants),
    removeGrant: async (scope, grant) => (await editor()).removeGrant(files, scope, grant),
    saveSettings: async (settings) => (await editor()).saveSettings(files, settings),
    init: async (preset, scope) => (await editor()).init(files, preset, scope),
  };
}

function agentNameOf(slot: Slot): string {
  return nameOf(slot).slice(0, -".md".length);
}
