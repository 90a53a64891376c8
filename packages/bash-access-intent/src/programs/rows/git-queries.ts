import type { TreeFilter, Word } from "../../analysis.ts";
import { startOf } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import { printsName, printsNumber, scriptsIn } from "../facts.ts";
import { has } from "../options.ts";
import type { Facts, Row, RowCall, Table } from "../row.ts";
import { globTail, isKnown } from "../words.ts";
import { isDirectory } from "./files.ts";
import { copiesTracked, objectIds, patchOf } from "./git-content.ts";
import { query, REF_FORMAT } from "./git-options.ts";
import {
  listedByGit,
  listing,
  localRepository,
  namedFiles,
  nameUses,
  pathspecUses,
  sortOperands,
  topOf,
} from "./git-paths.ts";
import { contacts } from "./git-writes.ts";
import { forcesColour, searched } from "./search.ts";

/** With these options, a line that `git grep` prints may not start with its file's name and a `:` or `-`. */
const RESHAPES_MATCHES = ["-h", "--heading", "-z", "--full-name", "-p", "-W", "--cached"];

function grep(call: RowCall): Facts {
  const start = has(call, "-e", "-f") ? 0 : 1;
  const { revisions, pathspecs } = sortOperands(call, start);
  const isGlob = (word: Word): boolean => isKnown(word) && /[*?[]/.test(word);
  const named = pathspecUses(call, pathspecs, "read").map(({ word }) => word);
  const rootOf = (word: Word): Word =>
    isGlob(word) ? startOf(word).replace(/[^/*?[]*[*?[].*/s, "") || "." : word;
  const tails = named.map((word) => (isGlob(word) ? globTail(word) : ""));
  const prints = has(call, "-c", "-q") ? "counts" : has(call, "-l", "-L") ? "names" : "lines";
  const namesFiles =
    revisions.length === 0 && !call.unlisted && !has(call, ...RESHAPES_MATCHES) && !forcesColour(call);
  const facts = searched(call, {
    files: [...new Set(named.map(rootOf))],
    fallback: "",
    recursive: true,
    prints,
    namesFiles,
    verbatim: false,
    filter: grepFilter(call, revisions, tails),
  });
  const blobs = namedFiles({ ...call, operands: revisions, dashes: revisions.length }, "read");
  const found = { ...facts, uses: [...(facts.uses ?? []), ...blobs], runs: scriptsIn(call, "-O") };
  if (namesFiles || prints !== "lines") return found;

  // Unless git searches other files too, what it tracks decides, and not what is on disk.
  const searchesDisk =
    has(call, "--no-index", "--untracked", "--recurse-submodules") ||
    call.unlisted ||
    call.mayHideOptions ||
    topOf(call) === undefined;
  const uses = found.uses.map(
    (use): WordUse =>
      use.recursive && isDirectory(call, use.word) ? { word: use.word, use: "inspect" } : use,
  );
  const tracked = copiesTracked(call, blobs.length > 0 ? [] : pathspecs.length > 0 ? pathspecs : ["."]);
  return { ...found, ...(!searchesDisk && { uses }), repository: tracked };
}

/** `tails` holds the literal end of each pathspec that is a glob, and an empty text for any other. */
function grepFilter(
  call: RowCall,
  revisions: readonly Word[],
  tails: readonly string[],
): TreeFilter | undefined {
  const readsIndex = revisions.length === 0 && !has(call, "--no-index", "--untracked", "--full-name");
  const ofGit = readsIndex ? listedByGit(call) : undefined;
  const isNarrowed = tails.length > 0 && tails.every((tail) => tail !== "" && !tail.includes("/"));
  return isNarrowed ? { ...ofGit, include: tails.map((tail) => `*${tail}`) } : ofGit;
}

/** A query whose operands, from `start` on, are pathspecs of which only the names are shown. */
function inspects(options: string, more?: (call: RowCall) => Facts, start = 0): Row {
  return query(options, (call) => ({ uses: nameUses(call, call.operands.slice(start)), ...more?.(call) }));
}

/** `git status -v` prints a patch of every change, whatever its pathspecs are. */
function status(call: RowCall): Facts {
  return has(call, "-v") || call.unlisted || call.mayHideOptions ? { repository: patchOf(call, []) } : {};
}

function blame(call: RowCall): Facts {
  const { pathspecs } = sortOperands(call);
  // Without `--`, either of two operands may be the file.
  return { uses: pathspecUses(call, pathspecs.length > 0 ? pathspecs : call.operands.slice(-2), "read") };
}

function catFile(call: RowCall): Facts {
  const showsContent = !has(call, "-t", "-s", "-e") || call.unlisted;
  const uses = namedFiles({ ...call, dashes: call.operands.length }, showsContent ? "read" : "inspect");
  if (!showsContent) return { uses };
  const isAnyObject = has(call, "--batch") || call.mayHideOptions || call.unlisted;
  return { uses, repository: isAnyObject ? copiesTracked(call, []) : objectIds(call.operands) };
}

const NAME_OPTIONS = ["--short", "--abbrev-ref", "--verify", "-q"];

/** `git rev-parse` echoes an argument that is not a revision, so its output may be any path. */
function revParse(call: RowCall): Facts {
  if (call.unlisted || call.dashes !== undefined) return {};
  if (call.options.some(({ option }) => !NAME_OPTIONS.includes(option.names[0] ?? ""))) return {};
  if (!call.operands.every((word) => isKnown(word) && /^[\w@](?!.*(?:\.\.|:))/.test(word))) return {};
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

/** The options of `git ls-files` with which it prints nothing but names, relative to its directory. */
const SELECTS_FILES = `-c,--cached -d,--deleted -i,--ignored -k,--killed -m,--modified -o,--others -z --exclude-standard
  --directory --no-empty-directory --error-unmatch --deduplicate -x,--exclude= -X,--exclude-from=read`;
const DESCRIBES_FILES =
  "-s,--stage -u,--unmerged -t -v -f --eol --full-name --recurse-submodules --abbrev=? --format= --with-tree= --debug --sparse";

function lsFiles(call: RowCall): Facts {
  const printsMore = call.unlisted || has(call, ...DESCRIBES_FILES.split(/[ ,=?]+/));
  if (printsMore) return {};
  const mayListIgnored =
    has(call, "-i", "-k", "-x", "-X") || (has(call, "-o") && !has(call, "--exclude-standard"));
  const filter = mayListIgnored ? undefined : listedByGit(call, has(call, "-o") ? "untracked" : undefined);
  return listing(call, call.operands, filter);
}

/** Git's read-only subcommands, apart from those that show history. */
export const GIT_QUERIES: Table = {
  status: inspects(
    `-s,--short -b,--[no-]branch -z,--null -v,--verbose --long --show-stash --porcelain=? -u,--untracked-files=? --ignored=?
      --ignore-submodules=? --column=? --no-column --[no-]ahead-behind --[no-]renames -M,--find-renames=?`,
    status,
  ),
  "ls-files": inspects(`${SELECTS_FILES} ${DESCRIBES_FILES}`, lsFiles),
  "check-ignore": inspects("-q,--quiet -v,--verbose -n,--non-matching -z --stdin --no-index"),
  "check-attr": inspects("-a,--all -z --cached --stdin --source=", undefined, 1),
  "ls-tree": inspects(
    "[drtz] -l,--long --name-only --name-status --object-only --full-name --full-tree --abbrev=? --format=",
    undefined,
    1,
  ),
  "blame annotate": query(
    `[bclstw] -f,--show-name -n,--show-number -e,--show-email -p,--porcelain --line-porcelain --incremental --root
      --show-stats --reverse --first-parent --minimal --color-lines --color-by-age --[no-]progress --abbrev=? --encoding=?
      -L= -C=? -M=? -S=read --contents=read --ignore-revs-file=read --ignore-rev= --since= --date= --output=overwrite`,
    blame,
  ),
  grep: {
    ...query(
      `-NUM [hHIr] -e= -f=read -A,--after-context= -B,--before-context= -C,--context= -m,--max-count= --max-depth= --threads=
        -l,--files-with-matches,--name-only -L,--files-without-match -c,--count -q,--quiet -z,--null --heading --break
        --full-name --color=? --no-color -n,--line-number --column -i,--ignore-case -v,--invert-match -w,--word-regexp
        -a,--text -o,--only-matching -E,--extended-regexp -G,--basic-regexp -F,--fixed-strings -P,--perl-regexp
        -p,--show-function -W,--function-context --and --or --not --all-match --cached --no-index --untracked
        --[no-]exclude-standard --[no-]recursive --recurse-submodules --no-textconv !-O,--open-files-in-pager=?`,
      grep,
    ),
    normalise: (args) => args.filter((word) => word !== "(" && word !== ")"),
  },
  "cat-file": {
    ...query("[eptsZz] --batch=? --batch-check=? --batch-all-objects --buffer --unordered", catFile),
    modes: ["-e -p -t -s"],
  },
  "rev-parse": query(
    `--short=? --abbrev-ref=? --verify -q,--quiet --show-toplevel --show-prefix --show-cdup --git-dir --absolute-git-dir
      --git-common-dir --git-path= --path-format=? --is-inside-work-tree --is-inside-git-dir --is-bare-repository
      --is-shallow-repository --show-superproject-working-tree --show-object-format=? --show-ref-format --symbolic
      --symbolic-full-name --all --branches=? --tags=? --remotes=? --not --revs-only --local-env-vars`,
    revParse,
  ),
  "merge-base": query("-a,--all --octopus --independent --is-ancestor --fork-point", printsNumber),
  describe: query(
    `--all --tags --contains --always --long --exact-match --first-parent --abbrev=? --dirty=? --broken=? --candidates=
      --match= --exclude=`,
    printsName,
  ),
  "name-rev": query("--tags --all --name-only --no-undefined --always --annotate-stdin --refs= --exclude="),
  "show-ref": query(
    "--head --heads --branches --tags --verify --exists -d,--dereference -q,--quiet -s,--hash=? --abbrev=?",
  ),
  "for-each-ref": query(
    `${REF_FORMAT} --count= --exclude= --include-root-refs -s,--shell -p,--perl --python --tcl`,
  ),
  "show-branch": query(
    `-a,--all -r,--remotes --current --topo-order --date-order --sparse --more=? --list --merge-base --independent
      --no-name --sha1-name --topics --color=? --no-color -g,--reflog=?`,
  ),
  cherry: query("-v,--verbose --abbrev=?"),
  "count-objects": query("-v,--verbose -H,--human-readable"),
  "check-ref-format": query("--branch --normalize --[no-]allow-onelevel --refspec-pattern"),
  "check-mailmap": query("--stdin"),
  "verify-commit verify-tag": query("-v,--verbose --raw"),
  "patch-id": query("--stable --unstable --verbatim"),
  var: query("-l"),
  version: query("--build-options"),
  help: query("-a,--all -g,--guides -c,--config -m,--man -v,--verbose !-w,--web !-i,--info"),
  fsck: query(
    `--unreachable --[no-]dangling --root --tags --cache --no-reflogs --[no-]full --connectivity-only --strict
      -v,--verbose --name-objects --[no-]progress !--lost-found`,
  ),
  "hash-object": { ...query("-t= --path= --stdin --no-filters --literally !-w"), operands: "read..." },
  "ls-remote": {
    ...contacts({}),
    ...query(
      `-h,--heads -b,--branches -t,--tags --refs --symref --get-url --exit-code -q,--quiet --sort= !-o,--server-option=
      !--upload-pack,--exec=`,
      lsRemote,
    ),
  },
};
