import type { Word } from "../../analysis.ts";
import { concat, display, joinWords, maySplit, startOf, trim } from "../../partial.ts";
import { decodeEscapes } from "../../syntax/escapes.ts";
import type { ShellCall, Stream, WordUse } from "../behaviour.ts";
import { printsNumber, readsListed, scriptsIn, someLines } from "../facts.ts";
import { has, lastValue } from "../options.ts";
import { EXACT, type Facts, FIXED_EFFECTS, INERT, type Row, type RowCall, type Table } from "../row.ts";
import { endLine, isKnown } from "../words.ts";
import { mentions } from "./interpreters.ts";
import { printsBasename, printsCwd, printsDirname, printsNothing, printsSequence } from "./printers.ts";

function reader(options = ""): Row {
  return { options, operands: "read...", readOnly: true };
}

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
  return { readOnly: !evaluates, uses: words.map((word) => ({ word, use: "inspect", nameOnly: true })) };
}

function diff(call: RowCall): Facts {
  const tree = has(call, "-q") ? "inspect" : "read";
  // Even without -r, the files directly in a directory are compared.
  const useOf = (word: Word): WordUse =>
    isKnown(word) && call.entryAt(word) === "directory"
      ? { word, use: tree, recursive: true }
      : { word, use: "read", recursive: has(call, "-r") && !isKnown(word) };
  return { uses: call.operands.filter((word) => word !== "-" && word !== "").map(useOf) };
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

const CHECKSUM = reader("-a,--algorithm= -l,--length=");

export const TEXT: Table = {
  "yes expr tr factor cal tput locale uuidgen": INERT,
  "true false : sleep wait": { ...INERT, prints: printsNothing },
  pwd: { ...INERT, prints: printsCwd },
  basename: { ...INERT, prints: printsBasename },
  dirname: { ...INERT, prints: printsDirname },
  seq: { ...INERT, prints: printsSequence },
  nproc: { ...INERT, facts: printsNumber },
  echo: { ...INERT, anyWords: true, facts: echo, prints: echoInPosixShell },
  printf: { ...INERT, options: "-v=", ordered: true, readOnly: (call) => !has(call, "-v"), facts: printf },
  "test [": { ...INERT, anyWords: true, facts: test, prints: printsNothing },
  cat: { ...reader(), ...FIXED_EFFECTS, facts: cat },
  "head ghead": {
    ...reader("-NUM -n,--lines= -c,--bytes= -q,--quiet,--silent -v,--verbose -z,--zero-terminated"),
    facts: slice,
    readsBytes: true,
    byName: { head: { ...FIXED_EFFECTS, selectsLines: true } },
  },
  "tail gtail": {
    ...reader(`-NUM -n,--lines= -c,--bytes= -b= -s,--sleep-interval= --pid= -f -F -r --follow=? --retry
      -q,--quiet,--silent -v,--verbose -z,--zero-terminated`),
    operands: (call) => (/^\+\d+$/.test(startOf(call.operands[0] ?? "")) ? "guess read..." : "read..."),
    facts: slice,
    byName: { tail: { ...FIXED_EFFECTS, selectsLines: true } },
  },
  wc: {
    ...reader("--files0-from=read --total="),
    ...FIXED_EFFECTS,
    facts: (call) => (call.operands.length === 0 && !has(call, "--files0-from") ? printsNumber(call) : {}),
  },
  nl: reader(
    "-b,--body-numbering= -d= -f= -h= -i= -l= -n,--number-format= -s,--number-separator= -v= -w,--number-width=",
  ),
  cut: reader("-b,--bytes= -c,--characters= -d,--delimiter= -f,--fields= --output-delimiter="),
  paste: reader("-d,--delimiters="),
  join: reader("-t= -1= -2= -j= -a= -v= -e= -o="),
  column: reader("-s,--separator= -c,--output-width= -o,--output-separator= -N,--table-columns="),
  "fold fmt": reader("-w,--width="),
  "expand unexpand": reader("-t,--tabs="),
  tac: { ...reader("-s,--separator="), facts: (call) => (call.args.length === 0 ? reorder(call) : {}) },
  "rev comm col pr tsort zcat gzcat bzcat xzcat zstdcat readelf size otool": reader(),
  od: reader("-A,--address-radix= -j,--skip-bytes= -N,--read-bytes= -t,--format= -w,--width=?"),
  "hexdump hd": reader("-e,--format= -f,--format-file=read -n,--length= -s,--skip="),
  strings: reader("-n,--bytes= -t,--radix= -e,--encoding="),
  cmp: { ...reader("-i,--ignore-initial= -n,--bytes="), operands: "read read text..." },
  "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum cksum sum": CHECKSUM,
  md5: reader("-s="),
  "base64 base32": reader(
    "[dDih] --decode --ignore-garbage -w,--wrap= -b,--break= --input=read -o,--output=overwrite",
  ),
  iconv: reader("[cls] --list -f,--from-code= -t,--to-code= -o,--output=overwrite"),
  xxd: {
    options:
      "-c,-cols= -g,-groupsize= -l,-len= -s,-seek= -o= -n,-name= -R= -p,-ps,-plain -r,-revert [abCdeEiu]",
    singleDash: true,
    normalise: (args) =>
      args.map((word) => (isKnown(word) ? word.replace(/^(-[cglos])(?=\d)/, "$1=") : word)),
    operands: "read overwrite",
    readOnly: (call) => !call.mayHideOptions && !call.unlisted,
  },
  "sort gsort": {
    ...reader(`[bcCdfghmMnrRsuVz] -k,--key= -t,--field-separator= -S,--buffer-size= --parallel= --sort=
      --reverse --unique --numeric-sort --version-sort --human-numeric-sort --general-numeric-sort --stable
      --ignore-case --ignore-leading-blanks --zero-terminated --check=? --ignore-nonprinting,-i
      --files0-from=read --random-source=read -o,--output=overwrite -T,--temporary-directory=write !--compress-program=`),
    facts: (call) => ({
      ...(has(call, "--files0-from") ? readsListed(call) : reorder(call)),
      runs: scriptsIn(call, "--compress-program"),
    }),
    byName: { sort: FIXED_EFFECTS },
  },
  uniq: {
    options: "-f,--skip-fields= -s,--skip-chars= -w,--check-chars= -c,--count",
    operands: "read overwrite",
    readOnly: (call) => call.operands.every((word) => !maySplit(word)),
    facts: reorder,
  },
  shuf: {
    ...reader("[rz] -e,--echo -n,--head-count= -i,--input-range= --random-source=read -o,--output=overwrite"),
    operands: (call) => (has(call, "-e") ? "text..." : "read..."),
    facts: reorder,
  },
  diff: {
    options: `-q,--brief -r,--recursive -U= -C= --unified=? --context=? -W,--width= -I,--ignore-matching-lines= -x,--exclude=
      -L,--label= -F,--show-function-line= -X,--exclude-from=read --from-file=read --to-file=read --color=?`,
    readOnly: true,
    facts: diff,
    ...FIXED_EFFECTS,
  },
  tee: {
    options: "-a,--append",
    operands: (call) => (has(call, "-a") ? "write..." : "overwrite..."),
    readOnly: (call) => call.operands.length === 0,
    facts: (call) => ({ stdout: call.stdin }),
    copiesOutput: true,
  },
  sponge: { options: "-a", operands: (call) => (has(call, "-a") ? "write" : "overwrite") },
  dd: { readOnly: (call) => call.operands.every(isKnown), facts: dd, readsBytes: true, ...EXACT },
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
  "jq gojq jaq": {
    options: `[acCejMnrRsS] --arg=text+text --argjson=text+text --slurpfile=text+read --rawfile=text+read
      --indent= -L,--library-path=read -f,--from-file --args --jsonargs --raw-output --raw-output0 --raw-input
      --compact-output --slurp --null-input --exit-status --sort-keys --join-output --tab --seq --stream`,
    operands: (call) => {
      const files = has(call, "--args", "--jsonargs") ? "guess..." : "read...";
      return `${has(call, "-f") ? "read" : "text"} ${files}`;
    },
    readOnly: true,
  },
  yq: {
    options: `[CejMnNPrcSyY] -o,--output-format= -p,--input-format= -I,--indent= --arg=text+text --prettyPrint
      --no-doc --null-input --from-file=read --expression= !-i,--inplace,--in-place !-s,--split-exp=?`,
    normalise: (args) => (/^(?:e|ea|eval|eval-all)$/.test(startOf(args[0] ?? "")) ? args.slice(1) : args),
    // The expression may be left out, so the first operand may be a file.
    operands: (call) => {
      const files = has(call, "-i") ? "edit" : "read";
      const first = call.operands[0];
      const isFile =
        lastValue(call, "--from-file", "--expression") ?? (isKnown(first) && call.entryAt(first) === "file");
      return isFile ? `${files}...` : `text ${files}...`;
    },
    facts: (call) => ({ uses: mentions(call, call.operands.slice(0, 1)) }),
    readOnly: (call) => !call.args.some((word) => /\b(?:system|load|split_?doc)/.test(startOf(word))),
  },
};
