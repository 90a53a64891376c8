export const REDACTED = "[redacted]";

type Span = readonly [start: number, end: number];

const SECRET_WORD =
  /authorization|secret|token|passw(?:or)?d|passphrase|credential|cookie|(?:api|private)[-_]?key/i;
const SECRET_ENDING =
  /(?:^|[-_.])(?:key|Key|KEY)$|[a-z\d]Key$|\w[-_](?:pass|PASS|pwd|PWD|auth|AUTH)$|^_auth$/;

/** Whether a field, variable, header or option of this name is taken to hold a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_WORD.test(name) || SECRET_ENDING.test(name);
}

/** Text that matches none of this holds nothing that we could mask, and most text does not. */
const HINT =
  /auth|secret|token|pass|pwd|credential|cookie|key|bearer|@|curl|mysql|mariadb|login|redis|sk[-_]|k_live|gh[pousr]_|_pat_|glpat|xox|A[KS]IA|AIza|npm_|hf_|pypi-|eyJ/i;

/**
 * Replaces the secrets in a command, or in any text, with `[redacted]`. A secret is known by the name that it
 * is given, by where it stands or by its shape. Takes time linear in the text.
 */
export function maskSecrets(text: string): string {
  if (!HINT.test(text)) return text;
  const spans = [...namedSecrets(text), ...placedSecrets(text), ...shapedSecrets(text)];
  let masked = "";
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= done) masked += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}

// Every unbounded run below starts at a boundary that the run itself cannot hold, so none is scanned twice.
const TOKENS = [
  /sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}/,
  /gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}/,
  /xox[abeprs]-[\w-]{10,}/,
  /A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{30,}/,
  /npm_[A-Za-z\d]{30,}|hf_[A-Za-z\d]{30,}|pypi-[\w-]{50,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
];

/** The secret is the first group, which ends the match. */
const SHAPES = [
  new RegExp(`(?<![\\w-])(${TOKENS.map((token) => token.source).join("|")})`, "g"),
  /\bBearer ((?=[a-z]{0,16}[A-Z\d_-])[\w.~+/=-]{8,})/g,
  /:\/\/[^\s/:'"`]*:(?!\$[{(A-Z_])([^\s/'"`]+)(?=@)/g,
  /https?:\/\/([\w-]{16,})(?=[:@])(?!:\d)/g,
  /PRIVATE KEY(?: BLOCK)?-----((?:[\w\s+/=\\:,]|-(?!-)){1,16384})/g,
];

function shapedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (const shape of SHAPES) {
    for (let found = shape.exec(text); found; found = shape.exec(text)) {
      spans.push([shape.lastIndex - (found[1]?.length ?? 0), shape.lastIndex]);
    }
  }
  return spans;
}

/** Short options that take a secret only in certain programs. The secret starts where the match ends. */
const PLACES = [
  /\b(?:mysql|mariadb)\w{0,8} (?:[^\n;|&]{0,200}? )?-p/,
  /\bsshpass -p ?/,
  /\b(?:docker|podman|registry|az) login (?:[^\n;|&]{0,200}? )?-p ?/,
  /\bredis-cli (?:[^\n;|&]{0,200}? )?-a /,
  /\bcurl (?:[^\n;|&]{0,200}? )?(?:-[a-zA-Z]{0,6}u ?|--(?:proxy-)?user[ =])["']?[^\s:'"]{0,100}:/,
];
const PLACE = new RegExp(PLACES.map((place) => place.source).join("|"), "g");

function placedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  const quoteAt = quoteTracker(text);
  while (PLACE.test(text)) {
    const value = wordAt(text, PLACE.lastIndex, quoteAt(PLACE.lastIndex));
    if (isLiteral(text, value)) spans.push(value);
    PLACE.lastIndex = value[1];
  }
  return spans;
}

const NAME = /(?<![\w-])[\w-]*?(?:auth|secret|token|pass|pwd|credential|cookie|key)[\w-]*/gi;

