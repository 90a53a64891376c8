/** Programs that show the names and metadata of files, and none of their content. */
import type { ShellCall, Stream, WordUse } from "../behaviour.ts";
import { readsListed, sourceOf, usedAs } from "../facts.ts";
import { has } from "../options.ts";
import { BSD_ORDER, type Facts, FIXED_EFFECTS, type Row, type RowCall, type Table } from "../row.ts";
import { isKnown, pathUnder } from "../words.ts";
import { printsRealPath } from "./printers.ts";

function readlink({ args: [option, ...args], ...call }: ShellCall): Stream | undefined {
  return option === "-f" ? printsRealPath({ ...call, args }) : undefined;
}

/** The options with which `ls` still prints one bare name on each line. */
const BARE = new Set([..."1aAcdrStuUv"].map((letter) => `-${letter}`));

function ls(call: RowCall): Facts {
  const here = call.operands.length === 0;
  const uses: WordUse[] = here ? [{ word: ".", use: "inspect", recursive: has(call, "-R") }] : [];
  const isBare = call.options.every(({ option }) => BARE.has(option.names[0] ?? ""));
  if (call.unlisted || call.mayHideOptions || !isBare) return { uses };
  const lines = (here ? ["."] : call.operands).map((word) =>
    has(call, "-d") || (isKnown(word) && call.entryAt(word) !== "directory") ? word : undefined,
  );
  if (lines.every((line) => line !== undefined)) return { uses, stdout: { kind: "lines", lines } };
  // `ls dir` prints names without `dir/`, so they are not paths from the working directory.
  const name = { ...pathUnder("", "", sourceOf(call)), gap: here ? "listing" : "name" } as const;
  return lines.length === 1 ? { uses, stdout: { kind: "lines", lines: [name] } } : { uses };
}

function inspector(options: string, operands = "inspect..."): Row {
  return { ...BSD_ORDER, options, operands, readOnly: true, noUnsafeOptions: true };
}

function inspectsHere(call: RowCall): Facts {
  return call.operands.length === 0 ? { uses: [{ word: ".", use: "inspect", recursive: true }] } : {};
}

function du(call: RowCall): Facts {
  if (has(call, "--files0-from")) return readsListed(call);
  return has(call, "-L") && call.operands.length > 0
    ? { uses: usedAs(call.operands, "inspect") }
    : inspectsHere(call);
}

export const LISTINGS: Table = {
  "ls gls": {
    ...inspector(`[1cCDefFgklmoOpPStuUvWxX@] -a,--all -A,--almost-all -b,--escape -B,--ignore-backups -d,--directory
      -G,--no-group -h,--human-readable -H,--dereference-command-line -i,--inode -L,--dereference -n,--numeric-uid-gid
      -N,--literal -q,--hide-control-chars -Q,--quote-name -r,--reverse -R,--recursive -s,--size -Z,--context --author
      --si --zero --file-type --full-time --group-directories-first --color=? --classify=? --hyperlink=? -I,--ignore=
      -T,--tabsize= -w,--width= --hide= --sort= --time= --time-style= --format= --block-size= --indicator-style=
      --quoting-style=`),
    variant: { ordered: true, options: "[ITw] -D=" },
    operands: (call) => (has(call, "-d") && !call.unlisted ? "name..." : "inspect..."),
    recursive: ["-R"],
    facts: ls,
    byName: { ls: FIXED_EFFECTS },
  },
  "eza exa lsd": {
    options: `[ADFghiS] -1,--oneline -a,--all -d -l,--long -r,--reverse -R,--recurse -T,--tree --git --git-ignore
      --group-directories-first --icons=? --color=? -L,--level,--depth= -I,--ignore-glob= -s=guess --sort=`,
    operands: "inspect...",
    recursive: ["-R", "-T"],
    readOnly: true,
    facts: (call) => (call.operands.length === 0 ? { uses: [{ word: ".", use: "inspect" }] } : {}),
  },
  tree: {
    options: `[aAcCdDfFghiJlnNpqQrsStuUvxX] -L= -P= -I= --filelimit= --sort= --charset= --timefmt= --dirsfirst --si --du
      --filesfirst --noreport --prune --gitignore --matchdirs --ignore-case --inodes --device --metafirst --fromfile
      !-R -o=overwrite`,
    valuesFollow: true,
    operands: (call) => (has(call, "--fromfile") ? "read..." : "inspect..."),
    readOnly: true,
    recursive: true,
    facts: inspectsHere,
  },
  "du gdu": {
    ...inspector(`[Agkm] -0,--null -a,--all -b,--bytes -c,--total -h,--human-readable -l,--count-links -P,--no-dereference
      -s,--summarize -S,--separate-dirs -x,--one-file-system -L,-H,-D,--dereference,--dereference-args --apparent-size
      --inodes --si --time=? --time-style= -d,--max-depth= -B,--block-size= -t,--threshold= -I= --exclude=
      -X,--exclude-from=read --files0-from=read`),
    recursive: true,
    noFollow: true,
    facts: du,
  },
  df: {
    ...inspector(`[gHkm] -a,--all -h,--human-readable -i,--inodes -l,--local -P,--portability -T,--print-type --si --total
      --output=? -t,--type= -x,--exclude-type= -B,--block-size=`),
    variant: { options: "-t -T=" },
  },
  "stat gstat": {
    ...inspector("[Flnqrsx] -L,--dereference -f= -t= --file-system --terse -c,--format,--printf=", "name..."),
    // These take a format in BSD's stat, and are switches in GNU's.
    variant: { options: "[ft]" },
    byName: { stat: FIXED_EFFECTS },
  },
  "realpath readlink greadlink grealpath": {
    ...inspector(
      `[LP] -f,--canonicalize -e,--canonicalize-existing -m,--canonicalize-missing -n,--no-newline -q,--quiet
      -s,--strip,--no-symlinks,--silent -v,--verbose -z,--zero --relative-to=name --relative-base=name`,
      "name...",
    ),
    byName: { realpath: { ...FIXED_EFFECTS, prints: printsRealPath }, readlink: { prints: readlink } },
  },
};
