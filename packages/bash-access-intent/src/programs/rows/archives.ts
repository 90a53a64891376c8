import type { TreeFilter, Use, Word } from "../../analysis.ts";
import { display, unknown } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import {
  MAX_DIRECTORIES,
  MAX_WORDS,
  marked,
  readsListed,
  script,
  scriptsIn,
  sourceOf,
  usedAs,
} from "../facts.ts";
import { has, lastValue, valuesOf } from "../options.ts";
import type { Facts, RowCall, Table } from "../row.ts";
import { isKnown } from "../words.ts";

/** In `tar czf out.tgz src` the letters come first, and their values follow in the same order. */
function oldStyle([first, ...rest]: readonly Word[]): readonly Word[] {
  if (first === undefined) return [];
  if (!isKnown(first) || !/^[A-Za-z]+$/.test(first)) return [first, ...rest];
  let taken = 0;
  const options = [...first].flatMap((letter) => [
    `-${letter}`,
    ...("bCfFgHIKLNTVX".includes(letter) ? rest.slice(taken, ++taken) : []),
  ]);
  return [...options, ...rest.slice(taken)];
}

/** The values that an option has been given by the time an operand is reached. Later ones do not affect it. */
function givenBefore(call: RowCall, name: string, index: number): Word[] {
  return call.options.flatMap(({ option, values, position }) =>
    option.names[0] === name && position <= index ? values : [],
  );
}

/** Further patterns are left out of a filter, which then reaches more files and never fewer. */
const MAX_EXCLUDED = 64;

/** The filter of `--exclude` options. A pattern with a slash is about whole paths, and is left out. */
export function excluding(globs: readonly Word[], followsLinks: boolean): TreeFilter | undefined {
  const exclude = globs
    .filter(isKnown)
    .filter((glob) => !glob.includes("/"))
    .slice(0, MAX_EXCLUDED);
  return exclude.length > 0 || followsLinks
    ? { exclude, excludeDirectories: exclude, followsLinks }
    : undefined;
}

function packed(call: RowCall): WordUse[] {
  const use = has(call, "--remove-files") ? "move" : "read";
  const members = has(call, "-T") ? [...call.operands, unknown(sourceOf(call))] : call.operands;
  const moves = valuesOf(call, "-C").length;
  const isTooMany = moves > MAX_DIRECTORIES || call.options.length * members.length > MAX_WORDS;
  const within = (index: number): Word[] =>
    isTooMany ? [unknown(sourceOf(call))] : givenBefore(call, "-C", index);
  // An unlisted option may change what a pattern matches, and a list of members has no place among the operands.
  const excluded = (index: number): Word[] =>
    isTooMany || call.unlisted || index >= call.operands.length ? [] : givenBefore(call, "--exclude", index);
  const uses = members.map(
    (word, at): WordUse => ({
      word,
      use,
      recursive: true,
      filter: excluding(excluded(at), has(call, "-h", "-L")),
      within: moves > 0 ? within(at) : [],
    }),
  );
  // BSD's tar copies the members of `@archive`.
  return [...uses, ...marked(call.operands, /^@/, "read")];
}

function unpacked(call: RowCall): WordUse[] {
  const within = valuesOf(call, "-C");
  // With -P the archive's own names decide where its members go.
  const root = has(call, "-P") ? unknown(sourceOf(call)) : (within.at(-1) ?? ".");
  const members = usedAs(call.operands, "overwrite", { recursive: true, within });
  const use = has(call, "-k") || members.length > 0 ? "write" : "overwrite";
  return [{ word: root, use, recursive: members.length === 0, within: within.slice(0, -1) }, ...members];
}

function tar(call: RowCall): Facts {
  const adds = has(call, "-c", "-r", "-u", "-A");
  const use: Use = has(call, "-c") ? "overwrite" : adds || has(call, "--delete") ? "edit" : "read";
  const archives = valuesOf(call, "-f").filter((word) => word !== "-");
  const members = adds ? packed(call) : has(call, "-x") && !has(call, "-O") ? unpacked(call) : [];
  const hooks = marked(valuesOf(call, "--checkpoint-action"), /^exec=/, "read").map(({ word }) => word);
  return {
    uses: [...usedAs(archives, use), ...members],
    runs: [...valuesOf(call, "-I"), ...hooks].map((text) => script(text)),
  };
}

