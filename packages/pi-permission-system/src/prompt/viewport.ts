import { counted } from "../common/wording.ts";
import type { ScreenRow, WrappedText } from "./wrap.ts";

export type Scroll =
  "page-up" | "page-down" | "line-up" | "line-down" | "top" | "bottom" | "next-mark" | "previous-mark";

/** A scrollable window on wrapped text. */
export interface Viewport {
  /** Returns the visible rows. If the text is new, it scrolls so that the row `focus` is visible. */
  show(wrapped: WrappedText, height: number, focus?: number): ScreenRow[];
  scroll(how: Scroll): void;
  /** Says what is out of sight, and which keys scroll to it. It is empty if everything is visible. */
  describe(): string[];
}

export function createViewport(): Viewport {
  let wrapped: WrappedText = { length: 0, marked: [], row: () => [] };
  let height = 1;
  let top = 0;

  const clamp = (row: number): number => Math.max(0, Math.min(row, wrapped.length - height));
  const markedAbove = (): number[] => wrapped.marked.filter((row) => row < top);
  // A marked row counts as visible only if the row of carets beneath it is visible too.
  const markedBelow = (): number[] => wrapped.marked.filter((row) => row > top && row + 1 >= top + height);
  const topFor = (row: number | undefined): number => (row === undefined ? top : row - (height > 3 ? 1 : 0));
  const targets: Record<Scroll, () => number> = {
    "page-up": () => top - Math.max(1, height - 1),
    "page-down": () => top + Math.max(1, height - 1),
    "line-up": () => top - 1,
    "line-down": () => top + 1,
    top: () => 0,
    bottom: () => wrapped.length,
    "next-mark": () => topFor(markedBelow()[0] ?? markedAbove()[0]),
    "previous-mark": () => topFor(markedAbove().at(-1) ?? markedBelow().at(-1)),
  };

  return {
    show(next, rows, focus) {
      // Another width gives another number of rows, so the position is kept as a proportion.
      if (next !== wrapped && wrapped.length > 0) top = Math.round((top * next.length) / wrapped.length);
      if (next !== wrapped && focus !== undefined) top = Math.min(focus, Math.max(top, focus - rows + 1));
      wrapped = next;
      height = rows;
      top = clamp(top);
      return Array.from({ length: Math.min(height, wrapped.length) }, (_, index) => wrapped.row(top + index));
    },
    scroll(how) {
      top = clamp(targets[how]());
    },
    describe() {
      const below = wrapped.length - height - top;
      const unseen = markedAbove().length + markedBelow().length;
      return [
        ...(top > 0
          ? [below > 0 ? `↑ ${top.toLocaleString("en-US")}` : `↑ ${counted(top, "more line")} (PgUp)`]
          : []),
        ...(below > 0 ? [`↓ ${counted(below, "more line")} (PgDn)`] : []),
        ...(unseen > 0 ? [`${unseen} marked (Tab)`] : []),
      ];
    },
  };
}
