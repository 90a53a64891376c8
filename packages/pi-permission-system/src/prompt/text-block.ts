import type { Span } from "@pi-permissions/bash-access-intent";

export type Style =
  "plain" | "quiet" | "strong" | "accent" | "marked" | "added" | "removed" | "error" | "border";

/**
 * Raw text beside a gutter. Every row has a gutter, which never holds the agent's text, so that text cannot imitate a
 * line of the dialog.
 */
export interface TextBlock {
  readonly text: string;
  readonly style: Style;
  /** Whether a newline in the text starts a line. Otherwise it is spelt out. */
  readonly multiline: boolean;
  /** The gutter of a line, counted from 0, or of a wrapped row. They are all equally wide. */
  gutter(line: number | "wrapped"): string;
  readonly gutterStyle: Style;
  /** The parts that need approval, sorted and without overlaps. */
  readonly marks: readonly Span[];
}

export const LABEL_WIDTH = 9;

/** One line of text, after a label that says what it is. */
export function labelled(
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

export interface MultilineOptions {
  /** Stands before each line: `$`, `+`, a number. */
  label(line: number): string;
  readonly labelWidth: number;
  readonly style?: Style;
  readonly marks?: readonly Span[];
}

/** A block that keeps the line breaks of the agent's text, with a label and a bar before each line. */
export function multilineBlock(
  text: string,
  { label, labelWidth, style = "plain", marks = [] }: MultilineOptions,
): TextBlock {
  return {
    text,
    style,
    multiline: true,
    gutter: (line) => `${(line === "wrapped" ? "" : label(line)).padStart(labelWidth)} │ `,
    gutterStyle: style === "plain" ? "quiet" : style,
    marks,
  };
}

export function newlinesIn(text: string): number {
  let newlines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) newlines++;
  return newlines;
}
