import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Scope } from "@pi-permissions/policy-core";
import { agentsDirectory, type ConfigScope, configFile, legacyFile, type Place } from "./layout.ts";
import { attempt } from "./state.ts";

/** A place where a policy file may be. */
export interface Slot {
  readonly kind: "config" | "agent" | "legacy";
  readonly home: ConfigScope;
  readonly file: string;
}

export function configSlot(place: Place, home: ConfigScope): Slot {
  return { kind: "config", home, file: configFile(place, home) };
}

export function legacySlot(place: Place, home: ConfigScope): Slot {
  return { kind: "legacy", home, file: legacyFile(place, home) };
}

export function agentSlot(place: Place, home: ConfigScope, name: string): Slot {
  return { kind: "agent", home, file: join(agentsDirectory(place, home), `${name}.md`) };
}

/** An agent's name comes from the session or the prompt, so it must not be able to choose a directory. */
export function isAgentName(name: string): boolean {
  return name !== "" && name.length <= 200 && !/[/\\\p{Cc}]/u.test(name);
}

export function scopeOf({ kind, home }: Slot): Scope {
  if (kind !== "agent") return home;
  return home === "global" ? "agent" : "project-agent";
}

/** The name of the file in the records of its scope. */
export function nameOf({ file }: Slot): string {
  return basename(file);
}

/** The agent files of a scope, and those that `more` names. */
export function agentSlots(place: Place, home: ConfigScope, more: readonly string[] = []): Slot[] {
  const files = [...(attempt(() => readdirSync(agentsDirectory(place, home))) ?? []), ...more];
  const names = files.filter((file) => file.endsWith(".md")).map((file) => file.slice(0, -".md".length));
  return [...new Set(names)]
    .filter(isAgentName)
    .sort()
    .map((name) => agentSlot(place, home, name));
}
