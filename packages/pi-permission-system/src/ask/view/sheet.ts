import { visible } from "../visible.ts";
import type { Ink, Passage, Span } from "./passage.ts";

export interface Segment {
  /** Safe to write to a terminal. */
  readonly text: string;
  readonly ink: Ink;
}

export type Line = readonly Segment[];

/** How many columns a terminal gives to text that holds no control characters. */
export type Measure = (text: string) => number;

/** Passages wrapped to a width. A row is only an offset until it is asked for, since there may be a million. */
export interface Sheet {
  readonly length: number;
  /** The rows on which a marked part starts. */
  readonly marked: readonly number[];
  row(index: number): Line;
}

/** Stand in for the number of a line, on a row that starts none. */
const WRAPPED = -1;
const UNDERLINE = -2;

export function layOut(passages: readonly Passage[], width: number, measure: Measure): Sheet {
  const widthOf = characterWidths(measure);
  const owners: Passage[] = [];
  const starts: number[] = [];
  const ends: number[] = [];
  const lines: number[] = [];
  const marked: number[] = [];

  for (const passage of passages) {
    const { marks } = passage;
    const add = (start: number, end: number, line: number): void => {
      owners.push(passage);
      starts.push(start);
      ends.push(end);
      lines.push(line);
    };
    wrap(passage, width - passage.gutter(0).length, widthOf, (start, end, line) => {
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
      const passage = owners[index];
      if (passage === undefined) return [];
      const line = lines[index] ?? WRAPPED;
      const [start, end] = [starts[index] ?? 0, ends[index] ?? 0];
      const segments = segmentsOf(passage, start, end);
      if (line === UNDERLINE) return underline(passage, segments, measure);
      const gutter = passage.gutter(line === WRAPPED ? "wrapped" : line);
      return continuesMark(marksWithin(passage.marks, start, end), start, end)
        ? [{ text: gutter.replace("│", "»"), ink: "marked" }, ...segments]
        : [{ text: gutter, ink: passage.gutterInk }, ...segments];
    },
  };
}

/** One sheet after another. */
export function joinSheets(sheets: readonly Sheet[]): Sheet {
  let length = 0;
  const placed = sheets.map((sheet) => {
    length += sheet.length;
    return { sheet, first: length - sheet.length };
  });
  return {
    length,
    marked: placed.flatMap(({ sheet, first }) => sheet.marked.map((row) => first + row)),
    row(index) {
      const owner = placed.findLast(({ first }) => first <= index);
      return owner?.sheet.row(index - owner.first) ?? [];
    },
  };
}

/** Calls `onRow` for each row. No character is dropped. */
function wrap(
  { text, multiline }: Passage,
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

function segmentsOf({ text, ink, marks }: Passage, start: number, end: number): Segment[] {
  const segments: Segment[] = [];
  let at = start;
  const upTo = (next: number, as: Ink): void => {
    if (next > at) segments.push({ text: shown(text.slice(at, next)), ink: as });
    at = Math.max(at, next);
  };
  for (const mark of marksWithin(marks, start, end)) {
    upTo(mark.start, ink);
    upTo(Math.min(mark.end, end), "marked");
  }
  upTo(end, ink);
  return segments;
}

/** Carets under the marked segments, which show without colour too. The row has no bar in its gutter. */
function underline(passage: Passage, segments: readonly Segment[], measure: Measure): Line {
  const carets = segments.map(({ text, ink }) => (ink === "marked" ? "^" : " ").repeat(measure(text)));
  return [{ text: (" ".repeat(passage.gutter(0).length) + carets.join("")).trimEnd(), ink: "marked" }];
}
