/** Programs that work on their own words, and open no file. */
import type { Word } from "../../analysis.ts";
import { concat, display, joinWords, maySplit, startOf } from "../../partial.ts";
import { decodeEscapes } from "../../syntax/escapes.ts";
import type { ShellCall, Stream } from "../behaviour.ts";
import { printsNumber, usedAs } from "../facts.ts";
import { has } from "../options.ts";
import { type Facts, INERT, type Row, type RowCall, type Table } from "../row.ts";
import { endLine, isKnown } from "../words.ts";
import { printsBasename, printsCwd, printsDirname, printsNothing, printsSequence } from "./printers.ts";

function echo({ args }: RowCall): Facts {
  const first = args.findIndex((word) => !isKnown(word) || !/^-[neE]+$/.test(word));
  const switches = args.slice(0, first < 0 ? args.length : first).join("");
  const text = joinWords(first < 0 ? [] : args.slice(first), " ");
  const shown = switches.lastIndexOf("e") > switches.lastIndexOf("E") ? unescaped(text) : text;
  if (shown === undefined) return {};
  return { stdout: { kind: "text", text: switches.includes("n") ? shown : endLine(shown) } };
}

/** Whether `echo` expands escapes depends on the shell. */
function echoInPosixShell({ args, typed, mayBePosix }: ShellCall): Stream | undefined {
  const hasEscape = mayBePosix && args.some((word) => display(word).includes("\\"));
  return hasEscape ? { kind: "unknown", source: typed } : undefined;
}

/** Decodes the escapes of `echo -e`. Returns undefined for `\c`, which cuts the output short. */
function unescaped(word: Word): string | undefined {
  return isKnown(word) && !word.includes("\\c") ? decodeEscapes(word, "echo") : undefined;
}

const LONGEST_OUTPUT = 1 << 20;

function printf(call: RowCall): Facts {
  const [format = "", ...values] = call.operands;
  if (call.args.length > call.operands.length + Number(call.dashes === 0) || !isKnown(format)) return {};
  if (/%(?!s)/.test(format)) return {};
  const pieces = format.split("%s").map((piece) => decodeEscapes(piece, "printf"));
  if (values.some(maySplit)) return {};
  const step = pieces.length - 1;
  const rounds = step === 0 ? 1 : Math.max(1, Math.ceil(values.length / step));
  if (rounds * format.length > LONGEST_OUTPUT) return {};
  const parts = Array.from({ length: rounds }, (_, round) =>
    pieces.flatMap((piece, index) =>
      index === step ? [piece] : [piece, values[round * step + index] ?? ""],
    ),
  );
  return { stdout: { kind: "text", text: concat(parts.flat()) } };
}

/** In `test`, only the word after a file operator is a path, or those around a comparison of files. */
function test({ args }: RowCall): Facts {
  const isPath = (index: number): boolean =>
    /^-(?:[bcdefgGhkLNOprsSuwx]|nt|ot|ef)$/.test(startOf(args[index - 1] ?? "")) ||
    /^-(?:nt|ot|ef)$/.test(startOf(args[index + 1] ?? ""));
  const words = args.filter((word, index) => word !== "" && word !== "]" && isPath(index));
  // The subscript in `-v 'a[$(…)]'` is evaluated.
  const evaluates = args.some(
    (word, index) => args[index - 1] === "-v" && !(isKnown(word) && /^\w+$/.test(word)),
  );
  return { readOnly: !evaluates, uses: usedAs(words, "inspect", { nameOnly: true }) };
}

const ANY_WORDS: Row = { ...INERT, anyWords: true };

export const UTILITIES: Table = {
  "yes expr tr factor cal numfmt type times help umask ulimit": ANY_WORDS,
  "true false : sleep wait": { ...ANY_WORDS, prints: printsNothing },
  pwd: { ...ANY_WORDS, prints: printsCwd },
  basename: { ...ANY_WORDS, prints: printsBasename },
  dirname: { ...ANY_WORDS, prints: printsDirname },
  seq: { ...ANY_WORDS, prints: printsSequence },
  nproc: { ...ANY_WORDS, facts: printsNumber },
  echo: { ...ANY_WORDS, facts: echo, prints: echoInPosixShell },
  printf: {
    ...ANY_WORDS,
    options: "-v=",
    ordered: true,
    readOnly: (call) => !has(call, "-v"),
    facts: printf,
  },
  "test [": { ...ANY_WORDS, facts: test, prints: printsNothing },
  locale: { ...INERT, options: "[ackmv] --all-locales --charmaps", noUnsafeOptions: true },
  uuidgen: { ...INERT, options: "-r,--random -t,--time" },
  // `init` and `reset` run a program that the terminal's description names.
  tput: {
    ...INERT,
    options: "-x -T=",
    readOnly: (call) => !call.operands.some((word) => word === "init" || word === "reset"),
  },
};
