import type { PartialWord, Word } from "../../analysis.ts";
import { concat, isNumeric, joinWords, startOf, withoutSelection } from "../../partial.ts";
import type { Inner, WordUse } from "../behaviour.ts";
import { script, unknownCode, usedAs } from "../facts.ts";
import { has, lastValue, valuesOf } from "../options.ts";
import { EXACT, type Facts, FIXED_EFFECTS, type RowCall, type Table } from "../row.ts";
import { isKnown, substitute } from "../words.ts";

/** What a sed or awk script does besides printing. */
export interface ScriptEffects {
  readonly uses: WordUse[];
  /** The shell commands that the script runs. `undefined` stands for one that is built at run time. */
  readonly commands: (string | undefined)[];
  /** Whether some of the script could not be parsed. */
  uncertain: boolean;
}

interface Cursor {
  readonly text: string;
  at: number;
}

function skip(cursor: Cursor, pattern: RegExp): string {
  pattern.lastIndex = cursor.at;
  const found = pattern.exec(cursor.text)?.[0] ?? "";
  cursor.at += found.length;
  return found;
}

/** Moves past the next unescaped delimiter. In a regular expression, a bracket expression may hold one. */
export function skipDelimited(
  cursor: Cursor,
  delimiter: string,
  isRegex: boolean,
  escapesInBrackets = false,
): boolean {
  while (cursor.at < cursor.text.length) {
    const char = cursor.text[cursor.at++];
    if (char === delimiter) return true;
    if (char === "\\") cursor.at++;
    else if (char === "[" && isRegex && !skipBracket(cursor, escapesInBrackets)) return false;
  }
  return false;
}

function skipBracket(cursor: Cursor, escapes: boolean): boolean {
  skip(cursor, /\^?\]?/y);
  while (cursor.at < cursor.text.length) {
    if (escapes && cursor.text[cursor.at] === "\\") cursor.at += 2;
    else if (skip(cursor, /\[:\w{1,10}:\]|\[=.=\]|\[\..\.\]/y) === "" && cursor.text[cursor.at++] === "]")
      return true;
  }
  return false;
}

function skipAddress(cursor: Cursor): boolean {
  const opening = skip(cursor, /\/|\\./y);
  if (opening !== "" && !skipDelimited(cursor, opening.slice(-1), true)) return false;
  skip(cursor, opening === "" ? /[\d$~+ \t]*/y : /[IM \t]*/y);
  return true;
}

function restOfLine(cursor: Cursor): string {
  return skip(cursor, /[^\n]*/y).trimStart();
}

/** The text of `a`, `i` and `c` goes on over lines that end in a backslash. */
function skipText(cursor: Cursor): void {
  while (cursor.at < cursor.text.length && cursor.text[cursor.at] !== "\n") {
    cursor.at += cursor.text[cursor.at] === "\\" ? 2 : 1;
  }
}

function readSubstitution(cursor: Cursor, command: string, effects: ScriptEffects): boolean {
  const delimiter = cursor.text.charAt(cursor.at++);
  if (!skipDelimited(cursor, delimiter, command === "s") || !skipDelimited(cursor, delimiter, false))
    return false;
  if (skip(cursor, /[gpiImMe\d \t]*/y).includes("e")) effects.commands.push(undefined);
  // A `w` flag has the same form as the `w` command, so it is parsed next as that command.
  return true;
}

function readCommand(cursor: Cursor, effects: ScriptEffects): boolean {
  const command = cursor.text.charAt(cursor.at++);
  if (command === "") return false;
  if ("sy".includes(command)) return readSubstitution(cursor, command, effects);
  if ("aic".includes(command)) skipText(cursor);
  else if (command === "#") restOfLine(cursor);
  else if (":btTv".includes(command)) skip(cursor, /[ \t]*[^\s;}]*/y);
  else if ("qQlL".includes(command)) skip(cursor, /[ \t]*\d*/y);
  else if (command === "e") effects.commands.push(restOfLine(cursor) || undefined);
  else if ("rRwW".includes(command)) {
    effects.uses.push({ word: restOfLine(cursor), use: "rR".includes(command) ? "read" : "overwrite" });
  } else return "{}=dDFgGhHnNpPxz".includes(command);
  return true;
}

