import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { sharedGlobal } from "../../common/globals.ts";
import type { PiSession } from "../session.ts";
import { runCommand } from "./index.ts";

/**
 * Offers the presets, once in a process. Only a terminal gets the menu, and only if nothing has been typed, since
 * the menu would take the next keys. A client over RPC may never answer one.
 */
export async function offerPresets(context: ExtensionContext, session: PiSession): Promise<void> {
  const presets = sharedGlobal("presets", () => ({ wereOffered: false }));
  if (presets.wereOffered) return;
  presets.wereOffered = true;
  const { hasUI, mode, ui } = context;
  if (mode === "tui" && !ui.getEditorText()) await runCommand("init", context, session, () => {}, false);
  if (!session.config().unconfigured) return;
  const [effect, init] = hasUI
    ? ["asks", "/permission-system init"]
    : ["needs a human, and is refused here", "pi-permissions init <preset>"];
  session.warn(`There is no config yet, so every tool call ${effect}. Start from a preset with ${init}`);
}
