import type { TreeFilter, Word } from "../../analysis.ts";
import type { Stream, WordUse } from "../behaviour.ts";
import { MAX_WORDS, printsNumber, scriptsIn, someLines, sourceOf } from "../facts.ts";
import { has, lastValue, valuesOf } from "../options.ts";
import { type Facts, FIXED_EFFECTS, type RowCall, type Table } from "../row.ts";
import { globTail, isKnown, mayBeSeveral, selectedUnder } from "../words.ts";
import { agFilter, FILES, grepFilter, hasUnknownOption, rgFilter } from "./search-filters.ts";

/** The settings of one search, in a form that all search programs share. */
export interface Search {
  readonly files: readonly Word[];
  /** What is searched if no file is given. An empty string means `.`, with no `./` in the output. */
  readonly fallback: "" | "stdin";
  readonly recursive: boolean;
  readonly prints: "lines" | "names" | "counts";
  /** Whether each line printed from a tree starts with the name of its file. */
  readonly namesFiles: boolean;
  /** Whether lines from standard input are printed whole, with nothing added. */
  readonly verbatim: boolean;
  readonly filter: TreeFilter | undefined;
}

export function searched(call: RowCall, search: Search): Facts {
  const roots = search.files.length === 0 && search.fallback === "" ? [""] : search.files;
  if (roots.every((word) => word === "-")) {
    if (search.prints === "counts") return count(call);
    return search.verbatim && search.prints === "lines"
      ? { passesLines: true, stdout: matchingLines(call) }
      : {};
  }
  const uses = roots.filter((word) => word !== "-").map((word) => rootUse(call, search, word || "."));
  const countsOne =
    search.prints === "counts" && !search.recursive && roots.length === 1 && isKnown(roots[0]);
  if (countsOne) return { uses, ...count(call) };
  return { uses, stdout: search.prints === "names" ? listed(call, search, roots) : undefined };
}

function count(call: RowCall): Facts {
  return has(call, "-H") ? {} : printsNumber(call);
}

/** `grep '\.ts$'` narrows a listing as `-name '*.ts'` does. */
function matchingLines(call: RowCall): Stream | undefined {
  const all = someLines(call);
  const [pattern] = call.operands;
  const isPlain = isKnown(pattern) && call.args.every((word) => word === pattern || word === "-E");
  const ending = isPlain ? /^\\(\.\w+)\$$/.exec(pattern)?.[1] : undefined;
  if (all?.kind !== "lines" || ending === undefined) return all;
  const lines = all.lines.map((line) =>
    isKnown(line) || line.suffix !== "" ? line : { ...line, suffix: ending },
  );
  return { kind: "lines", lines };
}

function rootUse(call: RowCall, { recursive, prints, namesFiles, filter }: Search, word: Word): WordUse {
  const entry = recursive && isKnown(word) ? call.entryAt(word) : undefined;
  if (!recursive || entry === "file") return { word, use: "read" };
  if (prints !== "lines")
    return entry === "directory" ? { word, use: "inspect", recursive, filter } : { word, use: "read" };
  // An unknown root may be a single file, whose lines are printed without its name.
  return {
    word,
    use: "read",
    recursive,
    namesFiles: namesFiles && (isKnown(word) || has(call, "-H")),
    filter,
  };
}

function listed(call: RowCall, { recursive, filter }: Search, roots: readonly Word[]): Stream | undefined {
  if (filter?.followsLinks || call.unlisted) return undefined;
  const globs = filter?.include ?? ["*"];
  const tails = globs.length * roots.length > MAX_WORDS ? [""] : globs.map(globTail);
  const selection = { cwd: call.cwd, filter: { ...filter, selects: FILES } };
  const lines = roots.flatMap((root): Word[] =>
    recursive && !(isKnown(root) && root !== "" && call.entryAt(root) === "file")
      ? tails.map((tail) => selectedUnder(root, tail, sourceOf(call), selection))
      : [root],
  );
  return { kind: "lines", lines };
}

/** The operands that are files. The first is usually the pattern, but counts too where that is uncertain. */
function filesOf(call: RowCall, patternGiven: boolean): readonly Word[] {
  const [first = "", ...rest] = call.operands;
  const shifted = call.unlisted && isKnown(first) && first !== "" && call.entryAt(first) !== "missing";
  return patternGiven || mayBeSeveral(first) || shifted ? call.operands : rest;
}

function printsOf(call: RowCall, names: readonly string[], counts: readonly string[]): Search["prints"] {
  if (hasUnknownOption(call)) return "lines";
  if (has(call, ...counts)) return "counts";
  return has(call, ...names) ? "names" : "lines";
}

export function forcesColour(call: RowCall): boolean {
  return valuesOf(call, "--color").some((when) => when !== "never" && when !== "auto");
}

function grep(call: RowCall): Facts {
  const recursive =
    call.words[0] === "rgrep" ||
    has(call, "-r", "-R") ||
    valuesOf(call, "-d").some((action) => action !== "skip" && action !== "read");
  const altersLines =
    hasUnknownOption(call) || has(call, "-z", "-Z", "-T", "--group-separator") || forcesColour(call);
  return searched(call, {
    files: filesOf(call, has(call, "-e", "-f")),
    fallback: recursive ? "" : "stdin",
    recursive,
    prints: printsOf(call, ["-l", "-L"], ["-c", "-q"]),
    namesFiles: !altersLines && !has(call, "-h"),
    verbatim: !altersLines && !has(call, "-o", "-n", "-b", "-H"),
    filter: recursive ? grepFilter(call) : undefined,
  });
}

