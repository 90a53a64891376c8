import type { Word } from "../../analysis.ts";
import { startOf } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import { printsName, printsNumber, scriptsIn, sourceOf } from "../facts.ts";
import { has, valuesOf } from "../options.ts";
import { type Facts, INERT, type Row, type RowCall, type Table } from "../row.ts";
import { globTail, isKnown, pathUnder } from "../words.ts";
import { localRepository, namedFiles, pathspecUses, sortOperands } from "./git-paths.ts";
import { forcesColour, searched } from "./search.ts";

/** What the commands that walk history or show changes have in common. */
const REVISION_OPTIONS = `-NUM -n,--max-count= --skip= --since,--after= --until,--before= --author= --committer= --grep= --date=
  -S= -G= -I= -L= -O=read -U,--unified=? -M=? -C=? -B=? -l=? --diff-filter= --glob= --exclude= --format,--pretty=?
  --name-only --relative=? --no-index --stat=? --output=overwrite !--ext-diff`;

/** The files that a pathspec may select, as git prints them. */
function listing(call: RowCall, pathspecs: readonly Word[]): Facts {
  const source = sourceOf(call);
  const wanted = pathspecs.filter((word) => !/^:(?:[!^]|\(exclude)/.test(startOf(word)));
  const lines = (wanted.length > 0 ? wanted : ["."]).map((word): Word => {
    if (!isKnown(word)) return { ...word, suffix: "" };
    if (call.entryAt(word) !== "missing")
      return call.entryAt(word) === "file" ? word : pathUnder(word === "." ? "" : word, "", source);
    const head = /^[^*?[:]*/.exec(word)?.[0] ?? "";
    const tail = head === word || word.startsWith(":") ? "" : globTail(word);
    return pathUnder(head.slice(0, head.lastIndexOf("/") + 1), tail.slice(tail.lastIndexOf("/") + 1), source);
  });
  return { stdout: { kind: "lines", lines } };
}

function history(call: RowCall): Facts {
  const ranges = valuesOf(call, "-L").flatMap((range) =>
    isKnown(range) ? [range.slice(range.lastIndexOf(":") + 1)] : [],
  );
  return { uses: [...namedFiles(call, "read"), ...pathspecUses(call, ranges, "read")] };
}

function diff(call: RowCall): Facts {
  const { pathspecs } = sortOperands(call);
  // Given two paths of which one is outside the work tree, git compares them as plain files.
  const outside = call.operands.length === 2 && pathspecs.some((word) => /^(?:\/|\.\.)/.test(startOf(word)));
  if (has(call, "--no-index") || (outside && call.dashes === undefined)) {
    const isTree = (word: Word): boolean => !isKnown(word) || call.entryAt(word) === "directory";
    return { uses: call.operands.map((word) => ({ word, use: "read", recursive: isTree(word) })) };
  }
  return { uses: namedFiles(call, "read"), ...(has(call, "--name-only") ? listing(call, pathspecs) : {}) };
}

function grep(call: RowCall): Facts {
  const start = has(call, "-e", "-f") ? 0 : 1;
  const { revisions, pathspecs } = sortOperands(call, start);
  const isGlob = (word: Word): boolean => isKnown(word) && /[*?[]/.test(word);
  const named = pathspecUses(call, pathspecs, "read").map(({ word }) => word);
  const rootOf = (word: Word): Word =>
    isGlob(word) ? startOf(word).replace(/[^/*?[]*[*?[].*/s, "") || "." : word;
  const tails = named.map((word) => (isGlob(word) ? globTail(word) : ""));
  const narrowed = tails.length > 0 && tails.every((tail) => tail !== "" && !tail.includes("/"));
  const facts = searched(call, {
    files: [...new Set(named.map(rootOf))],
    fallback: "",
    recursive: true,
    prints: has(call, "-c", "-q") ? "counts" : has(call, "-l", "-L") ? "names" : "lines",
    namesFiles:
      revisions.length === 0 && !has(call, "-h", "--heading", "-z", "--full-name") && !forcesColour(call),
    verbatim: false,
    filter: narrowed ? { include: tails.map((tail) => `*${tail}`) } : undefined,
  });
  const blobs = namedFiles({ ...call, operands: revisions, dashes: revisions.length }, "read");
  return { ...facts, uses: [...(facts.uses ?? []), ...blobs], runs: scriptsIn(call, "-O") };
}

function inspects(options = "", more?: (call: RowCall) => Facts): Row {
  return {
    ...INERT,
    options,
    facts: (call) => ({ uses: pathspecUses(call, call.operands, "inspect"), ...more?.(call) }),
  };
}

function blame(call: RowCall): Facts {
  const { pathspecs } = sortOperands(call);
  return { uses: pathspecUses(call, pathspecs.length > 0 ? pathspecs : call.operands.slice(-1), "read") };
}

/** `git rev-parse` echoes an argument that is not a revision, so its output may be any path. */
function revParse(call: RowCall): Facts {
  if (call.unlisted || call.dashes !== undefined) return {};
  if (!call.operands.every((word) => isKnown(word) && /^[\w@](?!.*\.\.)/.test(word))) return {};
  const isHash =
    has(call, "--verify", "--short") ||
    call.operands.every((word) => /^(?:HEAD|@)[~^\d]*$/.test(startOf(word)));
  return isHash && !has(call, "--abbrev-ref") ? printsNumber(call) : printsName(call);
}

function lsRemote(call: RowCall): Facts {
  const [remote = "origin"] = call.operands;
  const uses: WordUse[] = localRepository(remote, "read");
  // A URL can carry data to any host, or name a helper program.
  const readOnly = isKnown(remote) && !remote.includes(":");
  return { uses, readOnly, runs: scriptsIn(call, "--upload-pack") };
}

export const HISTORY: Row = { ...INERT, options: REVISION_OPTIONS, facts: history };

/** Git's read-only subcommands. */
export const GIT_QUERIES: Table = {
  "log show whatchanged rev-list range-diff diff-tree diff-index diff-files cherry show-branch": HISTORY,
  shortlog: { ...HISTORY, options: `${REVISION_OPTIONS} -n --committer` },
  diff: { ...HISTORY, facts: diff },
  status: inspects("-u,--untracked-files=?"),
  "ls-files": inspects(
    `[cdikmouz] --cached --deleted --ignored --modified --others --exclude-standard --directory --error-unmatch
      -x,--exclude= -X,--exclude-from=read`,
    (call) => (call.unlisted ? {} : listing(call, call.operands)),
  ),
  "check-ignore": inspects(),
  "ls-tree check-attr": {
    ...INERT,
    facts: (call) => ({ uses: pathspecUses(call, call.operands.slice(1), "inspect") }),
  },
  "blame annotate": {
    ...INERT,
    options:
      "-L= -C=? -M=? -S=read --contents=read --ignore-revs-file=read --ignore-rev= --since= --date= --output=overwrite",
    facts: blame,
  },
  grep: {
    ...INERT,
    options: `-e= -f=read -A,--after-context= -B,--before-context= -C,--context= -m,--max-count= --max-depth= --threads=
      -l,--files-with-matches,--name-only -L,--files-without-match -c,--count -q,--quiet -z,--null -h --heading
      --full-name --color=? !-O,--open-files-in-pager=?`,
    normalise: (args) => args.filter((word) => word !== "(" && word !== ")"),
    facts: grep,
  },
  "cat-file": {
    ...INERT,
    facts: (call) => ({ uses: namedFiles({ ...call, dashes: call.operands.length }, "read") }),
  },
  "rev-parse": { ...INERT, options: "--short=? --abbrev-ref=? --verify -q,--quiet", facts: revParse },
  "merge-base": { ...INERT, facts: printsNumber },
  describe: { ...INERT, facts: printsName },
  "name-rev show-ref for-each-ref count-objects check-ref-format var version verify-commit verify-tag patch-id":
    INERT,
  fsck: { ...INERT, options: "!--lost-found" },
  "hash-object": { ...INERT, options: "-t= --path= !-w", operands: "read..." },
  "ls-remote": { ...INERT, options: "--sort= -o,--server-option= !--upload-pack,--exec=", facts: lsRemote },
};
