import { matchEnd, phraseAt, type QuoteAt, quoteTracker, runEnd, type Span, wordAt } from "./words.ts";

const SECRET_WORD =
  /authorization|secret|token|passw(?:or)?d|passphrase|credential|cookie|(?:api|private|access)[-_]?key/i;
const SECRET_ENDING =
  /(?:^|[-_.])(?:key|Key|KEY)$|[a-z\d]Key$|\w[-_](?:pass|PASS|pwd|PWD|auth|AUTH|PAT)$|^(?:_auth|PASS|--(?:pass|pwd|auth|oauth2-bearer))$/;

/** Whether a field, variable, header or option of this name is taken to hold a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_WORD.test(name) || SECRET_ENDING.test(name);
}

/** A quick first test. Text that does not match holds nothing to mask, and most text does not match. */
const HINT =
  /auth|secret|token|pass|pwd|credential|cookie|key|sig|bearer|@|curl|mysql|mariadb|login|redis|sk[-_]|k_live|gh[pousr]_|_pat|glpat|xox|xapp-|whsec_|ya29|hvs\.|SG\.|hooks\.slack|A[KS]IA|AIza|npm_|hf_|pypi-|eyJ/i;

/** Where a command, or any text, holds a secret. Lists and pairs that are written in it are left to `lists.ts`. */
export function secretSpans(text: string): Span[] {
  return mayHoldSecret(text) ? [...namedSecrets(text), ...argumentSecrets(text), ...formatSecrets(text)] : [];
}

export function mayHoldSecret(text: string): boolean {
  return HINT.test(text);
}

// Each unbounded repeat below starts after a character that it cannot match, so no text is scanned twice.
const TOKENS = [
  /sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}/,
  /gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}/,
  /(?:xox[abeprs]|xapp)-[\w-]{10,}/,
  /whsec_\w{20,}|(?:ya29|hvs)\.[\w-]{20,}|SG\.[\w-]{20,}\.[\w-]{20,}/,
  /A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{30,}/,
  /npm_[A-Za-z\d]{30,}|hf_[A-Za-z\d]{30,}|pypi-[\w-]{50,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
];

