import type { Grant } from "@pi-permissions/policy-core";
import { counted } from "../common/wording.ts";
import { describePosition, type PromptView } from "./content.ts";
import { draftLine, hintLine, optionLines } from "./controls.ts";
import type { DialogState, GrantScreen } from "./dialog.ts";
import { describeGrant } from "./grants.ts";
import { LABEL_WIDTH, labelled, type Style, type TextBlock } from "./text-block.ts";
import { createViewport, type Scroll } from "./viewport.ts";
import { joinWrapped, layOut, type MeasureWidth, type ScreenRow, type WrappedText } from "./wrap.ts";

export interface Size {
  readonly width: number;
  readonly height: number;
}

interface FrameOptions {
  readonly measure: MeasureWidth;
  field(width: number): string;
}

/** Draws the dialog. It remembers how far the content is scrolled, and how it wraps at the latest width. */
export interface Frame {
  draw(state: DialogState, size: Size, timeLimit?: string): ScreenRow[];
  scroll(how: Scroll): void;
  showsWholeGrants(): boolean;
}

/** The dividers above and below the content take one row each. */
const DIVIDER_ROWS = 2;
/** The content gets this many rows, if it needs them, before the grants get any. */
const LEAST_CONTENT_ROWS = 5;
const MOST_GRANT_ROWS = 6;

export function createFrame(view: PromptView, { measure, field }: FrameOptions): Frame {
  const { turn, content, settings, home } = view;
  const viewports = { content: createViewport(), grants: createViewport() };
  let viewport = viewports.content;
  let areGrantsWhole = false;

  const sections = memoizeLast((width: number) => ({
    origin: layOut(content.origin, width, measure),
    subject: layOut(content.subject, width, measure),
    reasons: layOut(content.reasons, width, measure),
    change: layOut(content.change, width, measure),
  }));
  const gap: WrappedText = { length: 1, marked: [], row: () => [] };
  const body = memoizeLast((width: number, height: number) => {
    const { origin, subject, reasons, change } = sections(width);
    // A long command would push the reasons for asking out of the first screen.
    const fits = origin.length + subject.length + 2 <= Math.min(settings.promptMaxRows, height - 9);
    const order = fits ? [subject, reasons, change] : [reasons, subject, change];
    const parts = order.filter(({ length }) => length > 0);
    return joinWrapped([origin, ...(height < 20 ? parts : parts.flatMap((part) => [gap, part]).slice(1))]);
  });
  const wrapGrants = memoizeLast((grants: readonly Grant[], width: number) => {
    const texts = grants.map((grant) => describeGrant(grant, home));
    const apart = texts.map((text, index) => labelled(index === 0 ? "grant" : "  and", text));
    const together = layOut([labelled("grant", texts.join(" · "))], width, measure);
    return texts.length > 1 && together.length === 1 ? together : layOut(apart, width, measure);
  });

  // The screen object is mutated, so its changing fields are passed too, to invalidate the remembered result.
  const wrapGrantList = memoizeLast(
    (screen: GrantScreen, index: number, _typed: unknown, grants: readonly Grant[], width: number) => {
      const list = grantList(screen, grants, home);
      return {
        wrapped: layOut(list, width, measure),
        focus: layOut(list.slice(0, index), width, measure).length,
      };
    },
  );

  const grantLines = (grants: readonly Grant[], width: number, spare: number): ScreenRow[] => {
    const wrapped = wrapGrants(grants, width);
    areGrantsWhole = wrapped.length <= Math.max(1, Math.min(spare, MOST_GRANT_ROWS));
    if (areGrantsWhole) return rowsOf(wrapped, wrapped.length);
    const room = spare > 1 ? 2 : 1;
    const rest = `${counted(wrapped.length - room + 1, room > 1 ? "more line" : "line")}, shown before it is granted`;
    return [
      ...rowsOf(wrapped, room - 1),
      ...blockRows(labelled(room > 1 ? "" : "grant", rest, "quiet"), width, 1),
    ];
  };

  const blockRows = (block: TextBlock, width: number, most: number): ScreenRow[] =>
    rowsOf(layOut([block], width, measure), most);

  const controls = (state: DialogState, { width, height }: Size): ScreenRow[] => {
    const { screen, keys, grants } = state;
    const hint = hintLine(view, state);
    const entry = (label: string): ScreenRow => [
      { text: label.padEnd(LABEL_WIDTH), style: "accent" },
      { text: field(width - LABEL_WIDTH), style: "plain" },
    ];
    if (screen.kind === "reason") return [entry("reason"), hint];
    if (screen.kind === "grant") {
      const help = "* is any text. An emptied pattern is dropped.";
      const message = screen.refusal
        ? labelled("refused", screen.refusal, "error", "error")
        : labelled("", help, "quiet");
      return [entry("pattern"), ...blockRows(message, width, 3), hint];
    }
    const options = optionLines(view, state, width);
    const draft = keys.kind === "typing" ? [draftLine(state.draft, width, measure)] : [];
    const needed = Math.min(LEAST_CONTENT_ROWS, body(width, height).length);
    const spare = height - DIVIDER_ROWS - needed - options.length - draft.length - 1;
    return [...options, ...grantLines(grants, width, spare), ...draft, hint];
  };

  return {
    draw(state, { width, height }, timeLimit) {
      const inner = { width: width - 2, height };
      const fixed = controls(state, inner);
      const { screen, grants } = state;
      const isListing = screen.kind === "grant";
      const { wrapped, focus } = isListing
        ? wrapGrantList(screen, screen.index, screen.typed[screen.index], grants, inner.width)
        : { wrapped: body(inner.width, height), focus: undefined };
      viewport = isListing ? viewports.grants : viewports.content;
      const rows = viewport.show(
        wrapped,
        Math.max(1, Math.min(settings.promptMaxRows, height - DIVIDER_ROWS - fixed.length)),
        focus,
      );
      const status = [...(timeLimit ? [timeLimit] : []), ...describePosition(turn.position())];
      const indent = (line: ScreenRow): ScreenRow => [{ text: " ", style: "plain" }, ...line];
      return [
        divider(isListing ? "What the grant covers" : content.title, status, width, measure),
        ...rows.map(indent),
        divider("", viewport.describe(), width, measure),
        ...fixed.map(indent),
      ].slice(-height);
    },
    scroll: (how) => viewport.scroll(how),
    showsWholeGrants: () => areGrantsWhole,
  };
}

