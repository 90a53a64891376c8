export type Style =
  "plain" | "quiet" | "strong" | "accent" | "marked" | "added" | "removed" | "error" | "border";

export interface Span {
  readonly start: number;
  readonly end: number;
}

/**
 * Raw text beside a gutter. Only our own words ever stand in a gutter, and every row has one, so no text can
 * pass for a line of the dialog.
 */
export interface TextBlock {
  readonly text: string;
  readonly style: Style;
  /** Whether a newline in the text starts a line. Otherwise it is spelt out. */
  readonly multiline: boolean;
  /** The gutter of a line, counted from 0, or of a wrapped row. They are all equally wide. */
  gutter(line: number | "wrapped"): string;
  readonly gutterStyle: Style;
  /** The parts that need approval, in order and apart. */
  readonly marks: readonly Span[];
}

const LABEL_WIDTH = 9;

/** One fact, after a word that says what it is. */
export function remark(
  label: string,
  text: string,
  style: Style = "plain",
  labelStyle: Style = "quiet",
): TextBlock {
  return {
    text,
    style,
    multiline: false,
    gutter: (line) => (line === "wrapped" ? "" : label).padEnd(LABEL_WIDTH),
    gutterStyle: labelStyle,
    marks: [],
  };
}

export interface Quoting {
  /** Stands before each line: `$`, `+`, a number. */
  label(line: number): string;
  readonly labelWidth: number;
  readonly style?: Style;
  readonly marks?: readonly Span[];
}

/** The agent's text, line for line. */
export function quote(text: string, { label, labelWidth, style = "plain", marks = [] }: Quoting): TextBlock {
  return {
    text,
    style,
    multiline: true,
    gutter: (line) => `${(line === "wrapped" ? "" : label(line)).padStart(labelWidth)} │ `,
    gutterStyle: style === "plain" ? "quiet" : style,
    marks,
  };
}

export function newlinesIn(text: string, end: number = text.length): number {
  let newlines = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) newlines++;
  return newlines;
}