/** The secret is the first group, which ends the match. */
const FORMATS = [
  new RegExp(`(?<![\\w-])(${TOKENS.map((token) => token.source).join("|")})`, "g"),
  /\bBearer ((?=[a-z]{0,16}[A-Z\d_-])[\w.~+/=-]{8,})/g,
  /:\/\/[^\s/:'"`]*:(?!\$[{(A-Z_])([^\s/'"`]+)(?=@)/g,
  /https?:\/\/([\w-]{16,}(?=:(?!\d))|[\w-]{8,}(?=@))/g,
  /[?&](?:sig|signature|X-Amz-Signature)=([\w%+/=-]+)/gi,
  /hooks\.slack\.com\/services\/([\w/]+)/g,
  /\b(?:PASSWORD|IDENTIFIED BY) '([^\s'"`$;&|<>()]+)(?=')/g,
  /\becho (?:-n )?["']?([^\s'"`$;&|<>()]+)(?=["']? ?\| ?(?:docker|podman|helm|gh) [^\n;|&]{0,200}--(?:password-stdin|with-token))/g,
  /PRIVATE KEY(?: BLOCK)?-----((?:(?:Proc-Type|DEK-Info): \S{0,60}(?=\s)|[A-Za-z\d+/=\\]|\r?\n *|(?<=\S{40}|-) ){16,16384})(?=\s?-----|['"]|$)/g,
];

function formatSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (const format of FORMATS) {
    for (let found = format.exec(text); found; found = format.exec(text)) {
      spans.push([format.lastIndex - (found[1]?.length ?? 0), format.lastIndex]);
    }
  }
  return spans;
}

/** Arguments that hold a secret only for certain programs. The secret starts where the match ends. */
const SECRET_ARGUMENTS = [
  /\b(?:mysql|mariadb)\w{0,8} (?:[^\n;|&]{0,200}? )?-p/,
  /\bsshpass -p ?/,
  /\b(?:docker|podman|registry|az) login (?:[^\n;|&]{0,200}? )?-p ?/,
  /\bgh secret set [^\n;|&]{0,200}? (?:-b ?|--body[ =])/,
  /\bcurl (?:[^\n;|&]{0,200}? )?-b /,
  /\bredis-cli (?:[^\n;|&]{0,200}? )?-a /,
  /\bcurl (?:[^\n;|&]{0,200}? )?(?:-[a-zA-Z]{0,6}u ?|--(?:proxy-)?user[ =])(["']?)[^\s:'"]{0,100}:/,
  / -(?:pass(?:in|out|word)?) pass:/,
];
const SECRET_ARGUMENT = new RegExp(SECRET_ARGUMENTS.map((pattern) => pattern.source).join("|"), "g");

function argumentSecrets(text: string): Span[] {
  const spans: Span[] = [];
  const quoteAt = quoteTracker(text);
  for (let found = SECRET_ARGUMENT.exec(text); found; found = SECRET_ARGUMENT.exec(text)) {
    const isQuoted = Boolean(found[1]);
    const start = SECRET_ARGUMENT.lastIndex;
    const value = (isQuoted ? phraseAt : wordAt)(text, start, quoteAt(start));
    if (isLiteral(text, value)) spans.push(value);
    SECRET_ARGUMENT.lastIndex = value[1];
  }
  return spans;
}

const NAME = /(?<![\w-])[\w-]*?(?:auth|secret|token|pass|pwd|credential|cookie|key|_pat)[\w-]*/gi;
/** Names that are not followed by the secret itself, but by its file or by a column for `sort`. */
const NO_SECRET =
  /--no-|--max-tokens|--key[= ]\d[\d.,a-z]{0,6}\s|[\w-]*[-_](?:file|path|dir|stdin)(?![\w-])/iy;

/** What may stand between a name and its value. The value starts where the match ends. */
const ASSIGNMENT = /[+:]?=(?![=~])|\\?["']?\]? {0,8}[:=] {0,8}(?=\\?["'])/y;
const SETTING = / {0,8}[:=] {1,8}(?=[^\s(]+(?:\r?\n|$))/y;
const ARGUMENT = /[ \t]+(?:\\\n[ \t]*)?(?![-\s])/y;
const HEADER = /: {0,8}(?:(?:bearer|basic|token|digest) )?(?![:/])/iy;

/** What may stand before a name. These match, empty, where it starts. */
const IN_HEADER_OPTION = /(?<=\s(?:-H ?|--header[ =])["'])/y;
const IN_OWN_QUOTES = /(?<=(?:^|\s)(?:export|env|-[edF]|--[\w-]{2,20})[ =]["'])/y;
const AT_LINE_START = /(?<=^[ \t-]{0,40})/my;
const AFTER_SET = /(?<= set \S{0,80})/y;

export const HEADER_NAME: RegExp =
  /^(?:x-.*|apikey|(?:.*-)?(?:authorization|cookie)|.*\w-(?:token|key|secret|auth))$/i;

function namedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  const quoteAt = quoteTracker(text);
  for (let found = NAME.exec(text); found; found = NAME.exec(text)) {
    if (!isSecretName(found[0]) || matchEnd(NO_SECRET, text, found.index) !== undefined) continue;
    const value = valueNamed(text, found[0], found.index, quoteAt);
    if (!value) continue;
    if (isLiteral(text, value)) spans.push(value);
    NAME.lastIndex = value[1];
  }
  return spans;
}

function valueNamed(text: string, name: string, at: number, quoteAt: QuoteAt): Span | undefined {
  const isPrecededBy = (pattern: RegExp): boolean => matchEnd(pattern, text, at) !== undefined;
  const after = (separator: RegExp): number | undefined => matchEnd(separator, text, at + name.length);
  const header = after(HEADER);
  if (header !== undefined && isPrecededBy(IN_HEADER_OPTION) && quoteAt(header)) {
    return [header, runEnd(text, header, quoteAt(header))];
  }
  const start =
    (HEADER_NAME.test(name) ? header : undefined) ??
    after(ASSIGNMENT) ??
    (isPrecededBy(AT_LINE_START) ? after(SETTING) : undefined) ??
    (name.startsWith("-") || isPrecededBy(AFTER_SET) ? after(ARGUMENT) : undefined);
  if (start === undefined) return undefined;
  return (isPrecededBy(IN_OWN_QUOTES) ? phraseAt : wordAt)(text, start, quoteAt(start));
}

/** A reference such as `$TOKEN` is not a secret, and masking it would stop the entry from being replayed. */
function isLiteral(text: string, [start, end]: Span): boolean {
  const isVariable = /^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d|\{\w+\})$/.test(text.slice(start, end));
  return end > start && (!isVariable || text[start - 1] === "'");
}
