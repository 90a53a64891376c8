import type { Use, Word } from "../../analysis.ts";
import { concat, endOf, startOf } from "../../partial.ts";
import type { Links, ShellCall, Stream, WordUse } from "../behaviour.ts";
import { sourceOf, usedAs } from "../facts.ts";
import { has, lastValue } from "../options.ts";
import { EXACT, type Facts, FIXED_EFFECTS, type Row, type RowCall, type Table } from "../row.ts";
import { baseName, inside, isKnown, parentOf, pathUnder } from "../words.ts";
import { printsRealPath, printsTemporaryPath } from "./printers.ts";

/** The sources and the destination of a copy, and whether that is a directory to put them in. */
interface Transfer {
  readonly sources: readonly Word[];
  readonly destination: Word;
  readonly into: boolean;
}

function transferOf(call: RowCall): Transfer | undefined {
  const directory = lastValue(call, "--target-directory");
  if (directory !== undefined) return { sources: call.operands, destination: directory, into: true };
  const destination = call.operands.at(-1);
  if (destination === undefined) return undefined;
  // A single unknown operand may split into both the sources and the destination.
  const alone = call.operands.length === 1 && !isKnown(destination);
  const sources = alone ? call.operands : call.operands.slice(0, -1);
  const into = !has(call, "--no-target-directory") && (isDirectory(call, destination) || sources.length > 1);
  return { sources, destination, into };
}

export function isDirectory(call: RowCall, word: Word): boolean {
  return isKnown(word) && (word.endsWith("/") || call.entryAt(word) === "directory");
}

/** The path that a source gets when it is copied into a directory. */
export function pathInside(directory: Word, source: Word): Word {
  const suffix = endOf(source).slice(endOf(source).lastIndexOf("/") + 1);
  const name: Word = isKnown(source)
    ? baseName(source)
    : { ...source, prefix: "", suffix, gap: "name", splits: false };
  if (name === "." || name === ".." || name === "/") return directory;
  if (!isKnown(directory)) return concat([directory, "/", name]);
  return isKnown(name)
    ? inside(directory, name)
    : { ...name, prefix: directory.endsWith("/") ? directory : `${directory}/` };
}

function targetsOf(call: RowCall, { sources, destination, into }: Transfer): Word[] {
  if (has(call, "--parents")) return sources.map((source) => concat([destination, "/", source]));
  if (!into) return [destination];
  const targets = sources.map((source) => pathInside(destination, source));
  // A directory that is not there yet may be made by the copy itself.
  const isMissing = isKnown(destination) && call.entryAt(destination) === "missing";
  return isMissing && sources.length === 1 && isTree(call, sources[0]) ? [destination, ...targets] : targets;
}

function isTree(call: RowCall, word: Word | undefined): boolean {
  return !isKnown(word) || call.entryAt(word) !== "file";
}

function targetUse(call: RowCall): Use {
  return has(call, "--no-clobber") && !has(call, "-f") ? "write" : "overwrite";
}

export function moves(call: RowCall, use: Use): Facts {
  return transfer(call, { use: "move", recursive: true, noFollow: true }, use);
}

function transfer(call: RowCall, source: Omit<WordUse, "word">, use = targetUse(call)): Facts {
  const { noFollow = false } = source;
  const found = transferOf(call);
  if (!found) return {};
  const recursive = source.recursive === true && found.sources.some((word) => isTree(call, word));
  const targets = targetsOf(call, found).map((word) => ({ word, use, recursive, noFollow }));
  return { uses: [...found.sources.map((word) => ({ word, ...source })), ...targets] };
}

function cp(call: RowCall): Facts {
  const recursive = has(call, "-r", "-a");
  const filter = recursive && has(call, "-L") ? { followsLinks: true } : undefined;
  // A hard link is a second name through which the source can be written.
  return transfer(call, { use: has(call, "--link") ? "unknown" : "read", recursive, filter });
}

function linksOf(call: RowCall, action: Links["action"], found: Transfer | undefined): Links | undefined {
  const noFollow = has(call, "--no-dereference", "--no-target-directory");
  return found && { ...found, action, noFollow, fromCwd: has(call, "--relative") };
}

