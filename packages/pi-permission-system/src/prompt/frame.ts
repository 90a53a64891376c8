import type { Grant } from "@pi-permissions/policy-core";
import { counted } from "../common/wording.ts";
import { describePosition, type PromptView } from "./content.ts";
import { draftLine, hintLine, optionLines } from "./controls.ts";
import type { DialogState, GrantScreen } from "./dialog.ts";
import { describeGrant } from "./grants.ts";
import { remark, type Style, type TextBlock } from "./text-block.ts";
import { createViewport, type Scroll } from "./viewport.ts";
import { joinWrapped, type Line, layOut, type Measure, type WrappedText } from "./wrap.ts";

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Canvas {
  readonly measure: Measure;
  /** The field, with its cursor. */
  field(width: number): string;
}

/** Draws the dialog. It remembers how far the content is scrolled, and how it wraps at the latest width. */
export interface Frame {
  draw(state: DialogState, size: Size, secondsLeft?: number): Line[];
  scroll(how: Scroll): void;
  showsWholeGrants(): boolean;
}

/** The title, and the rule under the content. */
const RULES = 2;
/** The grants take no rows that the content needs to reach this many. */
const LEAST_CONTENT_ROWS = 5;
const MOST_GRANT_ROWS = 6;

export function createFrame(view: PromptView, { measure, field }: Canvas): Frame {
  const { turn, content, settings, home } = view;
  const viewports = { content: createViewport(), grants: createViewport() };
  let viewport = viewports.content;
  let areGrantsWhole = false;

  const sections = latest((width: number) => ({
    origin: layOut(content.origin, width, measure),
    subject: layOut(content.subject, width, measure),
    reasons: layOut(content.reasons, width, measure),
    change: layOut(content.change, width, measure),
  }));
  const gap: WrappedText = { length: 1, marked: [], row: () => [] };
  const body = latest((width: number, height: number) => {
    const { origin, subject, reasons, change } = sections(width);
    // A long command would push the reasons for asking out of the first screen.
    const fits = origin.length + subject.length + 2 <= Math.min(settings.promptMaxRows, height - 9);
    const order = fits ? [subject, reasons, change] : [reasons, subject, change];
    const parts = order.filter(({ length }) => length > 0);
    return joinWrapped([origin, ...(height < 20 ? parts : parts.flatMap((part) => [gap, part]).slice(1))]);
  });
  const granting = latest((grants: readonly Grant[], width: number) => {
    const texts = grants.map((grant) => describeGrant(grant, home));
    const apart = texts.map((text, index) => remark(index === 0 ? "grant" : "  and", text));
    const together = layOut([remark("grant", texts.join(" · "))], width, measure);
    return texts.length > 1 && together.length === 1 ? together : layOut(apart, width, measure);
  });

  // The screen changes in place, so what changes in it is passed too.
  const listed = latest(
    (screen: GrantScreen, index: number, _typed: unknown, grants: readonly Grant[], width: number) => {
      const list = grantList(screen, grants, home);
      return {
        wrapped: layOut(list, width, measure),
        focus: layOut(list.slice(0, index), width, measure).length,
      };
    },
  );

  const grantLines = (grants: readonly Grant[], width: number, spare: number): Line[] => {
    const wrapped = granting(grants, width);
    areGrantsWhole = wrapped.length <= Math.max(1, Math.min(spare, MOST_GRANT_ROWS));
    if (areGrantsWhole) return rowsOf(wrapped, wrapped.length);
    const room = spare > 1 ? 2 : 1;
    const rest = `${counted(wrapped.length - room + 1, room > 1 ? "more line" : "line")}, shown before it is granted`;
    return [
      ...rowsOf(wrapped, room - 1),
      ...remarkLines(remark(room > 1 ? "" : "grant", rest, "quiet"), width, 1),
    ];
  };

  const remarkLines = (block: TextBlock, width: number, most: number): Line[] =>
    rowsOf(layOut([block], width, measure), most);

  const controls = (state: DialogState, { width, height }: Size): Line[] => {
    const { screen, keys, grants } = state;
    const hint = hintLine(view, state);
    const entry = (label: string): Line => [
      { text: label.padEnd(9), style: "accent" },
      { text: field(width - 9), style: "plain" },
    ];
    if (screen.kind === "reason") return [entry("reason"), hint];
    if (screen.kind === "grant") {
      const help = "* is any text. An emptied pattern is dropped.";
      const said = screen.refusal
        ? remark("refused", screen.refusal, "error", "error")
        : remark("", help, "quiet");
      return [entry("pattern"), ...remarkLines(said, width, 3), hint];
    }
    const options = optionLines(view, state, width);
    const draft = keys.kind === "typing" ? [draftLine(state.draft, width, measure)] : [];
    const needed = Math.min(LEAST_CONTENT_ROWS, body(width, height).length);
    const spare = height - RULES - needed - options.length - draft.length - 1;
    return [...options, ...grantLines(grants, width, spare), ...draft, hint];
  };

  return {
    draw(state, { width, height }, secondsLeft) {
      const inner = { width: width - 2, height };
      const fixed = controls(state, inner);
      const { screen, grants } = state;
      const isListing = screen.kind === "grant";
      const { wrapped, focus } = isListing
        ? listed(screen, screen.index, screen.typed[screen.index], grants, inner.width)
        : { wrapped: body(inner.width, height), focus: undefined };
      viewport = isListing ? viewports.grants : viewports.content;
      const rows = viewport.show(
        wrapped,
        Math.max(1, Math.min(settings.promptMaxRows, height - RULES - fixed.length)),
        focus,
      );
      const status = [
        ...(secondsLeft === undefined ? [] : [`${secondsLeft} s left`]),
        ...describePosition(turn.place()),
      ];
      const indent = (line: Line): Line => [{ text: " ", style: "plain" }, ...line];
      return [
        rule(isListing ? "What the grant covers" : content.title, status, width, measure),
        ...rows.map(indent),
        rule("", viewport.describe(), width, measure),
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
    return remark(at === index ? "› grant" : "  grant", text, pattern === "" ? "quiet" : style, style);
  });
}

/** A line across the screen, with a title on its left and a status on its right. The title gives way. */
function rule(title: string, status: readonly string[], width: number, measure: Measure): Line {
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

function rowsOf(wrapped: WrappedText, most: number): Line[] {
  return Array.from({ length: Math.min(most, wrapped.length) }, (_, index) => wrapped.row(index));
}

/** Remembers the result for the latest arguments. */
function latest<A extends unknown[], R>(compute: (...args: A) => R): (...args: A) => R {
  let last: { args: A; result: R } | undefined;
  return (...args) => {
    if (last === undefined || last.args.some((arg, index) => arg !== args[index])) {
      last = { args, result: compute(...args) };
    }
    return last.result;
  };
}