function zip(call: RowCall): Facts {
  const [archive, ...members] = call.operands;
  if (archive === undefined) return {};
  // Every word after -x or -i is a pattern.
  const cut =
    call.options.find(({ option }) => /^-[xi]$/.test(option.names[0] ?? ""))?.position ??
    Number.POSITIVE_INFINITY;
  const files = has(call, "-@")
    ? [unknown(sourceOf(call))]
    : members.slice(0, Math.max(0, cut - 1) || undefined);
  const use = has(call, "-m") ? "move" : "read";
  const exclude = call.operands
    .slice(cut)
    .filter((glob) => /^\*[^/]*$/.test(display(glob)))
    .filter(isKnown);
  const filter = { exclude: has(call, "-i") ? [] : exclude, followsLinks: !has(call, "-y") };
  // With -R the operands are patterns, which are matched throughout the working directory.
  const roots = has(call, "-R") ? ["."] : files;
  const reach = has(call, "-r", "-R") ? { recursive: true, filter } : {};
  const sources = has(call, "-d") ? [] : usedAs(roots, use, reach);
  const target: WordUse[] = archive === "-" ? [] : [{ word: archive, use: "write" }];
  return { uses: [...target, ...sources], runs: scriptsIn(call, "-TT") };
}

/** Whether unzip only lists, tests or prints. Such an option counts only before the archive's name. */
function looksOnly(call: RowCall): boolean {
  const looks = call.options.some(
    ({ option, position }) => position === 0 && /^-[ltpcvz]$/.test(option.names[0] ?? ""),
  );
  // A further dash switches an option off again, and -Z counts only at the very start.
  return (
    display(call.args[0] ?? "").startsWith("-Z") || (looks && !call.unlisted && call.dashes === undefined)
  );
}

function unzip(call: RowCall): Facts {
  // Without -o, unzip asks before it replaces a file, and piped input may answer yes.
  const use = has(call, "-o") || call.stdin ? "overwrite" : "write";
  return looksOnly(call) ? {} : { uses: [{ word: lastValue(call, "-d") ?? ".", use, recursive: true }] };
}

function unpacksInto(word: Word = "."): Facts {
  return { uses: [{ word, use: "overwrite", recursive: true }] };
}

export const ARCHIVES: Table = {
  "tar gtar bsdtar": {
    options: `[aimopSZ] -z,--gzip,--gunzip -j,--bzip2 -J,--xz -v,--verbose -k,--keep-old-files,--skip-old-files !-c,--create !-r,--append !-u,--update !-A,--concatenate !--delete -x,--extract,--get -t,--list
      -O,--to-stdout -P,--absolute-names -h,--dereference -f,--file= -C,--directory= -T,--files-from=read -X,--exclude-from=read
      --exclude= --strip-components= --transform= --owner= --group= --mode= --mtime= --sort= -b= -H,--format= -N,--newer=guess
      !-L --numeric-owner --full-time --utc --totals --no-same-permissions --zstd --wildcards --exclude-vcs --no-same-owner --checkpoint=? !--remove-files
      -g,--listed-incremental=edit --index-file=overwrite !--checkpoint-action=
      !-I,--use-compress-program,--to-command,-F,--info-script,--new-volume-script,--rsh-command,--rmt-command=`,
    normalise: oldStyle,
    operands: "text...",
    // A colon in the archive's name makes tar reach another machine.
    readOnly: (call) =>
      (has(call, "-x") ? has(call, "-O") : has(call, "-t")) &&
      !valuesOf(call, "-f").some((word) => display(word).includes(":")),
    facts: tar,
  },
  zip: {
    options:
      "-NUM [@DefFgjqTuvX] -y,--symlinks -r,--recurse-paths -R,--recurse-patterns -m,--move -d,--delete -x,--exclude -i,--include -P= -n= -t= -b=write -TT,--unzip-command= -O,--out=overwrite",
    facts: zip,
  },
  unzip: {
    options: "[12acCjlLnopqtuvxzZ] !-T -P= -d=",
    operands: "read text...",
    readOnly: looksOnly,
    facts: unzip,
  },
  "7z 7za 7zz": {
    subcommands: {
      "l t": {
        options: "-slt -ba -bd -y -p=?",
        operands: "read text...",
        readOnly: true,
        argumentFiles: true,
      },
      "x e": {
        options: "-o=? -p=?",
        operands: "read text...",
        facts: (call) => unpacksInto(lastValue(call, "-o")),
      },
      "a u": { options: "-p=? -t=? -m=? -x=?", operands: "write read...", recursive: true },
    },
  },
  cpio: {
    options: "-i,--extract -u,--unconditional -D,--directory=enter -F,--file=unknown -H,--format=",
    operands: "guess...",
    facts: (call) => (has(call, "-i") ? unpacksInto() : readsListed(call)),
  },
  zipinfo: { options: "[12hlmMstTvz]", operands: "read text...", readOnly: true },
};
