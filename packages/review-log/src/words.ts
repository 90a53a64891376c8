// Finds where a value ends in text that is probably shell. A value never extends past its enclosing quote or
// into a substitution. Otherwise a fake secret could hide a command from the reader of the masked text.

export type Span = readonly [start: number, end: number];

export function matchEnd(sticky: RegExp, text: string, at: number): number | undefined {
  sticky.lastIndex = at;
  return sticky.test(text) ? sticky.lastIndex : undefined;
}

/** The quote that is open at a position, or the empty string. */
export type QuoteAt = (position: number) => string;

const APOSTROPHE = /(?<=[A-Za-z])'(?:s|t|d|m|ll|re|ve) /y;

/** The returned function must be called with increasing positions, so that the text is read only once. */
export function quoteTracker(text: string): QuoteAt {
  let open = "";
  let at = 0;
  const opens = (char: string): boolean => char === '"' || (char === "'" && !matchEnd(APOSTROPHE, text, at));
  return (position) => {
    for (; at < position; at++) {
      const char = text.charAt(at);
      if (char === "\\" && open !== "'") at++;
      else if (char === open) open = "";
      else if (!open && opens(char)) open = char;
    }
    return open;
  };
}

const PHRASE = /(?:[^"'`$;&|<>()\n]|\$(?!\()){1,4096}/y;

/** Like a word, but spaces do not end it. */
export function phraseAt(text: string, start: number, enclosing: string): Span {
  const word = wordAt(text, start, enclosing);
  return text[word[1]] === " " ? [word[0], matchEnd(PHRASE, text, word[1]) ?? word[1]] : word;
}

/** The inside of `\"…\"` within double quotes. */
const ESCAPED_STRING = /(?:[^"\\`$]|\$(?!\()){0,4096}/y;

/** The word that starts here, without its quotes if it is one quoted string. */
export function wordAt(text: string, start: number, enclosing: string): Span {
  if (enclosing === '"' && text.startsWith('\\"', start)) {
    return [start + 2, matchEnd(ESCAPED_STRING, text, start + 2) ?? start];
  }
  if (isQuote(text[start]) && text[start] !== enclosing) {
    const end = runEnd(text, start + 1, text.charAt(start), enclosing);
    const next = text.charAt(end + 1);
    if (text[end] !== text[start] || next === enclosing || !/[^\s;&|<>(),}\]]/.test(next))
      return [start + 1, end];
  }
  return [start, wordEnd(text, start, enclosing)];
}

function wordEnd(text: string, start: number, enclosing: string): number {
  let at = start;
  for (let char = text[at]; char && char !== enclosing && !endsWord(text, at); char = text[at]) {
    if (isQuote(char)) {
      at = runEnd(text, at + 1, char, enclosing);
      if (text[at] !== char) break;
    }
    at += char === "\\" ? 2 : 1;
  }
  return Math.min(at, text.length);
}

/** Where a quoted run ends: at its closing quote, or sooner at the enclosing one or at a substitution. */
export function runEnd(text: string, start: number, quote: string, enclosing = ""): number {
  const expands = (enclosing || quote) === '"';
  let at = start;
  while (at < text.length && text[at] !== quote && text[at] !== enclosing) {
    if (expands && startsSubstitution(text, at)) break;
    at += text[at] === "\\" && quote === '"' ? 2 : 1;
  }
  return Math.min(at, text.length);
}

const isQuote = (char: string | undefined): boolean => char === '"' || char === "'";

const startsSubstitution = (text: string, at: number): boolean =>
  text[at] === "`" || text.startsWith("$(", at);

const endsWord = (text: string, at: number): boolean =>
  " \t\r\n;&|<>()".includes(text.charAt(at)) || startsSubstitution(text, at);
