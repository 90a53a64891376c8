/** Programs that print, filter or compare the text of files. */
import type { Word } from "../../analysis.ts";
import { startOf, trim } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import { printsNumber, readsListed, scriptsIn, someLines } from "../facts.ts";
import { has, valuesOf } from "../options.ts";
import { EXACT, type Facts, FIXED_EFFECTS, type Row, type RowCall, reader, type Table } from "../row.ts";
import { isKnown } from "../words.ts";
import { excluding } from "./archives.ts";

function readsInputOnly(call: RowCall): boolean {
  return !call.mayHideOptions && call.operands.every((word) => word === "-");
}

/** `head` and `tail` keep lines whole unless they count bytes. */
function slice(call: RowCall): Facts {
  const whole = readsInputOnly(call) && !call.unlisted && !has(call, "-c", "-b", "-z", "-v");
  return whole ? { passesLines: true, stdout: someLines(call) } : {};
}

function cat(call: RowCall): Facts {
  const isCopy = readsInputOnly(call) && call.args.length <= call.operands.length;
  return isCopy ? { stdout: call.stdin, passesLines: true } : {};
}

function reorder(call: RowCall): Facts {
  return readsInputOnly(call) && !has(call, "--count", "--files0-from", "-e", "-i")
    ? { stdout: someLines(call) }
    : {};
}

/** In the old form `head -5c`, the letter after the number is a unit, and takes no value. */
function oldCount(args: readonly Word[]): readonly Word[] {
  const [, count, switches] = /^-(\d+)([a-z]+)$/.exec(startOf(args[0] ?? "")) ?? [];
  if (!isKnown(args[0]) || switches === undefined || !/[bckm]/.test(switches)) return args;
  return [`-${switches.replace(/[bcklm]/g, "")}c${count}`, ...args.slice(1)];
}

function wc(call: RowCall): Facts {
  if (has(call, "--files0-from")) return readsListed(call);
  return call.operands.length === 0 ? printsNumber(call) : {};
}

function diff(call: RowCall): Facts {
  const tree = has(call, "-q") && !call.unlisted ? "inspect" : "read";
  const filter = excluding(valuesOf(call, "-x"), !has(call, "--no-dereference"));
  // Even without -r, the files directly in a directory are compared.
  const useOf = (word: Word): WordUse => {
    if (isKnown(word) && call.entryAt(word) === "directory")
      return { word, use: tree, recursive: true, filter };
    return has(call, "-r") && !isKnown(word)
      ? { word, use: "read", recursive: true, filter }
      : { word, use: "read" };
  };
  const compared = [...valuesOf(call, "--from-file", "--to-file"), ...call.operands];
  return { uses: compared.filter((word) => word !== "-" && word !== "").map(useOf) };
}

function dd({ operands }: RowCall): Facts {
  const keeps = operands.some((word) => /^oflag=.*append/.test(startOf(word)));
  const appends = keeps && operands.some((word) => /^conv=.*notrunc/.test(startOf(word)));
  const uses = operands.flatMap((word) => {
    const text = startOf(word);
    if (text.startsWith("if=")) return { word: trim(word, 3), use: "read" } as const;
    if (text.startsWith("of=")) return { word: trim(word, 3), use: appends ? "write" : "overwrite" } as const;
    return isKnown(word) || text.includes("=")
      ? []
      : ({ word: trim(word, text.length), use: "unknown" } as const);
  });
  return { uses };
}

/** A reader that also has options which write a file or run a program. */
function filter(options: string): Row {
  return { ...reader(options), noUnsafeOptions: false };
}

const ZERO = "-z,--zero-terminated";
const SLICE = `-NUM -n,--lines= -c,--bytes= -q,--quiet,--silent -v,--verbose ${ZERO}`;

