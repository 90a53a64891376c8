import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { describePreset, PRESET_NAMES } from "../../cli/presets.ts";
import { sharedGlobal } from "../../common/globals.ts";
import { EXTENSION_ID } from "../../common/names.ts";

/**
 * Says once in a process that there is no config. It is a message rather than a menu, which would take the
 * keys of somebody who has begun to type, and would hold up a client that does not expect it.
 */
export function offerPresets({ hasUI, ui }: ExtensionContext): void {
  const presets = sharedGlobal("presets", () => ({ wereOffered: false }));
  if (presets.wereOffered) return;
  presets.wereOffered = true;
  const message = [
    `[${EXTENSION_ID}] There is no config yet, so every tool call ${hasUI ? "asks" : "needs a human, and is refused here"}.`,
    `Start from a preset with ${hasUI ? "/permission-system" : "pi-permissions"} init <preset>`,
    ...PRESET_NAMES.map((name) => `  ${describePreset(name)}`),
  ].join("\n");
  if (hasUI) ui.notify(message, "warning");
  else process.stderr.write(`${message}\n`);
}
