import type { PartialWord, Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { concat, display, sourcesOf, unknown, unknownWords } from "../partial.ts";
import { type Expander, MKTEMP_MARK, type Piece } from "./expander.ts";
import { glob } from "./glob.ts";
import { compilePattern, escapePattern, literalOf } from "./pattern.ts";
import { DEFAULT_IFS, isOn, scalarOf } from "./variables.ts";

/** Splits the pieces of one word into fields, and matches each against file names. */
export function fieldsOf(expander: Expander, pieces: readonly Piece[], source: string): Word[] {
  const ifs = pieces.some(({ kind }) => kind === "expansion")
    ? (scalarOf(expander, "IFS") ?? DEFAULT_IFS)
    : "";
  const fields: Piece[][] = [];
  let field: Piece[] = [];
  const end = (by: "blank" | "separator"): void => {
    if (field.length > 0 || by === "separator") fields.push(field);
    field = [];
  };
  for (const piece of pieces) {
    if (piece.startsWord) end("blank");
    for (const part of piece.kind === "expansion" ? split(piece.word, ifs) : [piece]) {
      if (typeof part === "string") end(part);
      else field.push(part);
    }
  }
  end("blank");
  return fields.flatMap((field) => matchFiles(expander, field, source));
}

/** A `blank` ends a field. A `separator`, such as `:`, ends one even if it is empty. */
type Split = Piece | "blank" | "separator";

function split(word: Word, ifs: Word): Split[] {
  const loose = (word: Word): Split[] => [{ word, kind: "literal" }];
  if (word === "") return [];
  if (typeof ifs !== "string") return loose({ ...unknownWords("$IFS"), sources: sourcesOf([ifs, word]) });
  const hasSeparators = /[^ \t\n]/.test(ifs);
  if (typeof word === "string") {
    return /\w/.test(ifs) && word.includes(MKTEMP_MARK) ? loose(unknownWords(word)) : splitText(word, ifs);
  }
  if (hasSeparators) return loose({ ...word, prefix: "", suffix: "", gap: "any", splits: true });
  const whole: PartialWord = { ...word, splits: word.splits || word.gap === "any" };
  if (!/[ \t\n*?[]/.test(word.prefix + word.suffix)) return loose(whole);
  const gap: PartialWord = { ...whole, prefix: "", suffix: "" };
  return [...splitText(word.prefix, ifs), ...loose(gap), ...splitText(word.suffix, ifs)];
}

function splitText(text: string, ifs: string): Split[] {
  const splits: Split[] = [];
  let start = 0;
  const endText = (at: number): void => {
    if (at > start) splits.push({ word: text.slice(start, at), kind: "literal" });
    start = at + 1;
  };
  for (let at = 0; at < text.length; at++) {
    if (!ifs.includes(text.charAt(at))) continue;
    endText(at);
    addBreak(splits, DEFAULT_IFS.includes(text.charAt(at)) ? "blank" : "separator");
  }
  endText(text.length);
  return splits;
}

/** Adds a field boundary. Blanks next to a separator do not make another boundary. */
function addBreak(splits: Split[], kind: "blank" | "separator"): void {
  if (splits.at(-1) === "blank") splits.pop();
  if (kind === "separator" || splits.at(-1) !== "separator") splits.push(kind);
}

/**
 * Concatenates words. If one of them splits into several, only the first and the last of those get the added text,
 * so its gap becomes `any`.
 */
function concatLoosely(words: readonly Word[]): Word {
  const loosen = (word: Word): Word =>
    typeof word !== "string" && word.splits ? { ...word, gap: "any" } : word;
  return concat(words.length > 1 ? words.map(loosen) : words);
}

/** Joins the pieces into one word, for the places where bash does not split. */
export function joinPieces(pieces: readonly Piece[]): Word {
  const word = concatLoosely(pieces.flatMap(({ word, startsWord }) => (startsWord ? [" ", word] : [word])));
  return typeof word !== "string" && word.gap === "any" ? { ...word, splits: false } : word;
}

/** The pieces as one pattern, in which quoted characters match themselves. */
export function patternOf(pieces: readonly Piece[]): Word {
  return concat(
    pieces.map(({ word, kind }) =>
      kind === "quoted" && typeof word === "string" ? escapePattern(word) : word,
    ),
  );
}

const WILDCARD = /[*?[(]/;

function matchFiles(expander: Expander, field: readonly Piece[], source: string): Word[] {
  const text = concatLoosely(field.map(({ word }) => word));
  const isPattern = field.some(
    ({ word, kind }) => kind !== "quoted" && typeof word === "string" && WILDCARD.test(word),
  );
  if (!isPattern || isOn(expander, "noglob")) return [text];
  const pattern = patternOf(field);
  if (display(pattern).length > BUDGETS.characters) return [unknownWords(source)];
  if (typeof pattern === "string" && literalOf(compilePattern(pattern)) !== undefined) return [text];
  const found = typeof pattern === "string" ? glob(expander, pattern, source) : undefined;
  if (found?.length === 0 && isOn(expander, "failglob")) expander.mayAbort();
  if (found) return found.length > 0 || isOn(expander, "nullglob") ? found : [text];
  const loose = withoutWildcards(field, source);
  return [typeof loose === "string" ? loose : { ...loose, splits: true }];
}

/** Turns a pattern that cannot be matched against the disk into a word with a gap for its wildcards. */
function withoutWildcards(field: readonly Piece[], source: string): Word {
  const sources = sourcesOf(field.map(({ word }) => word));
  const gap: PartialWord = { ...unknown(source, "name"), sources: sources.length > 0 ? sources : [source] };
  const isWild = ({ word, kind }: Piece): boolean =>
    kind !== "quoted" && typeof word === "string" && /[*?[\]()]/.test(word);
  const first = field.findIndex(isWild);
  const last = field.findLastIndex(isWild);
  const words = field.map(({ word }) => word);
  const [before = ""] = String(words[first]).split(/[*?[]|[+@!]?\(/, 1);
  const [behind = ""] = `${words[last]}`.split(/[*?\])]/).slice(-1);
  const middle = concat(words.slice(first, last + 1));
  const inner =
    typeof middle === "string" ? middle.slice(before.length, middle.length - behind.length) : undefined;
  const goesUp = inner === undefined || inner.includes("..") || /(?:^|\/)\.[*?[]/.test(before + inner);
  const matched: PartialWord = { ...gap, gap: goesUp ? "any" : "name", splits: false };
  return concat([...words.slice(0, first), before, matched, behind, ...words.slice(last + 1)]);
}
