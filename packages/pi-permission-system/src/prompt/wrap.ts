import { visible } from "../common/visible.ts";
import type { Span, Style, TextBlock } from "./text-block.ts";

export interface Segment {
  /** Safe to write to a terminal. */
  readonly text: string;
  readonly style: Style;
}

export type Line = readonly Segment[];

/** How many columns a terminal gives to text that holds no control characters. */
export type Measure = (text: string) => number;

/** Blocks wrapped to a width. A row is only an offset until it is asked for, since there may be a million. */
export interface WrappedText {
  readonly length: number;
  /** The rows on which a marked part starts. */
  readonly marked: readonly number[];
  row(index: number): Line;
}

/** Stand in for the number of a line, on a row that starts none. */
const WRAPPED = -1;
const UNDERLINE = -2;

export function layOut(blocks: readonly TextBlock[], width: number, measure: Measure): WrappedText {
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

/** One wrapped after another. */
export function joinWrapped(texts: readonly WrappedText[]): WrappedText {
  let length = 0;
  const placed = texts.map((wrapped) => {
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
  const places = [row.lastIndexOf(" ") + 1, row.lastIndexOf("/") + 1];
  return places.find((place) => place * 2 > row.length) ?? row.length;
}

/** Never less than the truth, and never 0, so that a pile of accents cannot make an endless row. */
function characterWidths(measure: Measure): (code: number) => number {
  const known = new Map<number, number>();
  return (code) => {
    if (code >= 0x20 && code < 0x7f) return 1;
    const width = known.get(code) ?? Math.max(1, measure(shown(String.fromCodePoint(code))));
    known.set(code, width);
    return width;
  };
}

/** Tabs indent whole files, which their name would make unreadable. */
function shown(text: string): string {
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

/** Such a row is marked in its gutter. Carets under each would halve what shows of a long script. */
function continuesMark([mark]: readonly Span[], start: number, end: number): boolean {
  return mark !== undefined && mark.start < start && mark.end >= end;
}

function segmentsOf({ text, style, marks }: TextBlock, start: number, end: number): Segment[] {
  const segments: Segment[] = [];
  let at = start;
  const upTo = (next: number, as: Style): void => {
    if (next > at) segments.push({ text: shown(text.slice(at, next)), style: as });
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
function underline(block: TextBlock, segments: readonly Segment[], measure: Measure): Line {
  const carets = segments.map(({ text, style }) => (style === "marked" ? "^" : " ").repeat(measure(text)));
  return [{ text: (" ".repeat(block.gutter(0).length) + carets.join("")).trimEnd(), style: "marked" }];
}