/** What stands between a name and its value. The value starts where the match ends. */
const ASSIGNED =
  /\+?=(?![=~])|\\?["']?\]? {0,8}[:=] {0,8}(?=\\?["'])| {0,8}[:=] {1,8}(?=[^\s(]+(?:\r?\n|$))/y;
const ARGUMENT = /[ \t]+(?:\\\n[ \t]*)?(?![-\s])/y;
const HEADER = /: {0,8}(?:(?:bearer|basic|token|digest) )?(?![:/])/iy;

const HEADER_NAME = /^(?:authorization|cookie|apikey)$|\w-\w/i;
const NAMES_NO_VALUE = /^--no-|[-_](?:file|path|dir|stdin)$/i;

function namedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  const quoteAt = quoteTracker(text);
  for (let found = NAME.exec(text); found; found = NAME.exec(text)) {
    const [name] = found;
    if (!isSecretName(name) || NAMES_NO_VALUE.test(name)) continue;
    const value = valueNamed(text, name, found.index, quoteAt);
    if (!value) continue;
    if (isLiteral(text, value)) spans.push(value);
    NAME.lastIndex = value[1];
  }
  return spans;
}

function valueNamed(text: string, name: string, at: number, quoteAt: QuoteAt): Span | undefined {
  const end = at + name.length;
  const header = HEADER_NAME.test(name) ? matchEnd(HEADER, text, end) : undefined;
  if (header !== undefined) {
    const quote = quoteAt(header);
    if (quote && text[at - 1] === quote) return [header, runEnd(text, header, quote)];
    return wordAt(text, header, quote);
  }
  const takesArgument = name.startsWith("-") || / set \S*$/.test(text.slice(Math.max(0, at - 80), at));
  const start = matchEnd(ASSIGNED, text, end) ?? (takesArgument ? matchEnd(ARGUMENT, text, end) : undefined);
  return start === undefined ? undefined : wordAt(text, start, quoteAt(start));
}

function matchEnd(sticky: RegExp, text: string, at: number): number | undefined {
  sticky.lastIndex = at;
  return sticky.test(text) ? sticky.lastIndex : undefined;
}

/** A variable's name is no secret, and masking it would only stop the entry from being replayed. */
function isLiteral(text: string, [start, end]: Span): boolean {
  return end > start && !/^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d|\{\w+\})$/.test(text.slice(start, end));
}

type QuoteAt = (position: number) => string;

/** Tells which shell quote is open at each of a rising series of positions. */
function quoteTracker(text: string): QuoteAt {
  let open = "";
  let at = 0;
  return (position) => {
    for (; at < position; at++) {
      const char = text[at];
      if (char === "\\" && open !== "'") at++;
      else if (char === open) open = "";
      else if (!open && (char === '"' || (char === "'" && !isApostrophe(text, at)))) open = char;
    }
    return open;
  };
}

const isApostrophe = (text: string, at: number): boolean =>
  matchEnd(/(?<=[A-Za-z])'(?:s|t|d|m|ll|re|ve) /y, text, at) !== undefined;

/**
 * The value that starts here, without its quotes if it is one quoted string. It never runs past the quote that
 * encloses it or into a substitution, so that a fake secret cannot hide a command from whoever reads the text.
 */
function wordAt(text: string, start: number, enclosing: string): Span {
  if (enclosing === '"' && text.startsWith('\\"', start)) {
    return [start + 2, matchEnd(/(?:[^"\\`$]|\$(?!\()){0,4096}/y, text, start + 2) ?? start];
  }
  let at = start;
  for (let char = text[at]; char && char !== enclosing && !endsWord(text, at); char = text[at]) {
    if (char !== '"' && char !== "'") {
      at += char === "\\" ? 2 : 1;
      continue;
    }
    const end = runEnd(text, at + 1, char, enclosing);
    if (at === start && (text[end] !== char || !continuesWord(text, end + 1))) return [start + 1, end];
    if (text[end] !== char) return [start, end];
    at = end + 1;
  }
  return [start, Math.min(at, text.length)];
}

const startsSubstitution = (text: string, at: number): boolean =>
  text[at] === "`" || text.startsWith("$(", at);

const endsWord = (text: string, at: number): boolean =>
  " \t\r\n;&|<>()".includes(text.charAt(at)) || startsSubstitution(text, at);

const continuesWord = (text: string, at: number): boolean => /[\w$'"\\]/.test(text.charAt(at));

/** Where a quoted run ends: at its closing quote, or sooner at the enclosing one or at a substitution. */
function runEnd(text: string, start: number, quote: string, enclosing = ""): number {
  const expands = (enclosing || quote) === '"';
  let at = start;
  while (at < text.length && text[at] !== quote && text[at] !== enclosing) {
    if (expands && startsSubstitution(text, at)) break;
    at += text[at] === "\\" && quote === '"' ? 2 : 1;
  }
  return Math.min(at, text.length);
}
