import type { Use, Word } from "../../analysis.ts";
import { concat, endOf, startOf } from "../../partial.ts";
import type { Links, WordUse } from "../behaviour.ts";
import { usedAs } from "../facts.ts";
import { has, lastValue } from "../options.ts";
import { EXACT, type Facts, type Row, type RowCall, type Table } from "../row.ts";
import { baseName, inside, isKnown, parentOf } from "../words.ts";
import { mktempOutput } from "./printers.ts";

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

function mktemp(call: RowCall): Facts {
  const [template] = call.operands;
  const directory = lastValue(call, "-p", "--tmpdir");
  if (directory !== undefined)
    return { uses: [{ word: pathInside(directory, template ?? "tmp.XXXXXXXXXX"), use: "write" }] };
  return template === undefined || has(call, "-t", "--tmpdir")
    ? {}
    : { uses: [{ word: template, use: "write" }] };
}

/** A template with a directory in it may lead out of the directory that the options name. */
function staysInDirectory(call: RowCall): boolean {
  return (
    !has(call, "-p", "-t", "--tmpdir") || call.operands.every((word) => isKnown(word) && !word.includes("/"))
  );
}

/** A row that reports every file which its program changes. */
const CHANGES_FILES: Row = { changesOnlyFiles: true, operands: "text..." };

/** The names of backups are not reported. */
const TARGET =
  "-t,--target-directory= -T,--no-target-directory !-S,--suffix= !-b !--backup=? -f,--force -v,--verbose";

const OWNER: Row = {
  ...CHANGES_FILES,
  options: "[hHP] !-L -c,--changes -f,--silent,--quiet -v,--verbose -R,--recursive --from= --reference=name",
  operands: (call) => (has(call, "--reference") ? "write..." : "text write..."),
  recursive: ["-R"],
};

export const FILES: Table = {
  mkdir: {
    ...CHANGES_FILES,
    options: "-m,--mode= -p,--parents -v,--verbose",
    operands: "write...",
    facts: (call) => ({ directories: call.operands }),
  },
  mkfifo: { ...CHANGES_FILES, options: "-m,--mode=", operands: "write..." },
  touch: {
    ...CHANGES_FILES,
    options: "[acm] --no-create -d,--date= -t= -A= -r,--reference=name",
    operands: "write...",
  },
  mktemp: {
    options: "[dqtu] --directory -p= --tmpdir=? --suffix=",
    operands: "text",
    restPathless: true,
    changesOnlyFiles: staysInDirectory,
    facts: mktemp,
    prints: mktempOutput,
  },
  "rm grm": {
    ...CHANGES_FILES,
    options: "[iI] -r,-R,--recursive -f,--force -d,--dir -v,--verbose !--no-preserve-root",
    operands: "delete...",
    recursive: ["-r"],
    noFollow: true,
    byName: { rm: EXACT },
  },
  "rmdir unlink": {
    ...EXACT,
    ...CHANGES_FILES,
    options: "-v,--verbose --ignore-fail-on-non-empty",
    operands: "delete...",
    noFollow: true,
  },
  "trash trash-put": { operands: "move...", recursive: true, noFollow: true },
  shred: {
    ...EXACT,
    options: "-f,--force -u,--remove -n,--iterations= -s,--size= --random-source=read",
    operands: "overwrite...",
  },
  truncate: {
    ...EXACT,
    ...CHANGES_FILES,
    options: "-c,--no-create -s,--size= -r,--reference=name",
    operands: "overwrite...",
  },
  fallocate: { ...CHANGES_FILES, options: "-l,--length= -o,--offset=", operands: "overwrite..." },
  "cp gcp": {
    ...CHANGES_FILES,
    // The links that -s makes are not followed in the rest of the line.
    options: `${TARGET} [cdipuxHPX] -r,-R,--recursive -a,--archive -L,--dereference -n,--no-clobber -l,--link
      !-s,--symbolic-link --parents --preserve=? --no-preserve= --reflink=? --sparse= --update=?`,
    facts: cp,
  },
  "mv gmv": {
    ...CHANGES_FILES,
    options: `${TARGET} [iuh] -n,--no-clobber --update=?`,
    facts: (call) => ({ ...moves(call, targetUse(call)), links: linksOf(call, "move", transferOf(call)) }),
    byName: { mv: EXACT },
  },
  "install ginstall": {
    ...CHANGES_FILES,
    options: `${TARGET} [cCDp] !-s -d,--directory -m,--mode= -o,--owner= -g,--group=`,
    operands: (call) => (has(call, "-d") ? "write..." : "text..."),
    facts: (call) => (has(call, "-d") ? {} : transfer(call, { use: "read" })),
  },
  "ln gln link": {
    ...CHANGES_FILES,
    options: `${TARGET} [iLP] !-F -s,--symbolic -r,--relative -n,-h,--no-dereference`,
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
  "dos2unix unix2dos": { ...CHANGES_FILES, operands: "edit..." },
};