function grantList({ typed, index }: GrantScreen, grants: readonly Grant[], home: string): TextBlock[] {
  return grants.map(({ surface }, at) => {
    const pattern = typed[at]?.trim() ?? "";
    const style: Style = at === index ? "accent" : "plain";
    const text = describeGrant({ surface, pattern: pattern === "" ? "nothing" : pattern }, home);
    return labelled(at === index ? "› grant" : "  grant", text, pattern === "" ? "quiet" : style, style);
  });
}

/** A line across the screen, with a title on its left and a status on its right. The title is cut to fit. */
function divider(title: string, status: readonly string[], width: number, measure: MeasureWidth): ScreenRow {
  const right = status.length === 0 ? "" : ` ${status.join(" · ")} `;
  const room = width - measure(right) - 4;
  const characters = [...title];
  while (characters.length > 1 && measure(characters.join("")) + 2 > room) characters.splice(-2, 2, "…");
  const left = title === "" ? "" : ` ${characters.join("")} `;
  return [
    { text: "──", style: "border" },
    { text: left, style: "strong" },
    { text: "─".repeat(Math.max(0, room - measure(left))), style: "border" },
    { text: right, style: "accent" },
    { text: "──", style: "border" },
  ];
}

function rowsOf(wrapped: WrappedText, most: number): ScreenRow[] {
  return Array.from({ length: Math.min(most, wrapped.length) }, (_, index) => wrapped.row(index));
}

function memoizeLast<A extends unknown[], R>(compute: (...args: A) => R): (...args: A) => R {
  let last: { args: A; result: R } | undefined;
  return (...args) => {
    if (last === undefined || last.args.some((arg, index) => arg !== args[index])) {
      last = { args, result: compute(...args) };
    }
    return last.result;
  };
}
