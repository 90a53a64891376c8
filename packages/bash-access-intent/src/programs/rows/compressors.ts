import type { Word } from "../../analysis.ts";
import { concat, display, withoutSelection } from "../../partial.ts";
import { usedAs } from "../facts.ts";
import { has } from "../options.ts";
import type { Facts, Row, RowCall, Table } from "../row.ts";
import { isKnown } from "../words.ts";

/** Whether a call leaves its files alone, because it prints, tests or lists them. */
function printsOnly(call: RowCall): boolean {
  const looks = has(call, "-t", "-l") && !has(call, "-d", "-z");
  return looks || has(call, "-c") || call.operands.length === 0 || /cat$/.test(display(call.words[0] ?? ""));
}

function outputOf(call: RowCall, word: Word, extension: string): Word {
  const expands = has(call, "-d") || (/un[a-z]+2?$/.test(display(call.words[0] ?? "")) && !has(call, "-z"));
  if (!expands) return concat([word, extension]);
  return isKnown(word)
    ? word.replace(/\.[^./]*$/, "")
    : { ...withoutSelection(word), suffix: word.suffix.replace(/\.[^./]*$/, "") };
}

/** A compressor replaces each file with one of another name, unless it prints or keeps it. */
function compress(call: RowCall, extension: string, keeps: boolean): Facts {
  const prints = printsOnly(call);
  const files = call.operands.filter((word) => word !== "-" && word !== "");
  const stays = !has(call, "--rm") && (prints || keeps || has(call, "-k"));
  const reach = has(call, "-r")
    ? { recursive: true, filter: { followsLinks: has(call, "-f") || prints } }
    : {};
  const outputs = prints || has(call, "-o", "-r") ? [] : files.map((word) => outputOf(call, word, extension));
  // With -r, the new files are written beside the old ones, throughout the tree.
  const trees = !prints && stays && has(call, "-r") ? files : [];
  const use = has(call, "-f") ? "overwrite" : "write";
  return {
    uses: [
      ...usedAs(files, stays ? "read" : "move", reach),
      ...usedAs(outputs, use),
      ...usedAs(trees, use, { recursive: true }),
    ],
  };
}

function compressor(extension: string, options: string, keeps = false): Row {
  return {
    options: `-NUM -c,--stdout,--to-stdout -t,--test -d,--decompress,--uncompress -k,--keep -f,--force -q,--quiet
      -v,--verbose --fast=? --best ${options}`,
    operands: "text...",
    readOnly: printsOnly,
    facts: (call) => compress(call, extension, keeps),
  };
}

const LAST_WINS: Row = { modes: ["-z -d -t -l"] };

export const COMPRESSORS: Table = {
  "gzip gunzip pigz zcat gzcat": {
    ...compressor(".gz", "-l,--list -n,--no-name -N,--name -r,--recursive -S,--suffix= --rsyncable"),
    ...LAST_WINS,
    byName: { "zcat gzcat": { noUnsafeOptions: true } },
  },
  // bzip2 reads its long options after its short ones, so the order of its modes says nothing.
  "bzip2 bunzip2 bzcat": compressor(".bz2", "-z,--compress -s,--small"),
  "xz unxz xzcat": {
    ...compressor(
      ".xz",
      "-z,--compress -l,--list -e,--extreme --robot -S,--suffix= -T,--threads= -F,--format=",
    ),
    ...LAST_WINS,
  },
  // The number after -T, -M or -B is in the same word, and further options may follow it.
  "zstd unzstd zstdcat": {
    ...compressor(
      ".zst",
      "[rTMB] -z,--compress -l,--list --ultra --long=? --threads= --no-progress -D=read !--rm -o=overwrite",
      true,
    ),
    ...LAST_WINS,
    valuesFollow: true,
  },
};