/** rg, ag and ack search the directory if their input is absent or empty. */
function fallbackOf({ stdin }: RowCall): Search["fallback"] {
  return stdin === undefined || (stdin.kind === "text" && stdin.text === "") ? "" : "stdin";
}

function rg(call: RowCall): Facts {
  if (has(call, "--type-list", "--generate", "-V", "-h")) return {};
  const lists = has(call, "--files");
  const altersLines =
    hasUnknownOption(call) ||
    has(call, "--json", "--heading", "-p", "-0", "--null-data", "--path-separator") ||
    forcesColour(call);
  const files = filesOf(call, lists || has(call, "-e", "-f"));
  return searched(call, {
    files,
    fallback: lists ? "" : fallbackOf(call),
    recursive: true,
    prints: printsOf(call, ["-l", "--files", "--files-without-match"], ["-c", "-q", "--count-matches"]),
    namesFiles:
      !altersLines && !has(call, "-I", "-r", "--field-match-separator", "--field-context-separator"),
    verbatim:
      !altersLines && !has(call, "-o", "-n", "-b", "-H", "-r", "--column", "--vimgrep", "--trim", "-M"),
    filter: rgFilter(call, files),
  });
}

function ack(call: RowCall): Facts {
  return searched(call, {
    files: filesOf(call, lastValue(call, "-g", "--match") !== undefined),
    fallback: fallbackOf(call),
    recursive: true,
    prints: printsOf(call, ["-l", "-L", "-g"], ["-c"]),
    namesFiles: false,
    verbatim: false,
    filter: agFilter(call),
  });
}

const CONTEXT = "-A,--after-context= -B,--before-context= -m,--max-count=";

export const SEARCH: Table = {
  "grep egrep fgrep ggrep rgrep zgrep zegrep bzgrep xzgrep": {
    options: `${CONTEXT} -C= --context=? -e,--regexp= -f,--file=read -d,--directories= -D,--devices= --label=
      --include= --exclude= --exclude-dir= --exclude-from=read --binary-files= --color,--colour=? --group-separator=
      -r,--recursive -R,--dereference-recursive -l,--files-with-matches -L,--files-without-match -c,--count
      -q,--quiet,--silent -h,--no-filename -H,--with-filename -n,--line-number -b,--byte-offset -o,--only-matching
      -z,--null-data -Z,--null -T,--initial-tab [aEFGIiPSsUVvwxy] --extended-regexp --fixed-strings --basic-regexp
      --perl-regexp --ignore-case --no-ignore-case --invert-match --word-regexp --line-regexp --no-messages --text
      --binary --line-buffered --no-group-separator -NUM [Op]`,
    modes: ["-h -H"],
    operands: "text...",
    readOnly: (call) => !hasUnknownOption(call),
    noUnsafeOptions: true,
    facts: grep,
    byName: { "grep egrep fgrep": FIXED_EFFECTS, grep: { selectsLines: true } },
  },
  rg: {
    options: `${CONTEXT} -C,--context= -e,--regexp= -f,--file=read -g,--glob= --iglob= -t,--type= -T,--type-not=
      --type-add= --type-clear= --ignore-file=read -r,--replace= -d,--max-depth,--maxdepth= -M,--max-columns= -j,--threads=
      -E,--encoding= --engine= --color= --colors= --sort= --sortr= --max-filesize= --context-separator= --path-separator=
      --field-match-separator= --field-context-separator= --pre-glob= --generate= !--pre= !--hostname-bin=
      -l,--files-with-matches --files-without-match --files -c,--count --count-matches -q,--quiet --type-list
      -I,--no-filename -H,--with-filename -n,--line-number -N,--no-line-number -b,--byte-offset -o,--only-matching
      -L,--follow -.,--hidden -u,--unrestricted -p,--pretty -0,--null -V,--version -h,--help --json --heading --null-data
      [aFiPSsUvwxz] --text --fixed-strings --ignore-case --pcre2 --smart-case --case-sensitive --multiline --invert-match
      --word-regexp --line-regexp --search-zip --multiline-dotall --no-heading --column --vimgrep --trim --passthru
      --no-ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent --no-ignore-global --no-require-git --no-messages
      --no-config --no-hidden --binary --crlf --stats --sort-files --line-buffered --one-file-system --include-zero
      --max-columns-preview --glob-case-insensitive --no-context-separator --no-unicode --debug --no-follow
      --no-ignore-exclude --no-ignore-files --no-ignore-messages --no-column --no-pcre2 --no-multiline --no-text --mmap
      --no-mmap --block-buffered --stop-on-nonmatch --auto-hybrid-regex --dfa-size-limit= --regex-size-limit=`,
    modes: [
      "-l --files-without-match -c --count-matches --json",
      "-I -H",
      "--heading --no-heading",
      "-L --no-follow",
    ],
    operands: "text...",
    readOnly: true,
    facts: (call) => ({ ...rg(call), runs: scriptsIn(call, "--pre", "--hostname-bin") }),
    ...FIXED_EFFECTS,
  },
  "ag ack": {
    options: `${CONTEXT} -C,--context=? -G,--file-search-regex= -g= --match= --ignore= --ignore-dir= --depth=
      [afiQSsuvwlLco] --hidden --nocolor --noheading --nogroup !--pager= !--output= !--ackrc=`,
    operands: "text...",
    facts: ack,
    // ack takes further options from the project's .ackrc.
    byName: { ag: { readOnly: true }, ack: { help: "" } },
  },
};
