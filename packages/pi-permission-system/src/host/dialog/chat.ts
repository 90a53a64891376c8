import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Component, TUI } from "@earendil-works/pi-tui";
import type { Chat } from "../../prompt/keyboard.ts";
import { textOf } from "./keys.ts";

/** pi's editor. Call this before the dialog takes the focus. */
export function chatOf(ui: ExtensionUIContext, tui: TUI): Chat {
  // Given the keys themselves, the editor keeps its cursor, its undo history and its folded pastes. Anything
  // else that had the focus is now hidden, and a key might answer it.
  const editor = focusedEditor(tui);
  return {
    draft: () => ui.getEditorText(),
    type(data) {
      if (editor?.handleInput) editor.handleInput(data);
      else ui.setEditorText(ui.getEditorText() + textOf(data));
    },
  };
}

export function focusedEditor(tui: TUI): Component | undefined {
  const focused = (tui as { getFocusedComponent?(): Component | null }).getFocusedComponent?.();
  return focused && "getText" in focused ? focused : undefined;
}
