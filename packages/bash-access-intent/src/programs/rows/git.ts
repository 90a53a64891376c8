import type { Hazard, Word } from "../../analysis.ts";
import { concat, startOf, trim } from "../../partial.ts";
import type { Inner } from "../behaviour.ts";
import { dropsData, printsName, script, scriptsIn, usedAs } from "../facts.ts";
import { has, valuesOf } from "../options.ts";
import { type Facts, INERT, PATHLESS, type Row, type RowCall, type Table } from "../row.ts";
import { isKnown } from "../words.ts";
import { localRepository, namedFiles } from "./git-paths.ts";
import { GIT_QUERIES, HISTORY } from "./git-queries.ts";
import { deletesBranches, GIT_WORKTREE, isDryRun, mayHave } from "./git-worktree.ts";
import { printsWorkTree } from "./printers.ts";

const REWRITES: readonly Hazard[] = [{ kind: "rewrites-published" }];

/** The settings whose value is a command. */
const COMMAND_SETTING =
  /^(?:core\.(?:pager|editor|sshcommand|fsmonitor|askpass|gitproxy)|sequence\.editor|diff\.external|interactive\.difffilter|pager\..*|.*\.(?:cmd|command|textconv|driver|clean|smudge|process|program|uploadpack|receivepack))$/i;

/** What a `-c name=value` makes git run. */
function commandOf(setting: Word, operands: readonly Word[]): Inner[] {
  const [subcommand] = operands;
  const [name = ""] = startOf(setting).split("=", 1);
  const value = trim(setting, name.length + 1);
  const shell = startOf(value).startsWith("!") ? trim(value, 1) : undefined;
  if (isKnown(subcommand) && name.toLowerCase() === `alias.${subcommand.toLowerCase()}`) {
    return [script(concat([shell ?? concat(["git ", value]), ' "$@"']), operands)];
  }
  if (/^credential\..*helper$/i.test(name)) return shell === undefined ? [] : [script(shell)];
  // These are the usual ways to switch a pager, an editor or a monitor off.
  const off = isKnown(value) && /^(?:|true|false|cat|:|0|1)$/.test(value);
  return COMMAND_SETTING.test(name) && !off ? [script(value)] : [];
}

function git(call: RowCall): Facts {
  const settings = valuesOf(call, "-c");
  const forces = settings.some((word) => /^remote\..*\.(?:mirror|push=[+:])/i.test(startOf(word)));
  return {
    runs: settings.flatMap((setting) => commandOf(setting, call.operands)),
    hazards: forces && call.operands[0] === "push" ? REWRITES : [],
  };
}

function transport(call: RowCall): Inner[] {
  return scriptsIn(call, "--upload-pack", "--receive-pack");
}

function push(call: RowCall): Facts {
  const forced = mayHave(call, "-f", "--force-with-lease", "--mirror", "-d", "--prune");
  const bySpelling = call.operands.some(
    (word) => /^(?:\+|:.)/.test(startOf(word)) || (!isKnown(word) && word.prefix === ":"),
  );
  return {
    uses: localRepository(call.operands[0], "write"),
    runs: transport(call),
    hazards: (forced || bySpelling) && !isDryRun(call) ? REWRITES : [],
  };
}

function clone(call: RowCall): Facts {
  return {
    uses: [...localRepository(call.operands[0], "read"), ...usedAs(call.operands.slice(1, 2), "write")],
    runs: [...transport(call), ...valuesOf(call, "-c").flatMap((setting) => commandOf(setting, []))],
  };
}

function branch(call: RowCall): Facts {
  if (has(call, "--show-current")) return printsName(call);
  const moves = has(call, "-M", "-C") || (has(call, "-m", "-c") && has(call, "-f"));
  if (moves) return deletesBranches(call, call.operands.slice(-1));
  if (has(call, "-f") && !has(call, "-d", "-D")) return deletesBranches(call, call.operands.slice(0, 1));
  const forced = has(call, "-D") || (has(call, "-d") && mayHave(call, "-f"));
  return forced && !has(call, "-r") ? deletesBranches(call, call.operands) : {};
}

const REF_FILTERS = ["--contains", "--no-contains", "--merged", "--no-merged", "--points-at"];

/** Without a listing option, an operand names a ref to create. */
function lists(call: RowCall): boolean {
  return call.operands.length === 0 || has(call, "--list", ...REF_FILTERS);
}

const REF_LISTING = `${REF_FILTERS.map((name) => `${name}=?`).join(" ")} -l,--list -i,--ignore-case --sort= --format= --color=?
  --no-color --column=? --no-column --omit-empty`;

/** Newer git accepts these subcommands in place of the options with the same names. */
const CONFIG_VERBS = new Set<Word>(["get", "list", "set", "unset", "edit"]);

function readsConfig(call: RowCall): boolean {
  const [first] = call.operands;
  if (has(call, "--get", "--list")) return true;
  return call.operands.length === 1 && isKnown(first) && first.includes(".");
}

function updateRef(call: RowCall): Facts {
  const [ref = ""] = call.operands;
  if (has(call, "--stdin")) return dropsData("refs named on standard input");
  if (!has(call, "-d")) return {};
  if (ref === "refs/stash") return { hazards: [{ kind: "drops-stash", directory: call.cwd }] };
  const name = startOf(ref).startsWith("refs/heads/") ? trim(ref, "refs/heads/".length) : ref;
  return deletesBranches(call, [name]);
}

function drops(what: string, options = ""): Row {
  return {
    ...PATHLESS,
    options: `${options} -n,--dry-run --no-dry-run`,
    facts: (call) => (isDryRun(call) ? {} : dropsData(what)),
  };
}

const FILTERS = ["env", "tree", "index", "parent", "msg", "commit", "tag-name"].map(
  (name) => `--${name}-filter`,
);

