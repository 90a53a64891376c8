import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Component, TUI } from "@earendil-works/pi-tui";
import type { ChatEditor } from "../../prompt/keyboard.ts";
import { insertedText } from "./keys.ts";

/** pi's editor. Call this before the dialog takes the focus. */
export function chatEditorOf(ui: ExtensionUIContext, tui: TUI): ChatEditor {
  // Keys are passed to the editor itself, so that it keeps its cursor, undo history and folded pastes. They are never
  // passed to another focused component, which is now hidden and might take a key as an answer.
  const editor = focusedEditor(tui);
  return {
    draft: () => ui.getEditorText(),
    type(data) {
      if (editor?.handleInput) editor.handleInput(data);
      else ui.setEditorText(ui.getEditorText() + insertedText(data));
    },
  };
}

export function focusedEditor(tui: TUI): Component | undefined {
  const focused = (tui as { getFocusedComponent?(): Component | null }).getFocusedComponent?.();
  return focused && "getText" in focused ? focused : undefined;
}
