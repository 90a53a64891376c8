import type { PresetName } from "@pi-permissions/policy-core";

/** What each preset does, in a line that fits a menu on 80 columns. */
export const PRESET_SUMMARIES: Readonly<Record<PresetName, string>> = {
  balanced: "reads, edits and commits; builds and tests ask",
  strict: "reads the project; everything else asks",
  open: "runs everything but the irreversible, with no sandbox",
  auto: "as balanced, and programs run unasked in a sandbox",
};

/** The presets as a menu. The first is the one to recommend on this machine. */
export function presetChoices(sandboxWorks: boolean): { preset: PresetName; label: string }[] {
  const order: PresetName[] = sandboxWorks
    ? ["auto", "balanced", "strict", "open"]
    : ["balanced", "strict", "open", "auto"];
  return order.map((preset, index) => {
    const summary =
      preset === "auto" && !sandboxWorks ? "needs a sandbox, and none works here" : PRESET_SUMMARIES[preset];
    return { preset, label: `${preset.padEnd(8)}  ${summary}${index === 0 ? " (recommended)" : ""}` };
  });
}