export const TEXT: Table = {
  cat: {
    ...reader(`[etu] -A,--show-all -b,--number-nonblank -E,--show-ends -n,--number -s,--squeeze-blank
      -T,--show-tabs -v,--show-nonprinting`),
    ...FIXED_EFFECTS,
    keepsStart: true,
    facts: cat,
  },
  "head ghead": {
    ...reader(SLICE),
    normalise: oldCount,
    facts: slice,
    readsBytes: true,
    byName: { head: { ...FIXED_EFFECTS, selectsLines: true, keepsStart: true } },
  },
  "tail gtail": {
    ...reader(
      `${SLICE} [fFr] -b=guess -s,--sleep-interval= --pid= --follow=? --retry --max-unchanged-stats=`,
    ),
    normalise: oldCount,
    operands: (call) => (/^\+\d+$/.test(startOf(call.operands[0] ?? "")) ? "guess read..." : "read..."),
    facts: slice,
    byName: { tail: { ...FIXED_EFFECTS, selectsLines: true } },
  },
  wc: {
    ...reader("-c,--bytes -m,--chars -l,--lines -L,--max-line-length -w,--words --files0-from=read --total="),
    ...FIXED_EFFECTS,
    facts: wc,
  },
  nl: reader(`-b,--body-numbering= -d,--section-delimiter= -f,--footer-numbering= -h,--header-numbering=
    -i,--line-increment= -l,--join-blank-lines= -n,--number-format= -p,--no-renumber -s,--number-separator=
    -v,--starting-line-number= -w,--number-width=`),
  cut: reader(`[nw] -b,--bytes= -c,--characters= -d,--delimiter= -f,--fields= -s,--only-delimited --complement
    --output-delimiter= ${ZERO}`),
  paste: reader(`-d,--delimiters= -s,--serial ${ZERO}`),
  join: reader(
    `-t= -1= -2= -j= -a= -v= -e= -o= -i,--ignore-case --check-order --nocheck-order --header ${ZERO}`,
  ),
  comm: reader(`[123i] --check-order --nocheck-order --output-delimiter= --total ${ZERO}`),
  column:
    reader(`-t,--table -x,--fillrows -J,--json -L,--keep-empty-lines -d,--table-noheadings -e -s,--separator=
    -c,--output-width= -o,--output-separator= -N,--table-columns= -R,--table-right= -H,--table-hide=
    -T,--table-truncate= -W,--table-wrap= -l,--table-columns-limit=`),
  fold: reader("-NUM -b,--bytes -s,--spaces -w,--width="),
  fmt: reader("-NUM -c,--crown-margin -s,--split-only -u,--uniform-spacing -w,--width= -g,--goal= --prefix="),
  "expand unexpand": reader("-NUM -a,--all -i,--initial --first-only -t,--tabs="),
  tac: {
    ...reader("-b,--before -r,--regex -s,--separator="),
    facts: (call) => (call.args.length === 0 ? reorder(call) : {}),
  },
  "rev tsort": reader(),
  col: reader("[bfhpx] -l,--lines="),
  pr: reader(`-NUM [adFfJmrtTv] -e=? -i=? -n=? -s=? -h,--header= -l,--length= -o,--indent= -w,--width= -W,--page-width=
    --columns=`),
  bc: reader("-l,--mathlib -q,--quiet -s,--standard -w,--warn"),
  cmp: {
    ...reader("-b,--print-bytes -l,--verbose -s,--quiet,--silent -i,--ignore-initial= -n,--bytes="),
    operands: "read read text...",
  },
  "base64 base32": {
    ...filter(
      "[Dh] -d,--decode -i,--ignore-garbage -w,--wrap= -b,--break= --input=read -o,--output=overwrite",
    ),
    variant: { options: "-i=read" },
  },
  iconv: filter("-c -s,--silent -l,--list --verbose -f,--from-code= -t,--to-code= -o,--output=overwrite"),
  "sort gsort": {
    options: `-b,--ignore-leading-blanks -d,--dictionary-order -f,--ignore-case -g,--general-numeric-sort
      -i,--ignore-nonprinting -M,--month-sort -h,--human-numeric-sort -n,--numeric-sort -R,--random-sort -r,--reverse
      -V,--version-sort -m,--merge -s,--stable -u,--unique [cC] --check=? --debug ${ZERO} -k,--key= --sort=
      -t,--field-separator= -S,--buffer-size= --parallel= --batch-size= --files0-from=read --random-source=read
      -o,--output=overwrite -T,--temporary-directory=write !--compress-program=`,
    operands: "read...",
    readOnly: true,
    facts: (call) => ({
      ...(has(call, "--files0-from") ? readsListed(call) : reorder(call)),
      runs: scriptsIn(call, "--compress-program"),
    }),
    byName: { sort: FIXED_EFFECTS },
  },
  uniq: {
    ...reader(`-c,--count -d,--repeated -D --all-repeated=? --group=? -i,--ignore-case -u,--unique ${ZERO}
      -f,--skip-fields= -s,--skip-chars= -w,--check-chars=`),
    operands: "read overwrite",
    facts: reorder,
  },
  shuf: {
    options: `-r,--repeat ${ZERO} -e,--echo -n,--head-count= -i,--input-range= --random-source=read -o,--output=overwrite`,
    operands: (call) => (has(call, "-e") ? "text..." : "read..."),
    readOnly: true,
    facts: reorder,
  },
  diff: {
    options: `-NUM [cu] -q,--brief -r,--recursive -s,--report-identical-files -e,--ed -n,--rcs -y,--side-by-side
      -p,--show-c-function -t,--expand-tabs -T,--initial-tab -N,--new-file -P,--unidirectional-new-file -a,--text
      -i,--ignore-case -E,--ignore-tab-expansion -Z,--ignore-trailing-space -b,--ignore-space-change -d,--minimal
      -w,--ignore-all-space -B,--ignore-blank-lines --normal --left-column --suppress-common-lines --no-dereference
      --suppress-blank-empty --strip-trailing-cr --speed-large-files -U= -C= --unified=? --context=? --color=?
      -W,--width= --tabsize= -I,--ignore-matching-lines= -x,--exclude= -X,--exclude-from=read -L,--label=
      -F,--show-function-line= -D,--ifdef= --from-file= --to-file= --line-format= --old-line-format=
      --new-line-format= --unchanged-line-format= --old-group-format= --new-group-format= --changed-group-format=
      --unchanged-group-format=`,
    operands: "text...",
    readOnly: true,
    noUnsafeOptions: true,
    facts: diff,
    ...FIXED_EFFECTS,
  },
  tee: {
    options: "-a,--append -i,--ignore-interrupts -p --output-error=?",
    operands: (call) => (has(call, "-a") ? "write..." : "overwrite..."),
    readOnly: (call) => call.operands.length === 0,
    changesOnlyFiles: true,
    facts: (call) => ({ stdout: call.stdin }),
    copiesOutput: true,
  },
  sponge: {
    options: "-a",
    changesOnlyFiles: true,
    operands: (call) => (has(call, "-a") ? "write" : "overwrite"),
  },
  dd: {
    operands: "text...",
    readOnly: (call) => call.operands.every(isKnown),
    facts: dd,
    readsBytes: true,
    ...EXACT,
  },
  "less more": { options: "-p,--pattern= -o,-O,--log-file,--LOG-FILE=overwrite", operands: "read..." },
  "bat batcat": {
    options: "-l,--language= -r,--line-range= -H,--highlight-line= --style= --theme= --pager=",
    operands: "read...",
  },
  split: {
    options:
      "-a,--suffix-length= -b,--bytes= -C,--line-bytes= -l,--lines= -n,--number= -p= -t,--separator= --filter=",
    operands: "read write",
    facts: (call) => ({ runs: scriptsIn(call, "--filter") }),
  },
};
