/** Finds the secrets in lists and objects that are written out in a text, as JSON or in the style of Python. */
import { PROGRAM_KEYS, secretsInList, secretValueKeys } from "./lists.ts";
import { matchEnd, quoteTracker, type Span, wordAt } from "./words.ts";

/** A string or a number in the text. `start` is its first character, and `inner` the first inside its quotes. */
interface Scalar {
  readonly start: number;
  readonly inner: number;
  readonly text: string;
}

interface Secret {
  readonly scalar: Scalar;
  /** Its position in the scalar's text. */
  readonly span: Span;
}

const OPENING = /[[{]\s{0,200}(?=\\?["'])/g;
const SCALAR = /"((?:[^"\\\n]|\\.){0,4096})"|'([^'\n]{0,4096})'|\\"([^"\\\n]{0,4096})\\"|([\w.+-]{1,100})/dy;
const SEPARATOR = /\s{0,200}[,:]\s{0,200}/y;
const MAX_SCALARS = 200;

/** Matches, empty, at a list that is the value of a key. It captures a program just before it, and the key. */
const BEFORE_LIST = new RegExp(
  String.raw`(?<=(?:"(?:${PROGRAM_KEYS.join("|")})": ?"([^"\n]{1,200})",\s{0,200})?"(\w{1,40})": ?)`,
  "y",
);

export function secretsInLiterals(text: string): Span[] {
  const secrets: Secret[] = [];
  for (const { 0: opening, index } of text.matchAll(OPENING)) {
    const scalars = scalarsAt(text, index + opening.length);
    secrets.push(...(opening.startsWith("[") ? inList(text, index, scalars) : inObject(scalars)));
  }
  const quoteAt = quoteTracker(text);
  return secrets
    .sort((a, b) => a.scalar.start - b.scalar.start)
    .map(({ scalar: { start, inner }, span }): Span => {
      // The shell may pair the quotes differently, and a fake secret must not hide a command.
      const [, wordEnd] = wordAt(text, start, quoteAt(start));
      return [inner + span[0], Math.min(inner + span[1], wordEnd)];
    })
    .filter(([start, end]) => start < end);
}

/** The keys and values from here on, up to the first that is a list or an object itself. */
function scalarsAt(text: string, first: number): Scalar[] {
  const scalars: Scalar[] = [];
  for (let start: number | undefined = first; start !== undefined && scalars.length < MAX_SCALARS; ) {
    SCALAR.lastIndex = start;
    const inside = SCALAR.exec(text)?.indices?.findLast((group) => group !== undefined);
    if (!inside) break;
    scalars.push({ start, inner: inside[0], text: text.slice(...inside) });
    start = matchEnd(SEPARATOR, text, SCALAR.lastIndex);
  }
  return scalars;
}

function inList(text: string, at: number, scalars: readonly Scalar[]): Secret[] {
  BEFORE_LIST.lastIndex = at;
  const [, program, key] = BEFORE_LIST.exec(text) ?? [];
  const items = scalars.map((scalar) => scalar.text);
  const spans = secretsInList(items, { key, program });
  return scalars.flatMap((scalar, index) => (spans[index] ?? []).map((span) => ({ scalar, span })));
}

function inObject(scalars: readonly Scalar[]): Secret[] {
  const fields = new Map(
    scalars.flatMap((key, index) => (index % 2 ? [] : [[key.text, scalars[index + 1]]])),
  );
  return secretValueKeys([...fields.keys()], (key) => fields.get(key)?.text).flatMap((key) => {
    const scalar = fields.get(key);
    return scalar ? [{ scalar, span: [0, scalar.text.length] }] : [];
  });
}