function readlink({ args: [option, ...args], ...call }: ShellCall): Stream | undefined {
  return option === "-f" ? printsRealPath({ ...call, args }) : undefined;
}

function ln(call: RowCall): Facts {
  const lone = call.operands.length === 1 && !has(call, "-t");
  const found = lone ? { sources: call.operands, destination: ".", into: true } : transferOf(call);
  if (!found) return {};
  const use = has(call, "-f") ? "overwrite" : "write";
  // With -n, a link to a directory is itself replaced. `entryAt` cannot tell it from a real directory.
  const names = has(call, "-n") && found.into ? [found.destination] : [];
  const links = usedAs([...names, ...targetsOf(call, found)], use, { noFollow: true });
  if (!has(call, "-s")) return { uses: [...usedAs(found.sources, "unknown"), ...links] };
  const parent = found.into ? found.destination : parentOf(found.destination);
  const within = has(call, "-r") || parent === "." ? undefined : [parent];
  return {
    uses: [...usedAs(found.sources, "inspect", { within }), ...links],
    links: linksOf(call, "create", found),
  };
}

function ls(call: RowCall): Facts {
  const here = call.operands.length === 0;
  const uses: WordUse[] = here ? [{ word: ".", use: "inspect", recursive: has(call, "-R") }] : [];
  if (call.unlisted || call.mayHideOptions || has(call, "-R")) return { uses };
  const lines = (here ? ["."] : call.operands).map((word) =>
    has(call, "-d") || (isKnown(word) && call.entryAt(word) !== "directory") ? word : undefined,
  );
  if (lines.every((line) => line !== undefined)) return { uses, stdout: { kind: "lines", lines } };
  // `ls dir` prints names without `dir/`, so they are not paths from the working directory.
  const name = { ...pathUnder("", "", sourceOf(call)), gap: here ? "listing" : "name" } as const;
  return lines.length === 1 ? { uses, stdout: { kind: "lines", lines: [name] } } : { uses };
}

function inspector(options = ""): Row {
  return { options, operands: "inspect...", readOnly: true };
}

function inspectsHere(call: RowCall): Facts {
  return call.operands.length === 0 ? { uses: [{ word: ".", use: "inspect", recursive: true }] } : {};
}

function mktemp(call: RowCall): Facts {
  const [template] = call.operands;
  const directory = lastValue(call, "-p", "--tmpdir");
  if (directory !== undefined)
    return { uses: [{ word: pathInside(directory, template ?? "tmp.XXXXXXXXXX"), use: "write" }] };
  return template === undefined || has(call, "-t", "--tmpdir")
    ? {}
    : { uses: [{ word: template, use: "write" }] };
}

const TARGET =
  "-t,--target-directory= -T,--no-target-directory -S,--suffix= --backup=? -f,--force -v,--verbose";

const OWNER: Row = {
  options: "[cfhvHLP] -R,--recursive --from= --reference=inspect",
  operands: (call) => (has(call, "--reference") ? "write..." : "text write..."),
  recursive: ["-R"],
};

