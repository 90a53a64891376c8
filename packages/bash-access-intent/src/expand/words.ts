import type { Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { display, someNumber, sourcesOf, unknown, unknownWords } from "../partial.ts";
import { bareText, type Token, type WordPart } from "../syntax/tree.ts";
import { evaluateArithmetic } from "./arithmetic.ts";
import { expandBraces } from "./braces.ts";
import type { Expander, Piece } from "./expander.ts";
import { fieldsOf, joinPieces } from "./fields.ts";
import { expandParameter } from "./parameter.ts";
import { expandTildes, type TildeContext } from "./tilde.ts";

/** Expands words in bash's order: braces, tildes, parameters and substitutions, splitting, then globs. */
export function expandWords(expander: Expander, tokens: readonly Token[]): Word[] {
  const words: Word[] = [];
  for (const token of tokens) {
    const count = words.length;
    const plain = plainText(token.parts);
    if (plain !== undefined) words.push(plain);
    else for (const word of expandToken(expander, token)) words.push(word);
    expander.budget.steps -= words.length - count;
  }
  return words;
}

/** Expands parts into one word, as for an assignment or a heredoc: no braces, splitting or globs. */
export function expandText(expander: Expander, parts: readonly WordPart[], tildes: TildeContext): Word {
  return joinPieces(expandPieces(expander, parts, tildes));
}

function plainText(parts: readonly WordPart[]): string | undefined {
  let text = "";
  for (const part of parts) {
    if (part.kind !== "text" || (!part.quoted && /[{~*?[(]/.test(part.text))) return undefined;
    text += part.text;
  }
  return text;
}

function expandToken(expander: Expander, token: Token): Word[] {
  const hasBraces = token.parts.some(
    (part) => part.kind === "text" && !part.quoted && part.text.includes("{"),
  );
  if (!hasBraces) return expandBraceless(expander, token, token.parts);
  const variants = expander.budget.steps > 0 ? expandBraces(token.parts) : undefined;
  if (!variants) return [tooManyBraces(expander, token)];
  expander.budget.steps -= (variants.length * token.source.length) / 64;
  if (variants.length * token.source.length > BUDGETS.characters * 64)
    return [tooManyBraces(expander, token)];
  const words = variants.flatMap((parts) => expandBraceless(expander, token, parts));
  const bare = token.parts.map((part) => {
    if (part.quoted) return '"';
    return part.kind === "text" ? part.text : part.source.replace(/^\$[{([].*/s, '"');
  });
  return variants.length > 1 && CHANGES_NAME.test(bare.join("")) ? [unknownWords(token.source)] : words;
}

/** Bash expands braces first, so `$a{b,c}` and `{$,}a` refer to other variables than they appear to. */
const CHANGES_NAME = /\$(?:[A-Za-z_]\w*(?:\{|(?:,[^}]{0,200})?\}[\w{])|[{,}])/;

function expandBraceless(expander: Expander, token: Token, parts: readonly WordPart[]): Word[] {
  const { assigns, source } = token;
  // A word that results from brace expansion is never an assignment.
  const isAsTyped = parts === token.parts;
  if (assigns && isAsTyped) return [expandText(expander, parts, "assignment")];
  const looksAssigned = isAsTyped && /^[A-Za-z_]\w*\+?=/.test(bareText(parts.slice(0, 1)) ?? "");
  const pieces = expandPieces(expander, parts, looksAssigned ? "assignment" : "word");
  // Some versions of bash forget to split a word in which a lone `$` follows an expansion.
  const hasLoneDollar = pieces.some(
    ({ word, kind }, index) => index > 0 && kind === "literal" && display(word).includes("$"),
  );
  const isWhole = hasLoneDollar && expander.choose([false, true], () => false);
  return fieldsOf(expander, isWhole ? pieces.map(unsplit) : pieces, source);
}

function unsplit(piece: Piece): Piece {
  return piece.kind === "expansion" ? { ...piece, kind: "literal" } : piece;
}

/** One partial word for all results of a brace expansion. It keeps the text before and after the braces. */
function tooManyBraces(expander: Expander, { parts, source }: Token): Word {
  const word = expandText(expander, parts, "word");
  const loose = { ...unknown(source), sources: [source, ...sourcesOf([word])], splits: true };
  if (typeof word !== "string" || /[\s*?[(~$]/.test(word)) return loose;
  const [start, end] = [word.indexOf("{"), word.lastIndexOf("}") + 1];
  const isConfined = !/[./]/.test(word.slice(start, end).replace(/\{\w+\.\.\w+\}/g, ""));
  const mayVanish = /[{,][,}]/.test(word) && word.startsWith("/", end);
  if (!isConfined || mayVanish) return loose;
  return { ...loose, prefix: word.slice(0, start), suffix: word.slice(end), gap: "name" };
}

export function expandPieces(expander: Expander, parts: readonly WordPart[], tildes: TildeContext): Piece[] {
  return parts.flatMap((part, index): Piece | Piece[] => {
    switch (part.kind) {
      case "text":
        if (part.quoted || !part.text.includes("~"))
          return { word: part.text, kind: part.quoted ? "quoted" : "literal" };
        return expandTildes(expander, part.text, tildes, {
          isFirst: index === 0,
          isLast: index === parts.length - 1,
        });
      case "parameter":
        return expandParameter(expander, part);
      case "arithmetic":
        expander.mayAbort();
        evaluateArithmetic(expander, expander.innerText(part.parts));
        return { word: someNumber(part.source), kind: "quoted" };
      default:
        return { word: expander.substitute(part), kind: part.quoted ? "quoted" : "expansion" };
    }
  });
}