function readSed(text: string): ScriptEffects {
  const effects: ScriptEffects = { uses: [], commands: [], uncertain: false };
  const cursor = { text, at: 0 };
  for (skip(cursor, /[\s;]*/y); cursor.at < text.length && !effects.uncertain; skip(cursor, /[\s;]*/y)) {
    const addressed = skipAddress(cursor) && (skip(cursor, /,[ \t]*/y) === "" || skipAddress(cursor));
    skip(cursor, /[! \t]*/y);
    effects.uncertain = !addressed || !readCommand(cursor, effects);
  }
  return effects;
}

/** Replaces a gap, so that the known text around it can be parsed. It is also a valid line number. */
const GAP = "7531";

/** The commands of one script beyond this many count as unknown code. */
const MAX_COMMANDS = 64;

/** Parses a script with `read`. A gap could hold any command, so a script with one is not read-only. */
export function scriptFacts(call: RowCall, source: Word, read: (text: string) => ScriptEffects): Facts {
  const { uses, commands, uncertain } = read(isKnown(source) ? source : source.prefix + GAP + source.suffix);
  const restore = (text: string): Word => {
    if (isKnown(source) || !text.includes(GAP)) return text;
    const prefix = text.slice(0, text.indexOf(GAP));
    const suffix = text.slice(text.lastIndexOf(GAP) + GAP.length);
    return { ...withoutSelection(source), prefix, suffix, splits: false };
  };
  const distinct = [...new Set(commands)];
  const followed =
    distinct.length > MAX_COMMANDS ? [...distinct.slice(0, MAX_COMMANDS), undefined] : distinct;
  const runs = followed.map(
    (text): Inner => (text === undefined ? unknownCode(call) : script(restore(text))),
  );
  return {
    readOnly: !uncertain && (isKnown(source) || picksLines(source)) && runs.length === 0,
    uses: uses
      .filter(({ word }) => !/^(?:\/dev\/std(?:in|out|err)|-|)$/.test(isKnown(word) ? word : "?"))
      .map((each) => ({ ...each, word: isKnown(each.word) ? restore(each.word) : each.word })),
    runs: runs.map((inner) => ({ ...inner, detached: true })),
  };
}

/** As in `sed -n "${count}p"`. */
function picksLines(source: PartialWord): boolean {
  return isNumeric(source) && /^[\d,+]*$/.test(source.prefix) && /^[\d,+$]*[pdq]$/.test(source.suffix);
}

function sed(call: RowCall): Facts {
  const given = valuesOf(call, "-e");
  const source = given.length > 0 || has(call, "-f") ? joinWords(given, "\n") : (call.operands[0] ?? "");
  const facts = scriptFacts(call, source, readSed);
  const suffix = lastValue(call, "-i");
  const files = call.operands.slice(has(call, "-e", "-f") ? 0 : 1);
  const backups = suffix ? files.map((file) => backupOf(file, suffix)) : [];
  return { ...facts, uses: [...(facts.uses ?? []), ...usedAs(backups, "overwrite")] };
}

/** A `*` in the suffix stands for the file's name. */
function backupOf(file: Word, suffix: Word): Word {
  return startOf(suffix).includes("*") ? substitute(suffix, "*", file) : concat([file, suffix]);
}

/** BSD's `-i` takes the next word as its suffix. This joins the two if that word cannot be a script. */
function glueSuffix(args: readonly Word[]): readonly Word[] {
  const at = args.findIndex((word) => isKnown(word) && /^-[nErsuz]*[iI]$/.test(word));
  const suffix = args[at + 1];
  if (at < 0 || !isKnown(suffix) || !/^(?:\.\w+|~)?$/.test(suffix)) return args;
  // If the script is given elsewhere, GNU sed takes a word such as `.env` as a file, which is stricter.
  const elsewhere = args.some(
    (word, index) =>
      /^-(?:[nErsuz]*[ef]|-)/.test(startOf(word)) || (index < at && !startOf(word).startsWith("-")),
  );
  return suffix !== "" && elsewhere ? args : args.toSpliced(at, 2, `${args[at]}${suffix}`);
}

export const SED: Table = {
  "sed gsed": {
    options: `[nErsuzab] --quiet --silent --regexp-extended --separate --unbuffered --null-data --posix --debug --sandbox
      --follow-symlinks -e,--expression= -l,--line-length= !-f,--file=read +-i,-I,--in-place=?`,
    variant: { ordered: true, options: "-l" },
    normalise: glueSuffix,
    operands: (call) => `${has(call, "-e", "-f") ? "" : "text "}${has(call, "-i") ? "edit" : "read"}...`,
    readOnly: true,
    facts: sed,
    ...EXACT,
    byName: { sed: FIXED_EFFECTS },
  },
};
