import type { Span } from "@pi-permissions/bash-access-intent";
import { visible } from "../common/visible.ts";
import type { Style, TextBlock } from "./text-block.ts";

export interface Segment {
  /** Safe to write to a terminal. */
  readonly text: string;
  readonly style: Style;
}

export type ScreenRow = readonly Segment[];

/** How many columns a terminal gives to text that holds no control characters. */
export type MeasureWidth = (text: string) => number;

/** Blocks wrapped to a width. There may be a million rows, so each is stored as offsets and built only on demand. */
export interface WrappedText {
  readonly length: number;
  /** The rows on which a marked part starts. */
  readonly marked: readonly number[];
  row(index: number): ScreenRow;
}

/** These replace the line number of a row that does not start a line. */
const WRAPPED = -1;
const UNDERLINE = -2;

export function layOut(blocks: readonly TextBlock[], width: number, measure: MeasureWidth): WrappedText {
  const widthOf = characterWidths(measure);
  const owners: TextBlock[] = [];
  const starts: number[] = [];
  const ends: number[] = [];
  const lines: number[] = [];
  const marked: number[] = [];

  for (const block of blocks) {
    const { marks } = block;
    const add = (start: number, end: number, line: number): void => {
      owners.push(block);
      starts.push(start);
      ends.push(end);
      lines.push(line);
    };
    wrap(block, width - block.gutter(0).length, widthOf, (start, end, line) => {
      const inRow = marksWithin(marks, start, end);
      if (inRow.some((mark) => mark.start >= start)) marked.push(owners.length);
      add(start, end, line);
      if (inRow.length > 0 && !continuesMark(inRow, start, end)) add(start, end, UNDERLINE);
    });
  }

  return {
    length: owners.length,
    marked,
    row(index) {
      const block = owners[index];
      if (block === undefined) return [];
      const line = lines[index] ?? WRAPPED;
      const [start, end] = [starts[index] ?? 0, ends[index] ?? 0];
      const segments = segmentsOf(block, start, end);
      if (line === UNDERLINE) return underline(block, segments, measure);
      const gutter = block.gutter(line === WRAPPED ? "wrapped" : line);
      return continuesMark(marksWithin(block.marks, start, end), start, end)
        ? [{ text: gutter.replace("│", "»"), style: "marked" }, ...segments]
        : [{ text: gutter, style: block.gutterStyle }, ...segments];
    },
  };
}

export function joinWrapped(parts: readonly WrappedText[]): WrappedText {
  let length = 0;
  const placed = parts.map((wrapped) => {
    length += wrapped.length;
    return { wrapped, first: length - wrapped.length };
  });
  return {
    length,
    marked: placed.flatMap(({ wrapped, first }) => wrapped.marked.map((row) => first + row)),
    row(index) {
      const owner = placed.findLast(({ first }) => first <= index);
      return owner?.wrapped.row(index - owner.first) ?? [];
    },
  };
}

/** Calls `onRow` for each row. No character is dropped. */
function wrap(
  { text, multiline }: TextBlock,
  room: number,
  widthOf: (code: number) => number,
  onRow: (start: number, end: number, line: number) => void,
): void {
  let start = 0;
  let line = 0;
  for (let isFirst = true; ; ) {
    const end = rowEnd(text, start, room, multiline, widthOf);
    onRow(start, end, isFirst ? line : WRAPPED);
    if (end >= text.length) return;
    isFirst = multiline && text[end] === "\n";
    if (isFirst) line++;
    start = isFirst ? end + 1 : end;
  }
}

function rowEnd(
  text: string,
  start: number,
  room: number,
  multiline: boolean,
  widthOf: (code: number) => number,
): number {
  let used = 0;
  for (let at = start; at < text.length; ) {
    const code = text.codePointAt(at) ?? 0;
    if (multiline && code === 0x0a) return at;
    used += widthOf(code);
    if (used > room && at > start) return start + breakIn(text.slice(start, at));
    at += code > 0xffff ? 2 : 1;
  }
  return text.length;
}

/** A full row breaks after a space in its second half, or else after a slash there. */
function breakIn(row: string): number {
  const offsets = [row.lastIndexOf(" ") + 1, row.lastIndexOf("/") + 1];
  return offsets.find((offset) => offset * 2 > row.length) ?? row.length;
}

/** Returns a function that measures a character. Each counts at least 1, so that accents cannot make a row endless. */
function characterWidths(measure: MeasureWidth): (code: number) => number {
  const known = new Map<number, number>();
  return (code) => {
    if (code >= 0x20 && code < 0x7f) return 1;
    const width = known.get(code) ?? Math.max(1, measure(printable(String.fromCodePoint(code))));
    known.set(code, width);
    return width;
  };
}

/** A tab is drawn as an arrow, because indented files would be unreadable with `‹TAB›` on every line. */
function printable(text: string): string {
  return visible(text.replaceAll("\t", "→ "));
}

function marksWithin(marks: readonly Span[], start: number, end: number): Span[] {
  let low = 0;
  for (let high = marks.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((marks[middle]?.end ?? 0) <= start) low = middle + 1;
    else high = middle;
  }
  let past = low;
  while ((marks[past]?.start ?? end) < end) past++;
  return marks.slice(low, past);
}

/** Whether the row lies inside a mark. It is then marked in its gutter, since carets would take a second row. */
function continuesMark([mark]: readonly Span[], start: number, end: number): boolean {
  return mark !== undefined && mark.start < start && mark.end >= end;
}

function segmentsOf({ text, style, marks }: TextBlock, start: number, end: number): Segment[] {
  const segments: Segment[] = [];
  let at = start;
  const upTo = (next: number, as: Style): void => {
    if (next > at) segments.push({ text: printable(text.slice(at, next)), style: as });
    at = Math.max(at, next);
  };
  for (const mark of marksWithin(marks, start, end)) {
    upTo(mark.start, style);
    upTo(Math.min(mark.end, end), "marked");
  }
  upTo(end, style);
  return segments;
}

/** Carets under the marked segments, which show without colour too. The row has no bar in its gutter. */
function underline(block: TextBlock, segments: readonly Segment[], measure: MeasureWidth): ScreenRow {
  const carets = segments.map(({ text, style }) => (style === "marked" ? "^" : " ").repeat(measure(text)));
  return [{ text: (" ".repeat(block.gutter(0).length) + carets.join("")).trimEnd(), style: "marked" }];
}
