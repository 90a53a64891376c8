import type { Hazard, Word } from "../../analysis.ts";
import { scriptsIn, shellOrCommand } from "../facts.ts";
import { has, mayHideOption, valuesOf } from "../options.ts";
import { type Facts, PATHLESS, type Row, type RowCall, type Table } from "../row.ts";
import { inside, isKnown } from "../words.ts";
import { moves } from "./files.ts";
import { copiesTracked } from "./git-content.ts";
import { HISTORY, STASH_SHOW } from "./git-history.ts";
import { query } from "./git-options.ts";
import { namedFiles, pathspecUses, sortOperands } from "./git-paths.ts";

/** Whether an option is given, or a word of unknown text could be it. */
export function mayHave(call: RowCall, ...names: readonly string[]): boolean {
  const before = call.args.slice(0, call.args.includes("--") ? call.args.indexOf("--") : undefined);
  const hidden =
    call.mayHideOptions && before.some((word) => !isKnown(word) && word.gap === "any" && mayHideOption(word));
  return hidden || has(call, ...names);
}

export function isDryRun(call: RowCall): boolean {
  return has(call, "--dry-run") && !has(call, "--no-dry-run");
}

export function discards(call: RowCall, pathspecs: readonly Word[] = []): Hazard[] {
  const named = has(call, "--pathspec-from-file") ? [] : pathspecs;
  return [{ kind: "discards-changes", directory: call.cwd, pathspecs: named }];
}

export function deletesBranches(call: RowCall, branches: readonly Word[]): Facts {
  return branches.length === 0
    ? {}
    : { hazards: [{ kind: "deletes-branch", directory: call.cwd, branches }] };
}

function discardsWith(options: string, ...names: readonly string[]): Row {
  return {
    ...PATHLESS,
    options,
    facts: (call) => (mayHave(call, ...names) ? { hazards: discards(call) } : {}),
  };
}

function checkout(call: RowCall): Facts {
  const sorted = sortOperands(call);
  const creates = has(call, "-b", "-B", "--detach");
  // Only the first operand can be a revision, so later ones are paths even if they are not on disk.
  const pathspecs = creates ? [] : [...sorted.revisions.slice(1), ...sorted.pathspecs];
  const uses = pathspecUses(call, pathspecs, "write");
  if (pathspecs.length > 0) return { uses, hazards: discards(call, pathspecs) };
  const forced = creates ? has(call, "-f") : mayHave(call, "-f", "-p", "--pathspec-from-file");
  const mayDestroy = !creates && call.dashes === undefined && mayBePath(call, call.operands[0]);
  return { ...switches(call, forced, "-B"), mayDestroy };
}

/** Whether what is taken for a revision may be a path: by its form, or because it cannot be looked up on disk. */
function mayBePath(call: RowCall, word: Word | undefined): boolean {
  if (word === undefined || word === "-") return false;
  if (isKnown(word)) return call.cwd === undefined || /^:|[?[]/.test(word);
  const directory = word.prefix.slice(0, word.prefix.lastIndexOf("/") + 1);
  return directory === "" ? word.gap === "any" : call.entryAt(directory) === "directory";
}

/** `replaces` names the option that creates a branch and overwrites an existing one of that name. */
function switches(call: RowCall, forced: boolean, replaces: string): Facts {
  const { hazards = [] } = deletesBranches(call, valuesOf(call, replaces));
  return { hazards: [...(forced ? discards(call) : []), ...hazards] };
}

function restore(call: RowCall): Facts {
  const indexOnly = has(call, "--staged") && !has(call, "--worktree");
  const uses = pathspecUses(call, call.operands, indexOnly ? "inspect" : "write");
  return { uses, hazards: indexOnly ? [] : discards(call, call.operands) };
}

function reset(call: RowCall): Facts {
  const isHard = has(call, "--hard", "--merge") || (mayHave(call) && !has(call, "--soft", "--mixed"));
  return { uses: namedFiles(call, "inspect"), hazards: isHard ? discards(call) : [] };
}

function clean(call: RowCall): Facts {
  if (isDryRun(call)) return { uses: pathspecUses(call, call.operands, "inspect") };
  const ignored = has(call, "-X") ? "only" : mayHave(call, "-x") ? "too" : "kept";
  return {
    uses: pathspecUses(call, call.operands, "write"),
    hazards: [{ kind: "removes-untracked", directory: call.cwd, pathspecs: call.operands, ignored }],
  };
}

function rm(call: RowCall): Facts {
  if (has(call, "--cached") || isDryRun(call)) return { uses: pathspecUses(call, call.operands, "inspect") };
  // Without -f, git removes only files that it can restore, so this counts as a move and not as recursive.
  const uses = pathspecUses(call, call.operands, "move").map((use) => ({ ...use, noFollow: true }));
  return { uses, hazards: mayHave(call, "-f") ? discards(call, call.operands) : [] };
}

function rebase(call: RowCall): Facts {
  const runs = scriptsIn(call, "-x");
  return { runs, hazards: has(call, "--abort", "--skip") ? discards(call) : [] };
}

function removeWorktree(call: RowCall): Facts {
  const [word] = call.operands;
  if (word === undefined) return {};
  if (!mayHave(call, "-f")) return { uses: [{ word, use: "move" }] };
  const directory = isKnown(word) && call.cwd !== undefined ? inside(call.cwd, word) : undefined;
  return {
    uses: [{ word, use: "move" }],
    hazards: [
      { kind: "discards-changes", directory, pathspecs: [] },
      { kind: "removes-untracked", directory, pathspecs: [], ignored: "too" },
    ],
  };
}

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
    options: `-b,--orphan= -B= --detach -m,--merge -f,--force ${FROM_FILE}`,
    facts: checkout,
  }),
  switch: {
    ...PATHLESS,
    options: "-c,--create,--orphan= -C,--force-create= -d,--detach -m,--merge -f,--force,--discard-changes",
    facts: (call) => switches(call, mayHave(call, "-f"), "-C"),
  },
  restore: withOffers({
    ...PATHLESS,
    options: `-s,--source= -S,--staged -W,--worktree ${FROM_FILE}`,
    facts: restore,
  }),
  reset: withOffers({ ...PATHLESS, options: `--hard --merge --soft --mixed ${FROM_FILE}`, facts: reset }),
  "read-tree": discardsWith("-u --index-output=overwrite", "-u"),
  "checkout-index": discardsWith("-f,--force --prefix=write", "-f"),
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
    facts: (call) => (has(call, "--abort", "--skip") ? { hazards: discards(call) } : {}),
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
      "update deinit": { ...discardsWith("-f,--force", "-f"), operands: "guess..." },
      foreach: {
        options: "--recursive -q,--quiet",
        ordered: true,
        facts: ({ operands }) => ({ runs: [shellOrCommand(operands)] }),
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
