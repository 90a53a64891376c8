/** The part of the dialog that never scrolls away: the options or a field, and what the keys do. */
import { visible } from "../common/visible.ts";
import type { PromptView } from "./content.ts";
import type { DialogState, GrantScreen } from "./dialog.ts";
import { HOTKEYS, labelOf, type Option, optionsOf } from "./options.ts";
import type { Style } from "./text-block.ts";
import type { MeasureWidth, ScreenRow, Segment } from "./wrap.ts";

const COLUMN_GAP = 2;

/** Puts the options that allow beside those that deny, or above them if two columns do not fit. */
export function optionLines(
  { turn }: PromptView,
  { keys, selected }: DialogState,
  width: number,
): ScreenRow[] {
  const position = turn.position();
  const { yes, no } = optionsOf(turn.question, position);
  const isPointedAt = (option: Option): boolean =>
    "letter" in keys ? HOTKEYS[option] === keys.letter : keys.kind !== "typing" && option === selected;
  const isLive = keys.kind !== "typing" && keys.kind !== "early";
  const cell = (option: Option): Segment => ({
    text: `${isPointedAt(option) ? "›" : " "} ${HOTKEYS[option] ?? " "}  ${labelOf(option, turn.question, position)}`,
    style: !isLive ? "quiet" : isPointedAt(option) ? "accent" : "plain",
  });
  const [left, right] = [yes.map(cell), no.map(cell)];
  const widest = (cells: Segment[]): number => Math.max(...cells.map(({ text }) => text.length));
  const column = widest(left) + COLUMN_GAP;
  if (column + widest(right) > width) return [...left, ...right].map((segment) => [segment]);
  return Array.from({ length: Math.max(left.length, right.length) }, (_, row) => [
    { text: (left[row]?.text ?? "").padEnd(column), style: left[row]?.style ?? "plain" },
    ...right.slice(row, row + 1),
  ]);
}

/** The end of the message that is being typed, since the dialog hides the editor. */
export function draftLine(draft: string, width: number, measure: MeasureWidth): ScreenRow {
  const label = "message  ";
  const characters = [...visible(draft.slice(-width))];
  let isCut = draft.length > width;
  while (characters.length > 0 && measure(characters.join("")) > width - label.length - 2) {
    characters.shift();
    isCut = true;
  }
  return [
    { text: label, style: "accent" },
    { text: `${isCut ? "…" : ""}${characters.join("")}`, style: "plain" },
    { text: "▏", style: "accent" },
  ];
}

export function hintLine(view: PromptView, state: DialogState): ScreenRow {
  const [text, style] = hint(view, state);
  return [{ text, style }];
}

function hint(view: PromptView, { screen, keys }: DialogState): [string, Style] {
  if (screen.kind === "reason") return ["Enter denies, and tells the agent why · Esc goes back", "quiet"];
  if (screen.kind === "grant") return [grantHint(view, screen), "quiet"];
  switch (keys.kind) {
    case "typing":
      return ["Keys go to your message · ↓ to answer here · Esc denies", "accent"];
    case "needs-second-press":
      return [`Press ${keys.letter} again to confirm`, "accent"];
    case "settling":
      return ["…", "accent"];
    case "early":
    case "ready": {
      if (keys.refused) return ["That key came too soon to count. Press it again.", "accent"];
      // The hint stays empty until the keys work.
      if (keys.kind === "early") return ["", "quiet"];
      const letter = view.settings.doublePressToConfirm ? "a letter twice" : "a letter";
      return [`Arrows and Enter, or ${letter} · Esc denies`, "quiet"];
    }
  }
}

function grantHint({ turn }: PromptView, { confirms, typed }: GrantScreen): string {
  const enter =
    confirms === undefined ? "Enter accepts" : `Enter: ${labelOf(confirms, turn.question, turn.position())}`;
  return [enter, ...(typed.length > 1 ? ["↑↓ others"] : []), "Esc goes back"].join(" · ");
}
