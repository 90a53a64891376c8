import {
  decodePrintableKey,
  isKeyRelease,
  isKeyRepeat,
  type Keybinding,
  type KeybindingsManager,
  type KeyId,
  matchesKey,
} from "@earendil-works/pi-tui";
import type { Key } from "../../prompt/keyboard.ts";
import type { Scroll } from "../../prompt/viewport.ts";

const PASTE = "\x1b[200~";

const SCROLLS: readonly (readonly [KeyId, Scroll])[] = [
  ["pageUp", "page-up"],
  ["pageDown", "page-down"],
  ["shift+up", "line-up"],
  ["shift+down", "line-down"],
  ["home", "top"],
  ["end", "bottom"],
  ["tab", "next-mark"],
  ["shift+tab", "previous-mark"],
];

const ARROWS = ["up", "down", "left", "right"] as const;

const EDITING: readonly Keybinding[] = [
  "tui.editor.cursorLeft",
  "tui.editor.cursorRight",
  "tui.editor.cursorWordLeft",
  "tui.editor.cursorWordRight",
  "tui.editor.cursorLineStart",
  "tui.editor.cursorLineEnd",
  "tui.editor.deleteCharBackward",
  "tui.editor.deleteCharForward",
  "tui.editor.deleteWordBackward",
  "tui.editor.deleteWordForward",
  "tui.editor.deleteToLineStart",
  "tui.editor.deleteToLineEnd",
  "tui.editor.yank",
  "tui.editor.undo",
];

/** Parses the terminal's input. Keys that would send the message or open something over the dialog are ignored. */
export function readKey(data: string, bindings: Pick<KeybindingsManager, "matches">): Key | undefined {
  if (data.startsWith(PASTE)) return { kind: "text", data };
  if (isKeyRelease(data)) return undefined;
  const key = { data, isRepeat: isKeyRepeat(data) };
  const printed = printedBy(data);
  if (printed !== undefined) return { ...key, kind: "text", letter: printed };
  // A bare line feed would match Enter below, but it is Ctrl+J or part of a paste.
  if (data === "\n") return { ...key, kind: "text" };
  if (matchesKey(data, "enter")) return { ...key, kind: "enter" };
  if (matchesKey(data, "escape") || matchesKey(data, "ctrl+c")) return { ...key, kind: "escape" };
  if (bindings.matches(data, "tui.input.newLine")) return { ...key, kind: "text", data: "\n" };

  const to = ARROWS.find((arrow) => matchesKey(data, arrow));
  if (to !== undefined) return { ...key, kind: "move", to };
  const how = SCROLLS.find(([id]) => matchesKey(data, id))?.[1];
  if (how !== undefined) return { ...key, kind: "scroll", how };
  return EDITING.some((id) => bindings.matches(data, id)) ? { ...key, kind: "editing" } : undefined;
}

/** The text that a key or a paste would put in an editor. */
export function insertedText(data: string): string {
  if (data.startsWith(PASTE)) return data.slice(PASTE.length).replace("\x1b[201~", "");
  return data === "\n" ? data : (printedBy(data) ?? "");
}

function printedBy(data: string): string | undefined {
  return /\p{Cc}/u.test(data) ? decodePrintableKey(data) : data;
}
