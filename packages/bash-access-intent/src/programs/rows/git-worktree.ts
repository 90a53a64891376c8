import { scriptsIn, shellOrCommand } from "../facts.ts";
import { has } from "../options.ts";
import { type Facts, PATHLESS, type Row, type Table, UNKNOWN } from "../row.ts";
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

const RECURSE = "--recurse-submodules=? --no-recurse-submodules";
const SWITCHING = `${RECURSE} --no-overwrite-ignore`;
const FROM_FILE = "--pathspec-from-file=read";

/** With these options, a command prints the changes that it offers to act on. */
const OFFERS_CHANGES = "-p,--patch --interactive";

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
    ...PATHLESS,
    options: `${options} ${FROM_FILE}`,
    facts: (call) => ({ uses: pathspecUses(call, call.operands, use), ...more }),
  });
}

const STASH_OPTIONS = "-m,--message= -u,--include-untracked -a,--all -k,--keep-index";
const STASH_PUSH = takesPathspecs(STASH_OPTIONS, "write");

const APPLY: Row = {
  ...PATHLESS,
  options:
    "-p= -C= --directory= --exclude= --include= --whitespace= --check --stat --numstat --summary -v,--verbose -q,--quiet --index --recount --ignore-whitespace --ignore-space-change !--apply -R,--reverse --cached !--build-fake-ancestor=overwrite",
  operands: "read...",
  readOnly: (call) => has(call, "--check", "--stat", "--numstat", "--summary") && !call.unlisted,
  // Reversing a piped patch, as in `git diff | git apply -R`, loses changes that no file keeps.
  facts: (call) =>
    has(call, "-R") && call.operands.length === 0 && !has(call, "--check", "--cached")
      ? { hazards: discards(call) }
      : {},
};

/** Git's subcommands that change the work tree or the index. */
export const GIT_WORKTREE: Table = {
  "add stage": takesPathspecs("--chmod= -i,--interactive -e,--edit -A,--all -f,--force -u,--update", "read", {
    repository: { adds: true },
  }),
  commit: takesPathspecs(
    `-m,--message= -F,--file=read -t,--template=read -c,-C,--reuse-message,--reedit-message= --author= --date= --fixup=
      --squash= --trailer= --cleanup= -S,--gpg-sign=? -u,--untracked-files=? --dry-run -v,--verbose
      -n,--no-verify -a,--all -s,--signoff -q,--quiet -e,--edit --amend`,
    "read",
  ),
  checkout: withOffers({
    ...PATHLESS,
    options: `-b,--orphan= -B= --detach -m,--merge -f,--force ${SWITCHING} ${FROM_FILE}`,
    facts: checkout,
  }),
  switch: {
    ...PATHLESS,
    options: `-c,--create,--orphan= -C,--force-create= -d,--detach -m,--merge -f,--force,--discard-changes ${SWITCHING}`,
    facts: (call) => switches(call, mayHave(call, "-f"), "-C"),
  },
  restore: withOffers({
    ...PATHLESS,
    options: `-s,--source= -S,--staged -W,--worktree ${RECURSE} ${FROM_FILE}`,
    facts: restore,
  }),
  reset: withOffers({
    ...PATHLESS,
    options: `--hard --merge --soft --mixed ${RECURSE} ${FROM_FILE}`,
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
  rm: { ...PATHLESS, options: `-f,--force --cached -n,--dry-run --no-dry-run ${FROM_FILE}`, facts: rm },
  mv: {
    ...PATHLESS,
    options: "-f,--force",
    facts: (call) => moves(call, has(call, "-f") ? "overwrite" : "write"),
  },
  "merge cherry-pick revert": {
    ...PATHLESS,
    options: "-m,--message,--mainline= -F,--file=read -s,--strategy=? -X,--strategy-option= --abort --skip",
    facts: aborts,
    byName: { merge: { facts: merge } },
  },
  rebase: {
    ...PATHLESS,
    options:
      "-x,--exec= --onto= -i,--interactive -f,--force-rebase -s,--strategy= -X,--strategy-option= --abort --skip",
    facts: rebase,
  },
  apply: APPLY,
  am: { ...APPLY, readOnly: false },
  stash: {
    // Without a subcommand, its options are those of `push`.
    options: STASH_OPTIONS,
    normalise: (args) => (isKnown(args[0]) && args[0].startsWith("-") ? ["push", ...args] : args),
    subcommands: {
      list: HISTORY,
      show: STASH_SHOW,
      push: STASH_PUSH,
      "save pop apply branch create store": PATHLESS,
      "drop clear": {
        ...PATHLESS,
        facts: (call) => ({ hazards: [{ kind: "drops-stash", directory: call.cwd }] }),
      },
    },
  },
  worktree: {
    subcommands: {
      list: query("--porcelain -v,--verbose -z"),
      add: { ...PATHLESS, options: "-b,-B= --reason= -f,--force", operands: "write text" },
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
        byName: { deinit: { facts: removeSubmodules } },
      },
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
