/** The dialog over pi's real editor, with a clock and a keyboard that the test drives. */
import {
  Editor,
  KeybindingsManager,
  stripTerminalSequences,
  type TUI,
  TUI_KEYBINDINGS,
} from "@earendil-works/pi-tui";
import { onTestFinished, vi } from "vitest";
import { createComponent } from "../src/host/dialog/component.ts";
import type { Choice, Question } from "../src/prompt/question.ts";
import { type PolicyOptions, view } from "./questions.ts";

export const KEYS = {
  enter: "\r",
  escape: "\x1b",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  backspace: "\x7f",
  clear: "\x15",
  tab: "\t",
  pageDown: "\x1b[6~",
  end: "\x1b[F",
} as const;

export interface DialogDriver {
  readonly choices: Choice[];
  /** Presses each key, and lets `gap` milliseconds pass after it. */
  press(keys: Iterable<string>, gap?: number): void;
  wait(milliseconds: number): void;
  draft(): string;
  /** The lines as they are written to the terminal. */
  raw(width?: number, height?: number): readonly string[];
  screen(width?: number, height?: number): string[];
  focus(isFocused: boolean): void;
  close(): void;
}

/** The dialog has just appeared. */
export async function openDialog(
  asked: Question,
  { draft = "", ...options }: PolicyOptions & { draft?: string } = {},
): Promise<DialogDriver> {
  const markShown = await view(asked, options);
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());

  const tui = { requestRender() {}, terminal: { rows: 24 } } as unknown as TUI;
  const editor = new Editor(tui, { borderColor: (text) => text } as ConstructorParameters<typeof Editor>[1]);
  editor.setText(draft);
  const choices: Choice[] = [];
  let rows = 24;
  const component = createComponent(markShown, {
    theme: { fg: (_, text) => text, bold: (text) => text },
    bindings: new KeybindingsManager(TUI_KEYBINDINGS),
    chat: { draft: () => editor.getExpandedText(), type: (data) => editor.handleInput(data) },
    rows: () => rows,
    requestRender() {},
    onChoice: (choice) => choices.push(choice),
  });
  const raw: DialogDriver["raw"] = (width = 80, height = 24) => {
    rows = height;
    return component.render(width);
  };
  const wait: DialogDriver["wait"] = (milliseconds) => void vi.advanceTimersByTime(milliseconds);
  raw();

  return {
    choices,
    press(keys, gap = 100) {
      for (const key of keys) {
        component.handleInput(key);
        wait(gap);
      }
    },
    wait,
    draft: () => editor.getExpandedText(),
    raw,
    screen: (width, height) => raw(width, height).map((line) => stripTerminalSequences(line).trimEnd()),
    focus(isFocused) {
      component.focused = isFocused;
    },
    close: component.dispose,
  };
}
