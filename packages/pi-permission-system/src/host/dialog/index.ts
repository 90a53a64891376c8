import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Component, TUI } from "@earendil-works/pi-tui";
import type { PromptView } from "../../prompt/content.ts";
import type { Choice } from "../../prompt/question.ts";
import { chatEditorOf, focusedEditor } from "./chat.ts";
import { createComponent, type DialogComponent } from "./component.ts";
import { notification } from "./notification.ts";

const SPACER = "pi-permission-system:dialog";
/** The editor and the footer, which the dialog may cover. */
const COVERED_ROWS = 5;

/**
 * Asks in pi's terminal, or gives `undefined` if this UI cannot show a component.
 *
 * The dialog is an overlay, because pi crops an inline one on a small screen and resets the editor after it.
 * It stays until the turn has ended, so that keys pressed while the answer is being saved do not reach pi.
 */
export function askInDialog(ui: ExtensionUIContext, view: PromptView): Promise<Choice | undefined> {
  const { turn, content, settings } = view;
  if (typeof ui.custom !== "function" || turn.ended.aborted) return Promise.resolve(undefined);
  return new Promise((onChoice, fail) => {
    const open: Parameters<typeof ui.custom<void>>[0] = (tui, theme, bindings, done) => {
      const requestRender = (): void => tui.requestRender();
      const rows = (): number => tui.terminal.rows;
      const chat = chatEditorOf(ui, tui);
      const dialog = createComponent(view, { theme, bindings, chat, rows, requestRender, onChoice });
      const focus = focusKeeper(tui, dialog);
      const { dispose } = dialog;
      // On a reload pi disposes of the dialog, and never settles `custom`.
      dialog.dispose = () => {
        fail(new Error("pi closed the dialog"));
        dispose();
        ui.setWidget(SPACER, undefined);
      };
      ui.setWidget(SPACER, () => spacerUnder(dialog, focus.keep));
      turn.ended.addEventListener("abort", () => {
        focus.leave(done);
        // pi disposes of the dialog itself only if it had already shown it.
        dialog.dispose();
      });
      turn.watch(requestRender);
      turn.markShown(settings.promptTimeoutMs);
      if (turn.position().index === 1) tui.terminal.write(notification(settings));
      return dialog;
    };
    ui.custom(open, {
      overlay: true,
      overlayOptions: { anchor: "bottom-left", width: "100%" },
      blocked: { kind: "permission", message: content.title },
    }).then(() => onChoice(undefined), fail);
  });
}

/**
 * Keeps the keyboard focus usable. If the dialog opened over another one that then closes by itself, pi moves the
 * focus to the editor, and later back to the closed one. Either would leave the human stuck.
 */
function focusKeeper(tui: TUI, dialog: DialogComponent): { keep(): void; leave(close: () => void): void } {
  let editor: Component | undefined;
  return {
    keep() {
      const focused = dialog.focused ? undefined : focusedEditor(tui);
      if (focused === undefined) return;
      editor = focused;
      tui.setFocus(dialog);
    },
    leave(close) {
      const previous = dialog.focused ? editor : undefined;
      close();
      if (previous !== undefined) tui.setFocus(previous);
    },
  };
}

/** Blank rows that push the transcript above the dialog, because the agent's last words often explain the call. */
function spacerUnder(dialog: Component, beforeEachFrame: () => void): Component {
  return {
    render(width) {
      beforeEachFrame();
      return dialog
        .render(width)
        .slice(COVERED_ROWS)
        .map(() => "");
    },
    invalidate() {},
  };
}
