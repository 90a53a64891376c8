import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { homeDirectory } from "@pi-permissions/path-canon";
import type { AskHuman, PromptSettings } from "../ask/question.ts";
import { createQueue } from "../ask/queue.ts";
import { askBySelect } from "../ask/select.ts";
import { factsOf } from "../ask/view/facts.ts";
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
    const facts = await factsOf(turn.question, {
      home,
      fieldWidth: settings.promptFieldMaxWidth,
      isMarked: isTui,
    });
    const showing = { turn, facts, settings, home };
    if (!isTui) return askBySelect(ui, showing);
    dialog ??= await options.loadDialog();
    const reply = await dialog.askInDialog(ui, showing);
    return reply ?? askBySelect(ui, showing);
  });
}
