/**
 * A pattern matches a whole value: `*` is any text, `?` is one character, and a final ` *` may also match
 * nothing. No matching here backtracks.
 */
export interface Pattern {
  readonly text: string;
  /** The literal text that every match starts with. */
  readonly head: string;
  /** The literal parts between the stars. */
  readonly runs: readonly string[];
  /** Whether it ends in ` *`. */
  readonly openEnded: boolean;
  /** Whether `?` stands only for a literal `*` or `?`. */
  readonly narrow: boolean;
}

/** An unknown part of a value. */
export interface Gap {
  /** A `name` has no space or slash and does not start a word with a dash. `names` may have spaces. */
  readonly holds: "anything" | "name" | "names";
  /** Whether it may be absent, together with the space that follows it. */
  readonly vanishes?: boolean | undefined;
}

/** A set of values: text with gaps. */
export type Template = readonly (string | Gap)[];

export const ANYTHING: Gap = { holds: "anything" };

/** The pattern is `start` followed by `source`. Every character of `start` stands for itself. */
export function compile(source: string, narrow = false, start = ""): Pattern {
  const text = source.replace(/\*+/g, "*");
  const openEnded = text.endsWith(" *");
  const head = (openEnded ? text.slice(0, -2) : text).split(/[*?]/, 1)[0] ?? "";
  const [first = "", ...runs] = text.split("*");
  return { text: start + text, head: start + head, runs: [start + first, ...runs], openEnded, narrow };
}

/** The grant pattern for exactly this text. Patterns have no escapes, so each `*` is written as `?`. */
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
  // A space is added so that `git *` also matches a bare `git`.
  return matchesRuns(pattern.openEnded ? `${value} ` : value, pattern.runs);
}

/** The leftmost match of each run leaves the most room for the rest, so no other needs to be tried. */
function matchesRuns(text: string, runs: readonly string[]): boolean {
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

/** Whether the pattern may match some value of the template. When in doubt, the answer is yes. */
export function overlaps(pattern: Pattern, template: Template): boolean {
  const start = startOf(template);
  if (!start.startsWith(pattern.head) && !pattern.head.startsWith(start)) return false;
  if (!hasShortcut(pattern, template)) return accepts(pattern, template, consumeSomeValue);
  // The one gap can match the whole middle of the pattern.
  const [end, last] = [startOf(template.slice(2)), pattern.runs.at(-1) ?? ""];
  if (pattern.runs.length === 1) return matchesRuns(pattern.text, [start, end]);
  return end.endsWith(last) || last.endsWith(end);
}

/** Whether the pattern matches every value of the template. When in doubt, the answer is no. */
export function covers(pattern: Pattern, template: Template): boolean {
  const start = startOf(template);
  if (!start.startsWith(pattern.head)) return false;
  const isMissing = (run: string): boolean =>
    !start.includes(run) && !startOf(template.slice(2)).includes(run);
  if (hasShortcut(pattern, template) && pattern.runs.some(isMissing)) return false;
  return accepts(pattern, template, consumeEveryValue);
}

/** A partial path has one gap, so a pattern of text and stars can often be decided without the automaton. */
function hasShortcut({ openEnded, text }: Pattern, template: Template): boolean {
  return template[1] === ANYTHING && template.length === 3 && !openEnded && !text.includes("?");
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

/** The pattern runs as an automaton. Its states are the positions that the text so far can reach, ascending. */
type States = readonly number[];
type Symbols = readonly string[];
const ANY_CHARACTER = "any";
type ConsumeGap = (symbols: Symbols, states: States, gap: Gap, startsWord: boolean) => States;

function accepts(pattern: Pattern, template: Template, consumeGap: ConsumeGap): boolean {
  // Both sides gain a final space, so that a missing last word is like any other missing word.
  const tail = (pattern.openEnded ? pattern.text : `${pattern.text} `).slice(pattern.head.length);
  const symbols = [
    ...literal(pattern.head),
    ...Array.from(tail, (symbol) => (symbol === "?" && !pattern.narrow ? ANY_CHARACTER : symbol)),
  ];
  let states = normalise(symbols, [0]);
  let startsWord = true;
  let skipping: States | undefined;
  for (const part of [...template, " "]) {
    if (typeof part !== "string") {
      if (part.vanishes) skipping = states;
      states = consumeGap(symbols, states, part, startsWord);
      startsWord = false;
    } else if (skipping) {
      const afterSpace = consumeText(symbols, states, " ");
      const joined = join(symbols, afterSpace, skipping, consumeGap === consumeEveryValue);
      states = consumeText(symbols, joined, part.slice(1));
      [skipping, startsWord] = [undefined, part.endsWith(" ")];
    } else {
      states = consumeText(symbols, states, part);
      startsWord = part.endsWith(" ");
    }
  }
  return states.includes(symbols.length);
}

function consumeText(symbols: Symbols, from: States, text: string): States {
  let states = from;
  for (const character of text) {
    const [first] = states;
    const isDecided = first === undefined || (first === symbols.length - 1 && symbols[first] === "*");
    if (isDecided) break;
    states = step(symbols, states, character === "*" ? "?" : character);
  }
  return states;
}

function step(symbols: Symbols, states: States, symbol: string): States {
  const next: number[] = [];
  for (const at of states) {
    if (symbols[at] === "*") next.push(at);
    else if (symbols[at] === symbol || symbols[at] === ANY_CHARACTER) next.push(at + 1);
  }
  return normalise(symbols, next);
}

/** Drops the states before the last star reached, which are redundant, and adds the state after that star. */
function normalise(symbols: Symbols, states: States): States {
  const index = states.findLastIndex((at) => symbols[at] === "*");
  const star = states[index];
  if (star === undefined) return states;
  return [star, star + 1, ...states.slice(index).filter((at) => at > star + 1)];
}

function join(symbols: Symbols, a: States, b: States, both: boolean): States {
  const states = both ? a.filter((at) => b.includes(at)) : [...new Set([...a, ...b])].sort((x, y) => x - y);
  return normalise(symbols, states);
}

function consumeSomeValue(symbols: Symbols, states: States, gap: Gap, startsWord: boolean): States {
  const fits = (at: number, start: number): boolean => {
    const symbol = symbols[at];
    if (symbol === undefined || gap.holds === "anything") return symbol !== undefined;
    if (symbol === "-") return at === start ? !startsWord : symbols[at - 1] !== " ";
    return symbol === " " ? gap.holds === "names" : symbol !== "/";
  };
  const reached = new Set(states);
  for (const start of states) {
    for (let at = start; fits(at, start); at++) reached.add(at + 1);
  }
  return join(symbols, [...reached], [], false);
}

/** Only a star is certain to match a gap, whatever the gap holds. */
function consumeEveryValue(symbols: Symbols, states: States): States {
  const stars = states.filter((at) => symbols[at] === "*");
  return normalise(symbols, stars);
}
