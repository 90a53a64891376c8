import { decodePath, encodePath } from "@pi-permissions/path-canon";

const LETTERS: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  e: "\x1b",
  E: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\\": "\\",
};

const DIALECTS = {
  "ansi-c":
    /\\(?:[0-7]{1,3}|x\{[\da-fA-F]*\}?|x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8}|c\\\\|c.|[abeEfnrtv\\'"?])/gs,
  printf: /\\(?:[0-7]{1,3}|x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8}|[abeEfnrtv\\'"?])/g,
  echo: /\\(?:0[0-7]{0,3}|x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8}|[abeEfnrtv\\])/g,
} as const;

/** Replaces backslash escapes as `$'…'`, a printf format or `echo -e` does. */
export function decodeEscapes(text: string, dialect: keyof typeof DIALECTS): string {
  if (!text.includes("\\")) return text;
  // Escapes yield bytes, and several of them can make one character.
  const bytes = asBytes(text).replace(DIALECTS[dialect], bytesOf);
  return decodePath(Buffer.from(bytes, "latin1"));
}

/** The text with one character for each of its bytes. */
export function asBytes(text: string): string {
  const encoded = encodePath(text);
  return (typeof encoded === "string" ? Buffer.from(encoded) : encoded).toString("latin1");
}

function bytesOf(sequence: string): string {
  const letter = sequence.charAt(1);
  const hexadecimal = Number.parseInt(sequence.slice(2).replace("{", ""), 16) || 0;
  if (letter === "x") return String.fromCharCode(hexadecimal & 0xff);
  if (letter === "c") return String.fromCharCode(sequence.charCodeAt(2) & 0x1f);
  if (letter === "u" || letter === "U") {
    return Buffer.from(String.fromCodePoint(Math.min(hexadecimal, 0x10ffff))).toString("latin1");
  }
  if (/\d/.test(letter)) return String.fromCharCode(Number.parseInt(sequence.slice(1), 8) & 0xff);
  return LETTERS[letter] ?? letter;
}

/** Writes text as one shell word, in single quotes unless it needs none. */
export function shellQuote(word: string): string {
  return /^[\w./:@%+,=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
