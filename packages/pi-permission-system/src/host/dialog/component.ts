import type { Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  type Focusable,
  type KeybindingsManager,
  truncateToWidth,
  visibleWidth,
} from "@earendil-works/pi-tui";
import type { PromptView } from "../../prompt/content.ts";
import { createDialog } from "../../prompt/dialog.ts";
import { createFrame } from "../../prompt/frame.ts";
import type { ChatEditor } from "../../prompt/keyboard.ts";
import type { Choice } from "../../prompt/question.ts";
import type { Style } from "../../prompt/text-block.ts";
import type { ScreenRow } from "../../prompt/wrap.ts";
import { createField } from "./field.ts";
import { readKey } from "./keys.ts";

interface ComponentOptions {
  readonly theme: Pick<Theme, "fg" | "bold">;
  readonly bindings: Pick<KeybindingsManager, "matches">;
  readonly chat: ChatEditor;
  rows(): number;
  requestRender(): void;
  onChoice(choice: Choice): void;
}

export interface DialogComponent extends Component, Focusable {
  handleInput(data: string): void;
  dispose(): void;
}

const COLOURS = {
  quiet: "muted",
  accent: "accent",
  marked: "warning",
  added: "toolDiffAdded",
  removed: "toolDiffRemoved",
  error: "error",
  border: "borderAccent",
} as const;

/** Connects the dialog, which has no I/O of its own, to a terminal and a clock. */
export function createComponent(view: PromptView, options: ComponentOptions): DialogComponent {
  const field = createField();
  const frame = createFrame(view, { measure: visibleWidth, field: field.render });
  const dialog = createDialog(view, { ...frame, chat: options.chat, field, onChoice: options.onChoice });
  const { promptTimeoutMs } = view.settings;
  const deadline = promptTimeoutMs === undefined ? undefined : performance.now() + promptTimeoutMs;
  let isInView = false;
  let isAttended = false;
  let isDisposed = false;
  let timer: NodeJS.Timeout | undefined;

  const attend = (): void => {
    isAttended = true;
    view.turn.markAttended();
  };

  const describeTimeLimit = (now: number): string | undefined => {
    if (deadline === undefined) return undefined;
    return isAttended ? "timer stopped" : `${Math.max(0, Math.ceil((deadline - now) / 1000))} s left`;
  };

  const schedule = (now: number): void => {
    clearTimeout(timer);
    const due = dialog.due(now) ?? (deadline === undefined || isAttended ? undefined : now + 250);
    if (due !== undefined && !isDisposed) timer = setTimeout(wake, due - now);
  };

  // After a stall, timers run before the keys that arrived during it. `setImmediate` lets those keys go first.
  const wake = (): void =>
    void setImmediate(() => {
      if (isDisposed) return;
      dialog.tick(performance.now());
      schedule(performance.now());
      options.requestRender();
    });

  const component: DialogComponent = {
    focused: true,
    render(width) {
      // Another dialog has the focus. This one would cover it, so this one draws nothing.
      if (!component.focused) {
        isInView = false;
        return [];
      }
      const now = performance.now();
      const lines = frame.draw(dialog.state(now), { width, height: options.rows() }, describeTimeLimit(now));
      if (!isInView) {
        isInView = true;
        // The clock is read again, because laying out a huge command takes time during which the dialog was not
        // visible.
        dialog.appear(performance.now());
        schedule(performance.now());
      }
      return lines.map((line) => truncateToWidth(paint(line, options.theme), width, "…"));
    },
    handleInput(data) {
      const key = readKey(data, options.bindings);
      if (key === undefined) return;
      attend();
      const now = performance.now();
      if (!isInView) dialog.appear(now);
      dialog.press(key, now);
      schedule(now);
    },
    handleMouse({ type, wheelDelta = 0 }) {
      if (type !== "wheel") return undefined;
      attend();
      for (let line = 0; line < Math.abs(wheelDelta); line++)
        frame.scroll(wheelDelta < 0 ? "line-up" : "line-down");
      return { handled: true };
    },
    invalidate() {},
    dispose() {
      isDisposed = true;
      clearTimeout(timer);
      dialog.close();
    },
  };
  return component;
}

function paint(line: ScreenRow, theme: ComponentOptions["theme"]): string {
  const styled = (text: string, style: Style): string => {
    if (style === "plain" || text === "") return text;
    if (style === "strong") return theme.bold(text);
    return theme.fg(COLOURS[style], style === "marked" ? theme.bold(text) : text);
  };
  return line.map(({ text, style }) => styled(text, style)).join("");
}
