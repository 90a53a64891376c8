import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { homeDirectory } from "@pi-permissions/path-canon";
import { contentOf } from "../prompt/content.ts";
import type { PromptSettings } from "../prompt/question.ts";
import { createQueue, type Queue } from "../prompt/queue.ts";
import { askBySelect } from "../prompt/select.ts";
import type { Loader } from "./loader.ts";

/** Asks the human of a session that has a UI. Nothing needs this module before the first ask. */
export function createPrompter(
  context: ExtensionContext,
  loadDialog: Loader["dialog"],
  settingsNow: () => PromptSettings,
): Queue {
  // The module is kept, so that one dialog follows another with no gap in which a key could reach pi.
  let dialog: typeof import("./dialog/index.ts") | undefined;
  return createQueue(async (turn) => {
    const settings = settingsNow();
    const home = homeDirectory();
    const { ui, mode } = context;
    const isTui = mode === "tui";
    const content = await contentOf(turn.question, {
      home,
      fieldWidth: settings.promptFieldMaxWidth,
      isMarked: isTui,
    });
    const view = { turn, content, settings, home };
    if (!isTui) return askBySelect(ui, view);
    dialog ??= await loadDialog();
    const choice = await dialog.askInDialog(ui, view);
    return choice ?? askBySelect(ui, view);
  });
}
