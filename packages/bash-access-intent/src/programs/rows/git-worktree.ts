import { startOf } from "../../partial.ts";
import { scriptsIn, shellOrCommand } from "../facts.ts";
import { ACTION } from "../losses.ts";
import { has } from "../options.ts";
import { type Facts, PATHLESS, type Row, type RowCall, type Table, UNKNOWN } from "../row.ts";
import { isKnown } from "../words.ts";
import { moves } from "./files.ts";
import { copiesTracked } from "./git-content.ts";
import {
  aborts,
  checkout,
  clean,
  discards,
  isDryRun,
  mayHave,
  merge,
  rebase,
  removeSubmodules,
  removeWorktree,
  reset,
  restore,
  rm,
  switches,
  updateSubmodules,
} from "./git-discards.ts";
import { HISTORY, STASH_SHOW } from "./git-history.ts";
import { query } from "./git-options.ts";
import { namedFiles, pathspecUses, sortOperands } from "./git-paths.ts";
import { mergeRanges, rebaseRanges, switchRanges, updates } from "./git-ranges.ts";
import {
  CHECKOUT_HOOKS,
  COMMIT_HOOKS,
  checksOut,
  configures,
  contacts,
  hasOwnStrategy,
  INDEX_HOOKS,
  patches,
  runsHooks,
  runsOnlyGit,
  SIGNING,
  signs,
  TREE_HOOKS,
  unlessSkipped,
  VERIFY_HOOKS,
} from "./git-writes.ts";

const RECURSE = "!--recurse-submodules=? --no-recurse-submodules";
const SWITCHING = `${RECURSE} --no-overwrite-ignore -q,--quiet -t --track=? --no-track --[no-]guess`;
/** The paths in the file are not reported. */
const FROM_FILE = "!--pathspec-from-file=read";

/** Local work, unless the call has a hazard. The row's `facts` report any paths among its operands. */
const LOCAL: Row = { ...PATHLESS, operands: "text...", gitLocal: true };

/** With these options, a command prints the changes that it offers to act on. */
const OFFERS_CHANGES = "!-p,--patch !--interactive";

function withOffers(row: Row): Row {
  return {
    ...row,
    options: `${row.options} ${OFFERS_CHANGES}`,
    facts: (call) => {
      const facts = row.facts?.(call) ?? {};
      const prints =
        has(call, "-p", "--interactive", "--edit") || (has(call, "--dry-run") && has(call, "-v"));
      return prints ? { ...facts, repository: { ...facts.repository, ...copiesTracked(call, []) } } : facts;
    },
  };
}

function takesPathspecs(options: string, use: "read" | "write", more?: Facts): Row {
  return withOffers({
    ...LOCAL,
    options: `${options} ${FROM_FILE}`,
    facts: (call) => ({ uses: pathspecUses(call, call.operands, use), ...more }),
  });
}

const STASH_OPTIONS = "-m,--message= -u,--include-untracked -a,--all -k,--keep-index -S,--staged -q,--quiet";
/** Each submodule has hooks and settings of its own. */
const IN_SUBMODULES: Row = { repository: () => ({ reconfigured: true }) };

const STASHES = checksOut(TREE_HOOKS);
const STASH_PUSH: Row = { ...takesPathspecs(STASH_OPTIONS, "write"), ...STASHES, gitLocal: keepsIgnored };

/** `--all` takes ignored files away too, such as `.env`, and stores their content in the repository. */
function keepsIgnored(call: RowCall): boolean {
  return !has(call, "--all");
}

/** Only a reset that takes changes out of the index is local work. Any other takes commits off the branch. */
function keepsCommits(call: RowCall): boolean {
  return sortOperands(call).revisions.every((word) => word === "HEAD");
}

function switchesBranch({ operands }: RowCall): boolean {
  return operands.length > 0;
}

function commitHooks(call: RowCall): string {
  const mayAmend = has(call, "--amend") || call.unlisted || call.mayHideOptions;
  return `${unlessSkipped(call, VERIFY_HOOKS)} ${COMMIT_HOOKS} ${mayAmend ? "post-rewrite" : ""}`;
}

/** `--continue` runs `git commit`, with all its hooks. */
function mergeHooks(call: RowCall): string {
  const own = unlessSkipped(call, "pre-merge-commit commit-msg");
  return `${own} ${has(call, "--continue") || call.unlisted ? VERIFY_HOOKS : ""} post-merge ${COMMIT_HOOKS}`;
}

/** A rebase runs `git commit` for some of its steps, and `git am` with the older of its two backends. */
function rebaseHooks(call: RowCall): string {
  const applies = "applypatch-msg pre-applypatch post-applypatch";
  return `${unlessSkipped(call, "pre-rebase")} post-checkout post-rewrite ${VERIFY_HOOKS} ${applies} ${COMMIT_HOOKS}`;
}

