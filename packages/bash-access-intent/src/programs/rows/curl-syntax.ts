/** The two notations in which curl's arguments name files: globs and form fields. */
import type { Word } from "../../analysis.ts";
import { display, startOf, trim, unknown } from "../../partial.ts";
import { isKnown } from "../words.ts";

/** A glob with more names than this stands for an unknown one. */
const MAX_NAMES = 256;

/** The names that a glob such as `{a,b}` or `part[01-12]` stands for. */
export function expandGlob(word: Word): Word[] {
  if (!isKnown(word)) return [/[[{]/.test(word.prefix + word.suffix) ? unknownFrom(word) : word];
  let names = [""];
  for (const [piece] of word.matchAll(/\\[[\]{}]|\{(?:\\.|[^\\{}])*\}|\[[^[\]]+\]|[^\\[{]+|./gs)) {
    const choices = choicesOf(piece);
    if (names.length * choices.length > MAX_NAMES) return [unknownFrom(word)];
    names = names.flatMap((name) => choices.map((choice) => name + choice));
  }
  return names;
}

function unknownFrom(glob: Word): Word {
  return { ...unknown(display(glob)), prefix: startOf(glob).replace(/[[{].*/s, "") };
}

function choicesOf(piece: string): string[] {
  if (/^\\./.test(piece)) return [piece.slice(1)];
  if (/^\{.*\}$/s.test(piece)) {
    const choices = `${piece.slice(1, -1)},`.match(/(?:\\.|[^\\,])*,/gs) ?? [];
    return choices.map((choice) => choice.slice(0, -1).replace(/\\(.)/gs, "$1"));
  }
  const [, from, to = "", step = "1"] = /^\[(\d+|[a-z])-\s*(\d+|[a-z])(?::(\d+))?\]$/i.exec(piece) ?? [];
  if (from === undefined) return [piece];
  const isNumber = /\d/.test(from);
  const [first, last] = isNumber ? [Number(from), Number(to)] : [from.charCodeAt(0), to.charCodeAt(0)];
  const length = Math.min(MAX_NAMES + 1, Math.floor((last - first) / (Number(step) || 1)) + 1);
  return Array.from({ length }, (_, index) => {
    const value = first + index * Number(step);
    return isNumber ? String(value).padStart(from.length, "0") : String.fromCharCode(value);
  });
}

/** Matches a name, quoted or not, after a mark that makes it a file: `=@`, `=<`, or `;headers=@`. */
const FIRST_FILE = /(?:^[@<]|;\s*headers=[@<])\s*(?:"((?:\\.|[^\\"])*)"|([^;]*))/gis;
/** After `=@`, a comma also starts the name of a file. */
const ANY_FILE = /(?:^@|,|;\s*headers=[@<])\s*(?:"((?:\\.|[^\\"])*)"|([^;,]*))/gis;

/** The files that a field of `-F` sends. */
export function formFiles(field: Word): Word[] {
  const value = trim(field, startOf(field).indexOf("=") + 1);
  if (!isKnown(value)) {
    if (!/^[@<]/.test(value.prefix)) return [];
    const isPlain = !/[",;]/.test(value.prefix) && !/[",]|headers=/i.test(value.suffix);
    return [
      isPlain ? trim({ ...value, suffix: value.suffix.replace(/;.*/s, "") }, 1) : unknown(display(value)),
    ];
  }
  return [...value.matchAll(value.startsWith("@") ? ANY_FILE : FIRST_FILE)]
    .map(([, quoted, bare = ""]) => quoted?.replace(/\\([\\"])/g, "$1") ?? bare.trimEnd())
    .filter((name) => name !== "" && name !== "-");
}
