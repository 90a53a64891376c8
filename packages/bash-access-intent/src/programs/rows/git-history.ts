/** Git's subcommands that walk history or show changes. */
import { posix } from "node:path";
import type { Word } from "../../analysis.ts";
import { startOf } from "../../partial.ts";
import { has, valuesOf } from "../options.ts";
import type { Facts, Row, RowCall, Table } from "../row.ts";
import { isAbsolute, isKnown } from "../words.ts";
import { copiesTracked, objectIds, patchOf } from "./git-content.ts";
import { DIFF_OPTIONS, PATCH_OPTIONS, query, REVISION_OPTIONS, SUMMARY_OPTIONS } from "./git-options.ts";
import { blobOf, listedByGit, listing, nameUses, pathspecUses, sortOperands, topOf } from "./git-paths.ts";
import { EXPORTS } from "./git-writes.ts";

const OPTIONS = `${DIFF_OPTIONS} ${REVISION_OPTIONS}`;

function hasAnyOf(call: RowCall, spec: string): boolean {
  return has(call, ...spec.split(/[\s,=?]+/));
}

/** `byDefault` says whether the subcommand prints a patch unless it is asked for a summary. */
function printsPatch(call: RowCall, byDefault: boolean): boolean {
  if (call.unlisted || call.mayHideOptions || hasAnyOf(call, PATCH_OPTIONS)) return true;
  return byDefault && !hasAnyOf(call, SUMMARY_OPTIONS);
}

function history(call: RowCall, isPatch: boolean): Facts {
  const { revisions, pathspecs } = sortOperands(call);
  const ranges = valuesOf(call, "-L").flatMap((range) =>
    isKnown(range) ? [range.slice(range.lastIndexOf(":") + 1)] : [],
  );
  const blobs = revisions.flatMap((word) => blobOf(call, word) ?? []);
  // A search for text tells what a file holds, even if only commits are listed.
  const reads = isPatch || has(call, "-S", "-G", "-I");
  const uses = [
    ...blobs.map((word) => ({ word, use: "read" as const })),
    ...(reads ? pathspecUses(call, pathspecs, "read") : nameUses(call, pathspecs)),
    ...pathspecUses(call, ranges, "read"),
  ];
  if (!isPatch) return { uses };
  // The names in a diff of two trees, such as `HEAD:a HEAD:b`, start from those trees.
  const comparesTrees = blobs.some((word) => !isKnown(word) || call.entryAt(word) !== "file");
  if (comparesTrees) return { uses, repository: copiesTracked(call, []) };
  const onlyBlobs = blobs.length > 0 && blobs.length === revisions.length;
  return onlyBlobs
    ? { uses }
    : { uses, repository: patchOf(call, pathspecs.length > 0 ? pathspecs : ranges) };
}

function show(call: RowCall): Facts {
  const { revisions } = sortOperands(call);
  // For `HEAD:path`, git prints that one file, or the names in that directory.
  const onlyPaths = revisions.length > 0 && revisions.every((word) => blobOf(call, word) !== undefined);
  const facts = history(call, printsPatch(call, true) && (!onlyPaths || call.mayHideOptions));
  return { ...facts, repository: { ...facts.repository, ...objectIds(revisions) } };
}

/** Git compares two paths as plain files if it runs outside a work tree, or if one of them is outside it. */
function comparesFiles(call: RowCall): boolean {
  if (has(call, "--no-index")) return true;
  const { operands, cwd } = call;
  if (operands.length < 2) return false;
  const up = topOf(call);
  const mayExist = (word: Word): boolean => !isKnown(word) || call.entryAt(word) !== "missing";
  if (up === undefined && operands.slice(0, 2).every(mayExist)) return true;
  const isOutside = (word: Word): boolean => {
    if (!isAbsolute(startOf(word)) && !/(?:^|\/)\.\.(?:\/|$)/.test(startOf(word))) return false;
    if (!isKnown(word) || up === undefined || cwd === undefined || cwd.includes("..")) return true;
    return /^\.\.(?:\/|$)/.test(posix.relative(posix.resolve(cwd, up), posix.resolve(cwd, word)));
  };
  return operands.length === 2 && operands.some(isOutside);
}

function diff(call: RowCall): Facts {
  const { revisions, pathspecs } = sortOperands(call);
  const facts = history(call, printsPatch(call, true));
  if (comparesFiles(call)) {
    const isTree = (word: Word): boolean => !isKnown(word) || call.entryAt(word) === "directory";
    return {
      uses: call.operands.map((word) => ({ word, use: "read", recursive: isTree(word) })),
      // The paths may turn out to be inside a work tree after all.
      repository: has(call, "--no-index") ? undefined : facts.repository,
    };
  }
  const repository = facts.repository && { ...facts.repository, ...objectIds(revisions) };
  if (!has(call, "--name-only")) return { ...facts, repository };
  // The names start at the top, and another revision may have any name.
  const isCurrent =
    topOf(call) === "" && revisions.every((word) => word === "HEAD") && !has(call, "--relative");
  return {
    ...facts,
    repository,
    ...listing(call, pathspecs, isCurrent ? listedByGit(call, "committed") : undefined),
  };
}

function formatPatch(call: RowCall): Facts {
  const facts = history(call, true);
  return has(call, "--stdout")
    ? facts
    : { ...facts, repository: copiesTracked(call, sortOperands(call).pathspecs) };
}

function walksHistory(options: string): Row {
  return query(`${OPTIONS} ${options}`, (call) => history(call, printsPatch(call, false)));
}

export const HISTORY: Row = walksHistory("");

/** `git stash show` prints a patch with any option but a summary's, and with none if `stash.showPatch` is set. */
export const STASH_SHOW: Row = query(`${DIFF_OPTIONS} -u,--include-untracked --only-untracked`, (call) =>
  history(call, printsPatch(call, true)),
);

export const GIT_HISTORY: Table = {
  "log whatchanged": HISTORY,
  show: query(`${OPTIONS} -q,--quiet`, show),
  diff: query(`${OPTIONS} --cached,--staged --merge-base --no-index --base --ours --theirs`, diff),
  "diff-tree diff-index diff-files": walksHistory("[qv] --cached --merge-base --no-commit-id --always"),
  "rev-list": walksHistory(
    "--objects --timestamp --header --no-commit-header --disk-usage=? --no-object-names",
  ),
  shortlog: query(`${OPTIONS} -n,--numbered -s,--summary -e,--email -c,--committer -w=? --group=`, (call) =>
    history(call, false),
  ),
  "range-diff": query(
    `${DIFF_OPTIONS} --creation-factor= --no-dual-color --left-only --right-only --notes=? --no-notes`,
    (call) => ({
      ...history(call, false),
      repository: has(call, "-s") && !has(call, "-p") ? undefined : copiesTracked(call, []),
    }),
  ),
  "format-patch": {
    ...query(
      `${OPTIONS} --stdout -n,--numbered -N,--no-numbered -k,--keep-subject -s,--signoff -q,--quiet --no-stat --no-binary
        --no-signature --zero-commit --subject-prefix= -v,--reroll-count= --base= -o,--output-directory=write
        --signature-file=read`,
      formatPatch,
    ),
    readOnly: (call) => has(call, "--stdout"),
    ...EXPORTS,
  },
};
