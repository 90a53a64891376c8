import type { Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  type Focusable,
  type KeybindingsManager,
  truncateToWidth,
  visibleWidth,
} from "@earendil-works/pi-tui";
import type { Reply } from "../../ask/queue.ts";
import { createDialog } from "../../ask/view/dialog.ts";
import type { Showing } from "../../ask/view/facts.ts";
import { createFrame } from "../../ask/view/frame.ts";
import type { Chat } from "../../ask/view/keyboard.ts";
import type { Ink } from "../../ask/view/passage.ts";
import type { Line } from "../../ask/view/sheet.ts";
import { createField } from "./field.ts";
import { readKey } from "./keys.ts";

export interface Host {
  readonly theme: Pick<Theme, "fg" | "bold">;
  readonly bindings: Pick<KeybindingsManager, "matches">;
  readonly chat: Chat;
  rows(): number;
  requestRender(): void;
  reply(reply: Reply): void;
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

/** Gives the dialog a terminal and a clock. */
export function createComponent(showing: Showing, host: Host): DialogComponent {
  const field = createField();
  const frame = createFrame(showing, { measure: visibleWidth, field: field.render });
  const dialog = createDialog(showing, {
    ...frame,
    chat: host.chat,
    field,
    reply: host.reply,
  });
  const { promptTimeoutMs } = showing.settings;
  const deadline = promptTimeoutMs === undefined ? undefined : performance.now() + promptTimeoutMs;
  let isInView = false;
  let isDisposed = false;
  let timer: NodeJS.Timeout | undefined;

  const schedule = (now: number): void => {
    clearTimeout(timer);
    const due = dialog.due(now) ?? (deadline === undefined ? undefined : now + 250);
    if (due !== undefined && !isDisposed) timer = setTimeout(wake, due - now);
  };

  // After a stall, timers run before the keys that arrived during it. Those must have their say first.
  const wake = (): void =>
    void setImmediate(() => {
      if (isDisposed) return;
      dialog.tick(performance.now());
      schedule(performance.now());
      host.requestRender();
    });

  const component: DialogComponent = {
    focused: true,
    render(width) {
      // Another dialog has taken the keys. It lies beneath this one, and must be seen.
      if (!component.focused) {
        isInView = false;
        return [];
      }
      const now = performance.now();
      const secondsLeft =
        deadline === undefined ? undefined : Math.max(0, Math.ceil((deadline - now) / 1000));
      const lines = frame.draw(dialog.state(now), { width, height: host.rows() }, secondsLeft);
      if (!isInView) {
        isInView = true;
        // Read again, since laying out a huge command takes time in which nobody saw anything.
        dialog.appear(performance.now());
        schedule(performance.now());
      }
      return lines.map((line) => truncateToWidth(paint(line, host.theme), width, "…"));
    },
    handleInput(data) {
      const key = readKey(data, host.bindings);
      if (key === undefined) return;
      const now = performance.now();
      if (!isInView) dialog.appear(now);
      dialog.press(key, now);
      schedule(now);
    },
    handleMouse({ type, wheelDelta = 0 }) {
      if (type !== "wheel") return undefined;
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

function paint(line: Line, theme: Host["theme"]): string {
  const styled = (text: string, ink: Ink): string => {
    if (ink === "plain" || text === "") return text;
    if (ink === "strong") return theme.bold(text);
    return theme.fg(COLOURS[ink], ink === "marked" ? theme.bold(text) : text);
  };
  return line.map(({ text, ink }) => styled(text, ink)).join("");
}