export const FILES: Table = {
  "ls gls": {
    ...inspector(`[1aAtrSUcuv] -d,--directory -R,--recursive -I,--ignore=guess -w,--width=guess --hide= --sort=
      --time-style= --time= --format=guess --block-size=`),
    operands: (call) => (has(call, "-d") && !call.unlisted ? "name..." : "inspect..."),
    recursive: ["-R"],
    facts: ls,
    byName: { ls: FIXED_EFFECTS },
  },
  "eza exa lsd": inspector("-L,--level= -I,--ignore-glob= -s,--sort="),
  tree: {
    ...inspector(`[aACdDfFghiJlnNpqQrsStuUvxX] -L= -P= -I= --filelimit= --sort= --charset= --timefmt= --dirsfirst
      --noreport --prune --du --gitignore --matchdirs --ignore-case !-R -o=overwrite`),
    recursive: true,
    facts: inspectsHere,
  },
  "du gdu": {
    ...inspector(
      "-L,-H,-D,--dereference,--dereference-args -d,--max-depth= -B,--block-size= -t,--threshold= -I= --exclude= -X,--exclude-from=read --files0-from=read",
    ),
    recursive: true,
    noFollow: true,
    facts: (call) =>
      has(call, "-L") && call.operands.length > 0
        ? { uses: usedAs(call.operands, "inspect") }
        : inspectsHere(call),
  },
  df: inspector("-t,--type=guess -x,--exclude-type= -B,--block-size="),
  "stat gstat": {
    ...inspector("-c,--format,--printf= -f=guess -t=guess"),
    operands: "name...",
    byName: { stat: FIXED_EFFECTS },
  },
  "realpath readlink greadlink grealpath": {
    ...inspector("--relative-to=inspect --relative-base=inspect"),
    operands: "name...",
    byName: { realpath: { ...FIXED_EFFECTS, prints: printsRealPath }, readlink: { prints: readlink } },
  },
  file: {
    options: `[bcdEhiIkLlNnprsvzZ0] --brief --mime --mime-type --mime-encoding --dereference -e,--exclude= -F,--separator=
      -P,--parameter= -f,--files-from=read -m,--magic-file=read !-C,--compile`,
    operands: "read...",
    readOnly: true,
  },
  mkdir: { options: "-m,--mode=", operands: "write...", facts: (call) => ({ directories: call.operands }) },
  mkfifo: { options: "-m,--mode=", operands: "write..." },
  touch: { options: "-d,--date= -t= -A= -r,--reference=inspect", operands: "write..." },
  mktemp: {
    options: "[dqtu] --directory -p= --tmpdir=? --suffix=",
    restPathless: true,
    facts: mktemp,
    prints: printsTemporaryPath,
  },
  "rm grm": {
    options: "-r,-R,--recursive",
    operands: "delete...",
    recursive: ["-r"],
    noFollow: true,
    byName: { rm: EXACT },
  },
  "rmdir unlink": { ...EXACT, operands: "delete...", noFollow: true },
  "trash trash-put": { operands: "move...", recursive: true, noFollow: true },
  shred: { ...EXACT, options: "-n,--iterations= -s,--size= --random-source=read", operands: "overwrite..." },
  truncate: { ...EXACT, options: "-s,--size= -r,--reference=inspect", operands: "overwrite..." },
  fallocate: { options: "-l,--length= -o,--offset=", operands: "overwrite..." },
  "cp gcp": {
    options: `${TARGET} [bcdipuxHPX] -r,-R,--recursive -a,--archive -L,--dereference -n,--no-clobber -l,--link
      -s,--symbolic-link --parents --preserve=? --no-preserve= --reflink=? --sparse= --update=?`,
    facts: cp,
  },
  "mv gmv": {
    options: `${TARGET} [biuh] -n,--no-clobber --update=?`,
    facts: (call) => ({ ...moves(call, targetUse(call)), links: linksOf(call, "move", transferOf(call)) }),
    byName: { mv: EXACT },
  },
  "install ginstall": {
    options: `${TARGET} [bcCDps] -d,--directory -m,--mode= -o,--owner= -g,--group=`,
    operands: (call) => (has(call, "-d") ? "write..." : "text..."),
    facts: (call) => (has(call, "-d") ? {} : transfer(call, { use: "read" })),
  },
  "ln gln link": {
    options: `${TARGET} [biLPF] -s,--symbolic -r,--relative -n,-h,--no-dereference`,
    facts: ln,
  },
  chmod: {
    ...OWNER,
    ...EXACT,
    // A mode such as -x is not an option.
    normalise: (args) =>
      args.map((word) => (/^-[rwxXst]+(?:,|$)/.test(startOf(word)) ? `a${startOf(word)}` : word)),
  },
  "chown chgrp chflags": { ...OWNER, byName: { "chown chgrp": EXACT } },
  patch: {
    options: `[bEflNRstu] -p,--strip= -F,--fuzz= -i,--input=read -o,--output=overwrite -r,--reject-file=overwrite
      -d,--directory=enter --dry-run`,
    operands: "edit read",
  },
  "dos2unix unix2dos": { operands: "edit..." },
};
