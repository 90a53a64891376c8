/**
 * Whole-value patterns: `*` is any run, `?` is one character, and a final ` *` also matches nothing.
 * Nothing here backtracks.
 */
export interface Pattern {
  readonly text: string;
  /** The literal text that every match starts with. */
  readonly head: string;
  /** The runs between the stars. */
  readonly runs: readonly string[];
  /** Whether it ends in ` *`. */
  readonly openEnded: boolean;
  /** Whether `?` stands only for a literal `*` or `?`. */
  readonly narrow: boolean;
}

/** A stretch of a value that is not known. */
export interface Gap {
  /** A `name` holds no space or slash, and does not start a word with a dash. */
  readonly holds: "anything" | "name" | "names";
  /** Whether it may be absent, together with the space that follows it. */
  readonly vanishes?: boolean | undefined;
}

/** A set of values: text with gaps. */
export type Template = readonly (string | Gap)[];

export const ANYTHING: Gap = { holds: "anything" };

export function compile(source: string, narrow = false): Pattern {
  const text = source.replace(/\*+/g, "*");
  const openEnded = text.endsWith(" *");
  const head = (openEnded ? text.slice(0, -2) : text).split(/[*?]/, 1)[0] ?? "";
  return { text, head, runs: text.split("*"), openEnded, narrow };
}

/** The narrow pattern that matches this text. There are no escapes, and a star left in would match anything. */
export function literal(text: string): string {
  return text.replaceAll("*", "?");
}

export function isCatchAll(pattern: string): boolean {
  return /^\*+$/.test(pattern);
}

export function matches(pattern: Pattern, value: string): boolean {
  if (!value.startsWith(pattern.head)) return false;
  if (pattern.text.includes("?")) return covers(pattern, [value]);
  if (pattern.runs.length === 1) return value === pattern.text;
  // With a space added, `git *` finds its own space in a bare `git`.
  return holdsRuns(pattern.openEnded ? `${value} ` : value, pattern.runs);
}

/** The leftmost place for each run leaves the most room for the rest, so no other needs trying. */
function holdsRuns(text: string, runs: readonly string[]): boolean {
  const first = runs[0] ?? "";
  const last = runs.at(-1) ?? "";
  if (!text.endsWith(last) || !text.startsWith(first)) return false;
  let at = first.length;
  for (const run of runs.slice(1, -1)) {
    const found = text.indexOf(run, at);
    if (found < 0) return false;
    at = found + run.length;
  }
  return at <= text.length - last.length;
}

/** Whether the pattern may match some value of the template. It never errs towards no. */
export function overlaps(pattern: Pattern, template: Template): boolean {
  const start = startOf(template);
  if (!start.startsWith(pattern.head) && !pattern.head.startsWith(start)) return false;
  const isPlain = !pattern.openEnded && !pattern.text.includes("?");
  if (!isPlain || template[1] !== ANYTHING || template.length !== 3)
    return accepts(pattern, template, acrossSome);
  // The shape of every partial path: one gap, which can hold the whole middle of the pattern.
  const [end, last] = [startOf(template.slice(2)), pattern.runs.at(-1) ?? ""];
  if (pattern.runs.length === 1) return holdsRuns(pattern.text, [start, end]);
  return end.endsWith(last) || last.endsWith(end);
}

/** Whether the pattern is sure to match every value of the template. It never errs towards yes. */
export function covers(pattern: Pattern, template: Template): boolean {
  return startOf(template).startsWith(pattern.head) && accepts(pattern, template, acrossEvery);
}

/** The text that every value of the template starts with. */
export function startOf([first]: Template): string {
  return typeof first === "string" ? first : "";
}

/** The values that a pattern matches, or a few more. */
export function templatesOf({ text, openEnded }: Pattern): Template[] {
  const gapped = (part: string): Template =>
    part
      .split(/[*?]+/)
      .flatMap((run) => [ANYTHING, run])
      .slice(1);
  return openEnded ? [gapped(text), gapped(text.slice(0, -2))] : [gapped(text)];
}

/** The places in a pattern that the text so far may have led to, in ascending order. */
type Places = readonly number[];
type Symbols = readonly string[];
const ANY_CHARACTER = "any";
type Across = (symbols: Symbols, places: Places, gap: Gap, startsWord: boolean) => Places;

function accepts(pattern: Pattern, template: Template, across: Across): boolean {
  // Both sides gain a final space, so that a missing last word is like any other missing word.
  const symbols = Array.from(pattern.openEnded ? pattern.text : `${pattern.text} `, (symbol) =>
    symbol === "?" && !pattern.narrow ? ANY_CHARACTER : symbol,
  );
  let places = settle(symbols, [0]);
  let startsWord = true;
  let skipping: Places | undefined;
  for (const part of [...template, " "]) {
    if (typeof part !== "string") {
      if (part.vanishes) skipping = places;
      places = across(symbols, places, part, startsWord);
      startsWord = false;
    } else if (skipping) {
      const joined = join(symbols, along(symbols, places, " "), skipping, across === acrossEvery);
      places = along(symbols, joined, part.slice(1));
      [skipping, startsWord] = [undefined, part.endsWith(" ")];
    } else {
      places = along(symbols, places, part);
      startsWord = part.endsWith(" ");
    }
  }
  return places.includes(symbols.length);
}

function along(symbols: Symbols, from: Places, text: string): Places {
  let places = from;
  for (const character of text) {
    const [first] = places;
    const isDecided = first === undefined || (first === symbols.length - 1 && symbols[first] === "*");
    if (isDecided) break;
    places = step(symbols, places, character === "*" ? "?" : character);
  }
  return places;
}

function step(symbols: Symbols, places: Places, symbol: string): Places {
  const next: number[] = [];
  for (const at of places) {
    if (symbols[at] === "*") next.push(at);
    else if (symbols[at] === symbol || symbols[at] === ANY_CHARACTER) next.push(at + 1);
  }
  return settle(symbols, next);
}

/** Drops the places before the last star reached, which can do all that they can, and steps past that star. */
function settle(symbols: Symbols, places: Places): Places {
  const index = places.findLastIndex((at) => symbols[at] === "*");
  const star = places[index];
  if (star === undefined) return places;
  return [star, star + 1, ...places.slice(index).filter((at) => at > star + 1)];
}

function join(symbols: Symbols, a: Places, b: Places, both: boolean): Places {
  const places = both ? a.filter((at) => b.includes(at)) : [...new Set([...a, ...b])].sort((x, y) => x - y);
  return settle(symbols, places);
}

function acrossSome(symbols: Symbols, places: Places, gap: Gap, startsWord: boolean): Places {
  const fits = (at: number, start: number): boolean => {
    const symbol = symbols[at];
    if (symbol === undefined || gap.holds === "anything") return symbol !== undefined;
    if (symbol === "-") return at === start ? !startsWord : symbols[at - 1] !== " ";
    return symbol === " " ? gap.holds === "names" : symbol !== "/";
  };
  const reached = new Set(places);
  for (const start of places) {
    for (let at = start; fits(at, start); at++) reached.add(at + 1);
  }
  return join(symbols, [...reached], [], false);
}

/** Only a star is sure to take a gap, whatever is in it. */
function acrossEvery(symbols: Symbols, places: Places): Places {
  const stars = places.filter((at) => symbols[at] === "*");
  return settle(symbols, stars);
}