/** Git's subcommands for refs, remotes and the repository itself. */
const REPOSITORY: Table = {
  branch: {
    options: `${REF_LISTING} -a,--all -r,--remotes -v,--verbose -q,--quiet --show-current --abbrev=? --no-abbrev
      !-d,--delete !-D !-f,--force !-m,--move !-M !-c,--copy !-C !-u,--set-upstream-to= !--unset-upstream !--edit-description`,
    readOnly: lists,
    facts: branch,
  },
  tag: {
    options: `${REF_LISTING} -n=? !-d,--delete !-a,--annotate !-s,--sign !-f,--force !-u,--local-user= !-m,--message= !-F,--file=read`,
    readOnly: lists,
  },
  push: {
    ...PATHLESS,
    options: `-f,--force --force-with-lease=? --mirror -d,--delete --prune -n,--dry-run --no-dry-run -o,--push-option=
      --repo=guess --receive-pack,--exec=`,
    facts: push,
  },
  "fetch pull": {
    ...PATHLESS,
    options:
      "--depth= --deepen= --shallow-since= -j,--jobs= -s,--strategy= -X,--strategy-option= --upload-pack=",
    facts: (call) => ({ uses: localRepository(call.operands[0], "read"), runs: transport(call) }),
  },
  clone: {
    ...PATHLESS,
    options: `-b,--branch= -o,--origin= -c,--config= -j,--jobs= --depth= --filter= --shallow-since= --revision= -u,--upload-pack=
      --reference,--reference-if-able=read --template=read --separate-git-dir=write`,
    facts: clone,
  },
  init: {
    ...PATHLESS,
    options: "-b,--initial-branch= --object-format= --ref-format= --template=read --separate-git-dir=write",
    operands: "write",
  },
  remote: {
    options: "-v,--verbose",
    subcommands: {
      "get-url": INERT,
      show: {
        ...INERT,
        readOnly: ({ operands }) => operands.every((word) => isKnown(word) && !word.includes(":")),
      },
      "*": { ...PATHLESS, readOnly: (call) => call.args.length === 0 },
    },
  },
  config: {
    options: `--get,--get-all,--get-regexp,--get-urlmatch -l,--list --global --system --local --worktree --show-origin --show-scope
      --name-only --bool --int --path --includes --all --regexp -z,--null -t,--type= --default= --blob= -f,--file=
      !--add,--set !--replace-all !--unset !--unset-all !--rename-section !--remove-section !-e,--edit`,
    // Whatever follows the setting's name is its value, even `--list`.
    ordered: true,
    normalise: (args) => args.map((word, at) => (at === 0 && CONFIG_VERBS.has(word) ? `--${word}` : word)),
    readOnly: readsConfig,
    facts: (call) => {
      const use = readsConfig(call) && !call.options.some(({ option }) => option.unsafe) ? "read" : "edit";
      return { uses: valuesOf(call, "-f").map((word) => ({ word, use })) };
    },
  },
  reflog: {
    // Anything but a subcommand is an argument of `show`.
    normalise: (args) =>
      isKnown(args[0] ?? "") && !/^(?:expire|delete|drop|write)$/.test(startOf(args[0] ?? ""))
        ? ["show", ...args]
        : args,
    subcommands: { show: HISTORY, "expire delete drop": drops("the reflog") },
  },
  gc: {
    ...PATHLESS,
    options: "--prune=?",
    facts: (call) => (has(call, "--prune") ? dropsData("unreachable commits") : {}),
  },
  prune: drops("unreachable commits"),
  "filter-repo": drops("the history as it was"),
  "filter-branch": {
    ...PATHLESS,
    options: `${FILTERS.join(",")}= -d=write`,
    facts: (call) => ({
      ...dropsData("the history as it was"),
      runs: scriptsIn(call, ...FILTERS),
    }),
  },
  "update-ref": { ...PATHLESS, options: "-d -m= --stdin", facts: updateRef },
  "symbolic-ref": {
    options: "-q,--quiet --short !-d,--delete !-m=",
    readOnly: (call) => call.operands.length === 1,
    facts: printsName,
  },
  notes: {
    options: "--ref=",
    subcommands: { "list show": INERT, "*": { ...PATHLESS, options: "-m,--message= -F,--file=read" } },
  },
  archive: {
    ...PATHLESS,
    options: "-o,--output=overwrite --format= --prefix= --remote=guess --add-file=read --upload-pack,--exec=",
    facts: (call) => ({ uses: namedFiles(call, "read", 1), runs: transport(call) }),
  },
  "format-patch": {
    ...PATHLESS,
    options: "-o,--output-directory=write --signature-file=read --output=overwrite",
    facts: (call) => ({ uses: namedFiles(call, "read") }),
  },
  "help credential merge-tree commit-tree write-tree": PATHLESS,
};

const FORCING = /^(?:-[fDd]|--force.*|--hard|--delete|--mirror|\+.+)$/;

export const GIT: Table = {
  git: {
    options: `-C=enter !-c= !--config-env= !--exec-path=?guess --git-dir=guess --work-tree=guess --namespace= -P,--no-pager
      !-p,--paginate --bare --no-optional-locks --no-replace-objects --literal-pathspecs --glob-pathspecs --noglob-pathspecs
      --icase-pathspecs --no-advice --no-lazy-fetch --attr-source=`,
    subcommands: { ...GIT_QUERIES, ...GIT_WORKTREE, ...REPOSITORY },
    // With these options, git may change a repository other than the one in the working directory.
    unknownCwdAfter: ["--git-dir", "--work-tree"],
    facts: git,
    writesCwd: true,
    grant: { groups: "stash remote submodule worktree config", exactWith: FORCING },
    prints: printsWorkTree,
  },
};
