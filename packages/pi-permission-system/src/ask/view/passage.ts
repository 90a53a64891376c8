export type Ink =
  "plain" | "quiet" | "strong" | "accent" | "marked" | "added" | "removed" | "error" | "border";

export interface Span {
  readonly start: number;
  readonly end: number;
}

/**
 * Raw text beside a gutter. Only our own words ever stand in a gutter, and every row has one, so no text can
 * pass for a line of the dialog.
 */
export interface Passage {
  readonly text: string;
  readonly ink: Ink;
  /** Whether a newline in the text starts a line. Otherwise it is spelt out. */
  readonly multiline: boolean;
  /** The gutter of a line, counted from 0, or of a wrapped row. They are all equally wide. */
  gutter(line: number | "wrapped"): string;
  readonly gutterInk: Ink;
  /** The parts that need approval, in order and apart. */
  readonly marks: readonly Span[];
}

const LABEL_WIDTH = 9;

/** One fact, after a word that says what it is. */
export function remark(label: string, text: string, ink: Ink = "plain", labelInk: Ink = "quiet"): Passage {
  return {
    text,
    ink,
    multiline: false,
    gutter: (line) => (line === "wrapped" ? "" : label).padEnd(LABEL_WIDTH),
    gutterInk: labelInk,
    marks: [],
  };
}

export interface Quoting {
  /** Stands before each line: `$`, `+`, a number. */
  label(line: number): string;
  readonly labelWidth: number;
  readonly ink?: Ink;
  readonly marks?: readonly Span[];
}

/** The agent's text, line for line. */
export function quote(text: string, { label, labelWidth, ink = "plain", marks = [] }: Quoting): Passage {
  return {
    text,
    ink,
    multiline: true,
    gutter: (line) => `${(line === "wrapped" ? "" : label(line)).padStart(labelWidth)} │ `,
    gutterInk: ink === "plain" ? "quiet" : ink,
    marks,
  };
}

/** The start of a text, and how much is missing. */
export function abridge(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const end = (text.codePointAt(limit - 1) ?? 0) > 0xffff ? limit - 1 : limit;
  return `${text.slice(0, end)}… (${counted(text.length - end, "more character")})`;
}

export function counted(amount: number, noun: string): string {
  return `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function newlinesIn(text: string, end: number = text.length): number {
  let newlines = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) newlines++;
  return newlines;
}

/** A path with `~` for the home directory. */
export function tilde(path: string, home: string): string {
  const isInside = home.length > 1 && path.startsWith(home) && /^[/\\]?$/.test(path.charAt(home.length));
  return isInside ? `~${path.slice(home.length)}` : path;
}
