import type { Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { concat, display, distinct, endOf, keyOf, trim } from "../partial.ts";
import type { Stream } from "../programs/behaviour.ts";

/** Every possibility for what has been printed so far into a pipe or a substitution. */
export type Output = readonly Stream[];

export const NO_OUTPUT: Output = [{ kind: "text", text: "" }];

export function appendOutput(output: Output, next: Stream): Output {
  if (isEmpty(next)) return output;
  return output.map((stream) => (isEmpty(stream) ? next : appendStream(stream, next)));
}

function isEmpty(stream: Stream): boolean {
  return stream.kind === "text" && stream.text === "";
}

function appendStream(first: Stream, second: Stream): Stream {
  if (first.kind !== "text" || second.kind !== "text") return mergeStreams([first, second]);
  // One text can hold only one gap, so two texts with gaps are kept as separate lines.
  const haveGaps = typeof first.text !== "string" && typeof second.text !== "string";
  if (haveGaps && linesOf(first) && linesOf(second)) return mergeStreams([first, second]);
  const text = concat([first.text, second.text]);
  return endOf(text).length > BUDGETS.characters
    ? { kind: "unknown", source: "long output" }
    : { kind: "text", text };
}

/** One stream that stands for any of several, or for all of them in any order. */
export function mergeStreams(streams: Output): Stream {
  const [first] = streams;
  if (first && streams.length === 1) return first;
  const lines = streams.map(linesOf);
  const all = distinct(lines.flatMap((some) => some ?? []));
  if (!lines.includes(undefined) && all.length <= BUDGETS.words) return { kind: "lines", lines: all };
  const sources = new Set(streams.filter((stream) => !isEmpty(stream)).map(streamSource));
  return { kind: "unknown", source: [...sources].join("; ").slice(0, LONGEST_SOURCE) };
}

const LONGEST_SOURCE = 200;

export function streamSource(stream: Stream): string {
  if (stream.kind === "unknown") return stream.source;
  const words = stream.kind === "text" ? [stream.text] : stream.lines;
  return words.map(display).join(" ").slice(0, LONGEST_SOURCE);
}

/** The lines of a stream, or undefined unless it consists of complete lines. */
export function linesOf(stream: Stream): readonly Word[] | undefined {
  if (stream.kind !== "text") return stream.kind === "lines" ? stream.lines : undefined;
  if (stream.text === "") return [];
  if (!endOf(stream.text).endsWith("\n")) return undefined;
  const text = trim(stream.text, 0, 1);
  if (typeof text === "string") return text.split("\n");
  return text.gap === "any" || (text.prefix + text.suffix).includes("\n") ? undefined : [text];
}

/** Returns `left` itself if `right` adds nothing. */
export function joinOutputs(left: Output, right: Output, widens: boolean): Output {
  const [only] = left;
  if (left === right || (left.length === 1 && only?.kind === "unknown")) return left;
  const known = new Set(left.map(keyOfStream));
  const added = right.filter((stream) => !known.has(keyOfStream(stream)));
  if (added.length === 0) return left;
  if (!widens && left.length + added.length <= BUDGETS.alternatives) return [...left, ...added];
  const merged = mergeStreams([...left, ...added]);
  if (left.length > 1 || only?.kind !== "lines") return [merged];
  if (keyOfStream(merged) === keyOfStream(only)) return left;
  return [widens ? { kind: "unknown", source: streamSource(merged) } : merged];
}

function keyOfStream(stream: Stream): string {
  if (stream.kind === "unknown") return `?${stream.source}`;
  return stream.kind === "text" ? `=${keyOf(stream.text)}` : `*${stream.lines.map(keyOf).join("\n")}`;
}
