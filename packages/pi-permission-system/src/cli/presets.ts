import { PRESETS, type PresetName } from "@pi-permissions/policy-core";

export const PRESET_NAMES: readonly PresetName[] = ["balanced", "strict", "open", "auto"];

/** A preset's first comment, which names it and says what it does. */
export function describePreset(name: PresetName): string {
  return PRESETS[name].slice("// ".length, PRESETS[name].indexOf("\n"));
}