const SEQUENCE = `${SIGNING} -X,--strategy-option= --abort --skip --continue --quit --[no-]edit --signoff --no-ff`;
const MERGE_OPTIONS = `${SEQUENCE} -m,--message,--mainline= -F,--file=read -s,--strategy=? --ff --no-commit`;

const APPLY: Row = {
  ...PATHLESS,
  options:
    "-p= -C= --directory= --exclude= --include= --whitespace= --check --stat --numstat --summary -v,--verbose -q,--quiet --index --recount --ignore-whitespace --ignore-space-change !--apply -R,--reverse --cached !--build-fake-ancestor=overwrite !--unsafe-paths",
  operands: "read...",
  readOnly: (call) => has(call, "--check", "--stat", "--numstat", "--summary") && !call.unlisted,
  facts: (call) => ({
    // Reversing a piped patch, as in `git diff | git apply -R`, loses changes that no file keeps.
    ...(has(call, "-R") &&
      call.operands.length === 0 &&
      !has(call, "--check", "--cached") && { hazards: discards(call) }),
    // The patch could then write any file of the repository, such as one that names another config.
    ...(mayHave(call, "--unsafe-paths") && { repository: { reconfigured: true } }),
  }),
};

/** Git's subcommands that change the work tree or the index. */
export const GIT_WORKTREE: Table = {
  "add stage": {
    ...takesPathspecs(
      `--chmod= !-i,--interactive !-e,--edit -A,--all -f,--force -u,--update -N,--intent-to-add -v,--verbose
    -n --renormalize --ignore-errors`,
      "read",
      {
        repository: { adds: true },
      },
    ),
    ...runsHooks(INDEX_HOOKS),
  },
  commit: {
    ...takesPathspecs(
      `-m,--message= -F,--file=read -t,--template=read -c,-C,--reuse-message,--reedit-message= --author= --date= --fixup=
      --squash= --trailer= --cleanup= ${SIGNING} -u,--untracked-files=? --dry-run -v,--verbose
      -n,--no-verify -a,--all -s,--signoff -q,--quiet -e,--edit --amend --no-edit --allow-empty --allow-empty-message
      --reset-author -o,--only -i,--include`,
      "read",
    ),
    ...signs("commit", runsHooks(commitHooks)),
  },
  checkout: withOffers({
    ...LOCAL,
    ...configures("branches", updates(switchRanges, checksOut(CHECKOUT_HOOKS, switchesBranch)), runsOnlyGit),
    options: `-b,--orphan= -B= --detach !-m,--merge -f,--force ${SWITCHING} ${FROM_FILE}`,
    facts: checkout,
  }),
  switch: {
    ...LOCAL,
    ...configures("branches", updates(switchRanges, checksOut(CHECKOUT_HOOKS, switchesBranch)), runsOnlyGit),
    options: `-c,--create,--orphan= -C,--force-create= -d,--detach !-m,--merge -f,--force,--discard-changes ${SWITCHING}`,
    facts: (call) => switches(call, mayHave(call, "-f"), "-C"),
  },
  restore: withOffers({
    ...LOCAL,
    ...checksOut(CHECKOUT_HOOKS, (call) => has(call, "--worktree") || !has(call, "--staged")),
    options: `-s,--source= -S,--staged -W,--worktree ${RECURSE} ${FROM_FILE}`,
    facts: restore,
  }),
  reset: withOffers({
    ...LOCAL,
    ...checksOut(TREE_HOOKS, (call) => call.unlisted || mayHave(call, "--hard", "--merge")),
    gitLocal: keepsCommits,
    options: `-q,--quiet --hard --merge --soft --mixed ${RECURSE} ${FROM_FILE}`,
    facts: reset,
  }),
  "read-tree": {
    ...PATHLESS,
    options: `-u --index-output=overwrite ${RECURSE}`,
    facts: (call) =>
      mayHave(call, "-u") ? { hazards: discards(call, [], { source: call.operands.at(-1) }) } : {},
  },
  "checkout-index": {
    ...PATHLESS,
    options: "-f,--force --prefix=write",
    facts: (call) => (mayHave(call, "-f") ? { hazards: discards(call, [], { keepsStaged: true }) } : {}),
  },
  "sparse-checkout": {
    subcommands: {
      "set init": { ...UNKNOWN, facts: ({ operands }) => ({ repository: { narrowsTo: operands } }) },
    },
  },
  clean: {
    options: "[dqxX] -f,--force -i,--interactive -n,--dry-run !--no-dry-run -e,--exclude=",
    operands: "text...",
    readOnly: isDryRun,
    facts: clean,
  },
  rm: {
    ...LOCAL,
    ...runsHooks(INDEX_HOOKS),
    gitLocal: (call) => has(call, "--cached"),
    options: `-r -q,--quiet !-f,--force --cached -n,--dry-run --no-dry-run ${FROM_FILE}`,
    facts: rm,
  },
  mv: {
    ...LOCAL,
    ...runsHooks(INDEX_HOOKS),
    options: "!-f,--force -k -v,--verbose",
    facts: (call) => moves(call, has(call, "-f") ? "overwrite" : "write"),
  },
  "merge cherry-pick revert": {
    ...LOCAL,
    ...signs("commit", checksOut(`${VERIFY_HOOKS} ${COMMIT_HOOKS}`)),
    options: `${MERGE_OPTIONS} [nx] --allow-empty --keep-redundant-commits`,
    gitLocal: hasOwnStrategy,
    facts: aborts,
    byName: {
      merge: {
        ...signs("commit", updates(mergeRanges, checksOut(mergeHooks))),
        options: `${MERGE_OPTIONS} -s,--strategy= -n,--no-stat --stat -q,--quiet --ff-only --squash --no-verify --[no-]autostash
          --allow-unrelated-histories`,
        facts: merge,
      },
    },
  },
  rebase: {
    ...LOCAL,
    ...signs("commit", updates(rebaseRanges, checksOut(rebaseHooks))),
    // An interactive rebase runs whatever its editor puts in the list of steps.
    options: `${SEQUENCE} !-x,--exec= --onto= !-i,--interactive -f,--force-rebase -s,--strategy= -q,--quiet --no-verify
      --[no-]autostash --[no-]autosquash --keep-base --root --update-refs --committer-date-is-author-date`,
    gitLocal: hasOwnStrategy,
    facts: rebase,
  },
  apply: { ...APPLY, ...patches(INDEX_HOOKS) },
  am: { ...APPLY, ...signs("commit", patches("*")), readOnly: false },
  stash: {
    // Without a subcommand, its options are those of `push`.
    options: STASH_OPTIONS,
    normalise: (args) => (isKnown(args[0]) && args[0].startsWith("-") ? ["push", ...args] : args),
    subcommands: {
      list: HISTORY,
      show: STASH_SHOW,
      push: STASH_PUSH,
      save: { ...LOCAL, ...STASHES, options: STASH_OPTIONS, gitLocal: keepsIgnored },
      "pop apply": { ...LOCAL, ...STASHES, options: "--index -q,--quiet" },
      branch: { ...LOCAL, ...checksOut(CHECKOUT_HOOKS) },
      "create store": PATHLESS,
      "*": { ...UNKNOWN, ...STASHES, gitLocal: ({ args }) => args.length === 0 },
      "drop clear": {
        ...PATHLESS,
        facts: (call) => ({ hazards: [{ kind: "drops-stash", directory: call.cwd }] }),
      },
    },
  },
  worktree: {
    subcommands: {
      list: query("--porcelain -v,--verbose -z"),
      add: {
        ...LOCAL,
        ...checksOut(CHECKOUT_HOOKS),
        options: "-b,-B= --reason= !-f,--force -d,--detach -q,--quiet --[no-]track --[no-]checkout --lock",
        operands: "write text",
        // -B resets a branch that exists.
        gitLocal: ({ args }) => !args.some((word) => /^-[a-z]*B/.test(startOf(word))),
      },
      remove: { ...PATHLESS, options: "-f,--force", facts: removeWorktree },
      move: { ...PATHLESS, operands: "move write" },
    },
  },
  submodule: {
    options: "-q,--quiet",
    normalise: (args) => (args.length === 0 ? ["status"] : args),
    subcommands: {
      "status summary": query("--cached --recursive --files -q,--quiet -n,--summary-limit="),
      "update deinit": {
        ...PATHLESS,
        options: "-f,--force -j,--jobs= --depth=",
        operands: "guess...",
        facts: updateSubmodules,
        ...configures("settings", IN_SUBMODULES),
        byName: { deinit: { facts: removeSubmodules } },
      },
      add: { ...ACTION, ...contacts(configures("settings", IN_SUBMODULES)) },
      "init sync": { ...UNKNOWN, ...configures("settings", IN_SUBMODULES) },
      foreach: {
        options: "--recursive -q,--quiet",
        ordered: true,
        facts: ({ operands }) => ({
          runs: [shellOrCommand(operands)],
          repository: { runsInSubmodules: true },
        }),
      },
    },
  },
  bisect: {
    subcommands: {
      "log terms": query("--term-good --term-bad"),
      run: {
        ordered: true,
        facts: ({ operands: words }) => ({ runs: words.length > 0 ? [{ kind: "command", words }] : [] }),
      },
      "*": PATHLESS,
    },
  },
  "difftool mergetool": {
    options: "-t,--tool= -x,--extcmd=",
    facts: (call) => ({
      uses: namedFiles(call, "read"),
      runs: scriptsIn(call, "-x").slice(-1),
      repository: copiesTracked(call, sortOperands(call).pathspecs),
    }),
  },
};
