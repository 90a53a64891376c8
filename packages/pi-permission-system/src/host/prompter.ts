import { setTimeout } from "node:timers/promises";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { homeDirectory } from "@pi-permissions/path-canon";
import { contentOf } from "../prompt/content.ts";
import type { PromptSettings } from "../prompt/question.ts";
import { createQueue, type Queue } from "../prompt/queue.ts";
import { askBySelect } from "../prompt/select.ts";
import type { Loader } from "./loader.ts";

/** How long a script is given to end after one of its calls was refused. */
const PAUSE_AFTER_REFUSAL_MS = 500;

/** Asks the human of a session that has a UI. Nothing needs this module before the first ask. */
export function createPrompter(
  context: ExtensionContext,
  loadDialog: Loader["dialog"],
  settingsNow: () => PromptSettings,
): Queue {
  // The module is kept, so that one dialog follows another with no gap in which a key could reach pi.
  let dialog: typeof import("./dialog/index.ts") | undefined;
  let refusedSession: string | undefined;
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
    if (!isTui) {
      // A refusal often ends the script whose other calls are waiting, and an RPC client is never told to close a
      // dialog. The terminal's dialog closes by itself, and a gap there would let keys reach pi.
      const { sessionId } = turn.question.request.requester;
      if (sessionId === refusedSession && turn.position().index > 1)
        await setTimeout(PAUSE_AFTER_REFUSAL_MS, undefined, { signal: turn.ended });
      const choice = await askBySelect(ui, view);
      refusedSession = choice.option === "deny" ? sessionId : undefined;
      return choice;
    }
    dialog ??= await loadDialog();
    const choice = await dialog.askInDialog(ui, view);
    return choice ?? askBySelect(ui, view);
  });
}
