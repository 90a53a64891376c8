/** The options that several of git's subcommands share. */
import { type Facts, INERT, type Row, type RowCall } from "../row.ts";

/** A subcommand that changes nothing. Its `facts` report any paths among its operands. */
export function query(options: string, facts?: (call: RowCall) => Facts): Row {
  return { ...INERT, options, help: "--help -h", ...(facts && { facts }) };
}

export const REF_FILTERS: readonly string[] = [
  "--contains",
  "--no-contains",
  "--merged",
  "--no-merged",
  "--points-at",
];

export const REF_FORMAT: string = `${REF_FILTERS.join("=? ")}=? -i,--ignore-case --sort= --format= --color=? --no-color --omit-empty`;

/** Options that ask for a patch. */
export const PATCH_OPTIONS = `-p,-u,--patch -U,--unified=? --patch-with-stat --patch-with-raw --binary --check -c --cc --dd
  --remerge-diff --diff-merges= -L= --word-diff=? --word-diff-regex= --color-words=?`;

/** Options that print a summary in place of the patch that a command would print by default. */
export const SUMMARY_OPTIONS = `-s,--no-patch --stat=? --numstat --shortstat --dirstat=? --compact-summary --summary --raw
  --name-only --name-status --quiet`;

export const DIFF_OPTIONS: string = `${PATCH_OPTIONS} ${SUMMARY_OPTIONS} [zR] -a,--text -b,--ignore-space-change -w,--ignore-all-space
  --ignore-space-at-eol --ignore-cr-at-eol --ignore-blank-lines -I,--ignore-matching-lines= -W,--function-context
  --inter-hunk-context= --minimal --patience --histogram --diff-algorithm= --anchored= --[no-]indent-heuristic
  --stat-width= --stat-name-width= --stat-graph-width= --stat-count= --color=? --no-color --color-moved=? --no-color-moved
  --color-moved-ws= --ws-error-highlight= --full-index --abbrev=? --no-abbrev -M,--find-renames=? -C,--find-copies=?
  -B,--break-rewrites=? --find-copies-harder --no-renames -D,--irreversible-delete -l= --diff-filter= -S= -G=
  --pickaxe-all --pickaxe-regex --find-object= -O=read --relative=? --no-relative --src-prefix= --dst-prefix= --no-prefix
  --default-prefix --line-prefix= --submodule=? --ignore-submodules=? --exit-code --no-ext-diff --no-textconv
  --output=overwrite !--ext-diff`;

export const REVISION_OPTIONS = `-NUM [mrt] -n,--max-count= --skip= --since,--after= --until,--before= --author= --committer=
  --grep= --grep-reflog= --all-match --invert-grep -i,--regexp-ignore-case -E,--extended-regexp -F,--fixed-strings
  -P,--perl-regexp --basic-regexp --merges --no-merges --min-parents=? --max-parents=? --first-parent --not --all
  --branches=? --tags=? --remotes=? --glob= --exclude= --reflog -g,--walk-reflogs --merge --boundary --cherry --cherry-pick
  --cherry-mark --left-only --right-only --left-right --ancestry-path=? --full-history --simplify-merges --dense --sparse
  --simplify-by-decoration --show-pulls --remove-empty --date-order --author-date-order --topo-order --reverse --no-walk=?
  --do-walk --format,--pretty=? --oneline --[no-]abbrev-commit --encoding= --date= --relative-date --parents --children
  --graph --show-linear-break=? --decorate=? --no-decorate --decorate-refs= --decorate-refs-exclude= --source --notes=?
  --no-notes --[no-]show-signature --[no-]mailmap --[no-]use-mailmap --expand-tabs=? --no-expand-tabs --log-size --follow
  --full-diff --no-diff-merges --root --ignore-missing --count`;
