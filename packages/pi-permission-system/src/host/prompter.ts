import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { homeDirectory } from "@pi-permissions/path-canon";
import { contentOf } from "../prompt/content.ts";
import type { AskHuman, PromptSettings } from "../prompt/question.ts";
import { createQueue } from "../prompt/queue.ts";
import { askBySelect } from "../prompt/select.ts";
import type { Loader } from "./loader.ts";

export interface PrompterOptions {
  readonly context: ExtensionContext;
  readonly loadDialog: Loader["dialog"];
  settings(): PromptSettings;
}

export interface Prompter {
  readonly ask: AskHuman;
  /** Withdraws every open question. */
  close(): void;
}

/** Asks the human of a session that has a UI. Nothing needs this module before the first ask. */
export function createPrompter(options: PrompterOptions): Prompter {
  // Kept, so that one dialog follows another with no moment between in which a key could reach pi.
  let dialog: typeof import("./dialog/index.ts") | undefined;
  return createQueue(async (turn) => {
    const settings = options.settings();
    const home = homeDirectory();
    const { ui, mode } = options.context;
    const isTui = mode === "tui";
    const content = await contentOf(turn.question, {
      home,
      fieldWidth: settings.promptFieldMaxWidth,
      isMarked: isTui,
    });
    const view = { turn, content, settings, home };
    if (!isTui) return askBySelect(ui, view);
    dialog ??= await options.loadDialog();
    const choice = await dialog.askInDialog(ui, view);
    return choice ?? askBySelect(ui, view);
  });
}
