import type { Hazard, NetworkHost, Word } from "../../analysis.ts";
import { display, startOf, trim } from "../../partial.ts";
import type { Inner } from "../behaviour.ts";
import { printsName, scriptsIn, usedAs } from "../facts.ts";
import { hostsAt, PROXY_VARIABLES } from "../hosts.ts";
import { asCommand } from "../indirect.ts";
import { dropsData } from "../losses.ts";
import { SIGNING_KEY } from "../needs.ts";
import { has, valuesOf } from "../options.ts";
import { type Facts, PATHLESS, type Row, type RowCall, type Table, UNKNOWN } from "../row.ts";
import { baseName, isKnown } from "../words.ts";
import {
  CONFIG,
  commandOf,
  configuresNew,
  isHarmlessSetting,
  runsNothing,
  setsRemote,
} from "./git-config.ts";
import { copiesTracked } from "./git-content.ts";
import { deletesBranches, isDryRun, mayHave } from "./git-discards.ts";
import { GIT_HISTORY, HISTORY } from "./git-history.ts";
import { query, REF_FILTERS, REF_FORMAT } from "./git-options.ts";
import { localRepository, namedFiles, pathspecUses } from "./git-paths.ts";
import { GIT_QUERIES } from "./git-queries.ts";
import { pullRanges, updates } from "./git-ranges.ts";
import { GIT_WORKTREE } from "./git-worktree.ts";
import {
  checksOut,
  clones,
  configures,
  contacts,
  EXPORTS,
  FETCH_HOOKS,
  REF_HOOKS,
  remotesOf,
  runsHooks,
  runsOnlyGit,
  signs,
  unlessSkipped,
} from "./git-writes.ts";
import { printsWorkTree } from "./printers.ts";

const CREDENTIALS = "the user's git credentials";

const REWRITES: readonly Hazard[] = [{ kind: "rewrites-published" }];

function git(call: RowCall): Facts {
  const settings = valuesOf(call, "-c");
  const forces = settings.some((word) => /^remote\..*\.(?:mirror|push=[+:])/i.test(startOf(word)));
  const keepsProof = settings.every(runsNothing);
  const isReconfigured = !keepsProof || call.unlisted || has(call, "--config-env", "--exec-path");
  const sets = (pattern: RegExp): boolean => settings.some((word) => pattern.test(display(word)));
  const unsigned = call.operands[0] === "tag" ? /^tag\.gpgsign=false$/i : /^commit\.gpgsign=false$/i;
  return {
    readOnly: settings.every(isHarmlessSetting),
    keepsProof,
    repository: {
      ...(has(call, "--git-dir", "--work-tree", "--bare") && { isElsewhere: true }),
      ...(isReconfigured && { reconfigured: true }),
      ...(sets(unsigned) && { isUnsigned: true }),
      ...(sets(/^core\.hookspath=\/dev\/null$/i) && !isReconfigured && { hooks: [] }),
    },
    runs: settings.flatMap((setting) => commandOf(setting, call.operands)),
    hazards: forces && call.operands[0] === "push" ? REWRITES : [],
  };
}

function signsBySetting(call: RowCall): string | undefined {
  const isOn = (word: Word): boolean =>
    /^(?:commit|tag)\.gpgsign(?:=(?:true|yes|on|1))?$/i.test(display(word));
  return valuesOf(call, "-c").some(isOn) ? SIGNING_KEY : undefined;
}

function proxiesIn(call: RowCall): NetworkHost[] {
  return valuesOf(call, "-c").flatMap((setting) => {
    const name = /^(?:https?|remote)\.(?:[^=]*\.)?proxy=/i.exec(startOf(setting))?.[0];
    return name === undefined ? [] : hostsAt(trim(setting, name.length), 1080);
  });
}

function transport(call: RowCall): Inner[] {
  return scriptsIn(call, "--upload-pack", "--receive-pack");
}

function push(call: RowCall): Facts {
  const forced = mayHave(call, "-f", "--force-with-lease", "--mirror", "-d", "--prune");
  const bySpelling = call.operands.some(
    (word) => /^(?:\+|:.)/.test(startOf(word)) || (!isKnown(word) && word.prefix === ":"),
  );
  // Each submodule has hooks and settings of its own.
  const recurses = valuesOf(call, "--recurse-submodules").some((word) => word !== "no" && word !== "check");
  return {
    uses: localRepository(call.operands[0], "write"),
    runs: transport(call),
    repository: { pushesTo: remotesOf(call), ...(recurses && { reconfigured: true }) },
    hazards: (forced || bySpelling) && !isDryRun(call) ? REWRITES : [],
  };
}

/** A URL may name a helper program. */
function fetchesByName(call: RowCall): boolean {
  return runsOnlyGit(call) && remotesOf(call).every((word) => isKnown(word) && /^[\w-]+$/.test(word));
}

function clone(call: RowCall): Facts {
  const [source = "", directory = baseName(display(source)).replace(/\.git$/, "")] = call.operands;
  return {
    uses: [
      ...localRepository(call.operands[0], "read"),
      ...usedAs(call.operands.slice(1, 2), "write"),
      ...configuresNew(call, directory),
    ],
    runs: [...transport(call), ...valuesOf(call, "-c").flatMap((setting) => commandOf(setting, []))],
  };
}

function archive(call: RowCall): Facts {
  const [tree = "", ...pathspecs] = call.operands;
  const uses = [
    ...namedFiles({ ...call, operands: [tree], dashes: 1 }, "read"),
    ...pathspecUses(call, pathspecs, "read"),
  ];
  // In `HEAD:docs`, the pathspecs start from that directory.
  const named = startOf(tree).includes(":") ? [] : pathspecs.length > 0 ? pathspecs : ["."];
  return {
    uses,
    runs: transport(call),
    repository: has(call, "--remote") ? undefined : copiesTracked(call, named),
  };
}

function branch(call: RowCall): Facts {
  if (has(call, "--show-current")) return printsName(call);
  const moves = has(call, "-M", "-C") || (has(call, "-m", "-c") && has(call, "-f"));
  if (moves) return deletesBranches(call, call.operands.slice(-1), call.operands.at(-2) ?? "HEAD");
  if (has(call, "-f") && !has(call, "-d", "-D"))
    return deletesBranches(call, call.operands.slice(0, 1), call.operands[1] ?? "HEAD");
  const forced = has(call, "-D") || (has(call, "-d") && mayHave(call, "-f"));
  if (!forced || has(call, "-r")) return {};
  // A rule on `-D` means `--delete --force` too.
  const mayRun =
    has(call, "-d") && has(call, "-f") ? asCommand(call, ["git", "branch", "-D", ...call.operands]) : [];
  return { ...deletesBranches(call, call.operands), mayRun };
}

/** Without a listing option, an operand names a ref to create. */
function lists(call: RowCall): boolean {
  return call.operands.length === 0 || has(call, "--list", "-n", ...REF_FILTERS);
}

const REF_LISTING = `${REF_FORMAT} -l,--list --column=? --no-column`;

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

const SUBTREE: Row = {
  ...UNKNOWN,
  options: "-P,--prefix=guess -m,--message= -b,--branch= --squash -q,--quiet",
};

const FILTERS = ["env", "tree", "index", "parent", "msg", "commit", "tag-name"].map(
  (name) => `--${name}-filter`,
);

/** Git's subcommands for refs, remotes and the repository itself. */
const REPOSITORY: Table = {
  branch: {
    options: `${REF_LISTING} -a,--all -r,--remotes -v,--verbose -q,--quiet --show-current --abbrev=? --no-abbrev
      !-d,--delete !-D !-f,--force +-m,--move !-M +-c,--copy !-C +-u,--set-upstream-to= +--unset-upstream !--edit-description
      +--track=? +-t +--no-track`,
    operands: "text...",
    readOnly: (call) => lists(call) && !has(call, "-u", "--unset-upstream"),
    gitLocal: true,
    ...configures("branches", runsHooks(REF_HOOKS), runsOnlyGit),
    facts: branch,
  },
  tag: {
    options: `${REF_LISTING} -n=? !-d,--delete +-a,--annotate !-s,--sign !-f,--force !-u,--local-user= +-m,--message= +-F,--file=read
      +--no-sign`,
    operands: "text...",
    readOnly: lists,
    gitLocal: true,
    ...signs("tag", runsHooks(REF_HOOKS)),
  },
  push: {
    ...PATHLESS,
    options: `-f,--force --force-with-lease=? --mirror -d,--delete --prune -n,--dry-run --no-dry-run -o,--push-option=
      -u,--set-upstream -q,--quiet -v,--verbose --no-verify --repo=guess --receive-pack,--exec= --tags --follow-tags --all
      --recurse-submodules=`,
    facts: push,
    ...contacts(runsHooks((call) => `${unlessSkipped(call, "pre-push")} ${REF_HOOKS}`)),
    needs: CREDENTIALS,
  },
  "fetch pull": {
    ...PATHLESS,
    options: `--depth= --deepen= --shallow-since= -j,--jobs= -s,--strategy= -X,--strategy-option= --upload-pack= -f,--force -p,--prune -r,--rebase=?
      -q,--quiet -v,--verbose --tags --no-tags --unshallow --ff-only --no-rebase --no-edit --autostash --all`,
    facts: (call) => ({ uses: localRepository(call.operands[0], "read"), runs: transport(call) }),
    ...contacts(configures("nothing", runsHooks(FETCH_HOOKS), fetchesByName)),
    // A pull goes on to merge or to rebase.
    byName: { pull: signs("commit", contacts(updates(pullRanges, checksOut("*")))) },
  },
  clone: {
    ...PATHLESS,
    options: `-b,--branch= -o,--origin= -c,--config= -j,--jobs= --depth= --filter= --shallow-since= --revision= -u,--upload-pack=
      --reference,--reference-if-able=read --template=read --separate-git-dir=write -q,--quiet --bare --mirror --single-branch
      --no-checkout --no-tags --sparse --recursive --recurse-submodules=?`,
    facts: clone,
    ...contacts({}),
    ...clones((call) => has(call, "--template") || !valuesOf(call, "-c").every(runsNothing)),
  },
  init: {
    ...PATHLESS,
    options:
      "-q,--quiet -b,--initial-branch= --object-format= --ref-format= !--template=read !--separate-git-dir=write",
    operands: "write",
    gitLocal: true,
    ...runsHooks(REF_HOOKS),
    facts: (call) => ({ uses: configuresNew(call, call.operands[0] ?? ".") }),
  },
  remote: {
    options: "-v,--verbose",
    subcommands: {
      "get-url": query("--push --all"),
      show: {
        ...query("-n"),
        readOnly: ({ operands }) => operands.every((word) => isKnown(word) && !word.includes(":")),
        ...contacts({}),
      },
      "update prune": { ...PATHLESS, operandsNameAction: true, ...contacts(runsHooks(FETCH_HOOKS)) },
      "add set-url": { ...PATHLESS, facts: setsRemote, ...configures("settings", runsHooks(FETCH_HOOKS)) },
      "remove rm rename set-branches": { ...PATHLESS, ...configures("settings", {}) },
      "*": { ...PATHLESS, readOnly: (call) => call.args.length === 0 },
    },
  },
  config: CONFIG,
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
    options: `${FILTERS.join(",")}= -d=write -f,--force`,
    facts: (call) => ({
      ...dropsData("the history as it was"),
      runs: scriptsIn(call, ...FILTERS),
    }),
  },
  "update-ref": { ...PATHLESS, options: "-d -m= --stdin", facts: updateRef },
  "symbolic-ref": {
    options: "-q,--quiet --short --[no-]recurse !-d,--delete !-m=",
    operands: "text",
    readOnly: (call) => call.operands.length === 1,
    facts: printsName,
  },
  notes: {
    options: "--ref=",
    normalise: (args) => (args.length === 0 ? ["list"] : args),
    subcommands: { "list show": query(""), "*": { ...PATHLESS, options: "-m,--message= -F,--file=read" } },
  },
  archive: {
    ...PATHLESS,
    options: "-o,--output=overwrite --format= --prefix= --remote=guess --add-file=read --upload-pack,--exec=",
    facts: archive,
    ...contacts({}, (call) => valuesOf(call, "--remote")),
    ...EXPORTS,
  },
  "fast-export request-pull": {
    ...UNKNOWN,
    ...EXPORTS,
    facts: (call) => ({ repository: copiesTracked(call, []) }),
  },
  // Only the old form, with three trees, prints content.
  "merge-tree": {
    ...PATHLESS,
    facts: (call) => (call.operands.length > 2 ? { repository: copiesTracked(call, []) } : {}),
  },
  lfs: {
    subcommands: {
      "fetch pull": { ...UNKNOWN, ...contacts({}) },
      // It runs no hook, not even the one that Git LFS installs.
      push: { ...UNKNOWN, ...contacts(runsHooks("")), needs: CREDENTIALS },
      "lock unlock locks": { ...UNKNOWN, ...runsHooks(""), needs: CREDENTIALS },
    },
  },
  subtree: {
    ...SUBTREE,
    subcommands: {
      "add pull": { ...SUBTREE, ...contacts({}) },
      push: {
        ...SUBTREE,
        ...contacts({ repository: (call) => ({ pushesTo: remotesOf(call) }) }),
        needs: CREDENTIALS,
      },
    },
  },
  "credential commit-tree write-tree": {
    ...PATHLESS,
    byName: { credential: { needs: CREDENTIALS } },
  },
};

const FORCING = /^(?:-[fDd]|--force.*|--hard|--delete|--mirror|\+.+)$/;

export const GIT: Table = {
  git: {
    options: `-C=enter -c= !--config-env= !--exec-path=?guess !--git-dir=guess !--work-tree=guess --namespace= -P,--no-pager
      !-p,--paginate !--bare --no-optional-locks --no-replace-objects --literal-pathspecs --glob-pathspecs --noglob-pathspecs
      --icase-pathspecs --no-advice --no-lazy-fetch --attr-source=`,
    subcommands: { ...GIT_QUERIES, ...GIT_HISTORY, ...GIT_WORKTREE, ...REPOSITORY },
    // With these options, git may change a repository other than the one in the working directory.
    unknownCwdAfter: ["--git-dir", "--work-tree"],
    facts: git,
    harmlessValues: "-c",
    help: "--version -v --help -h",
    variables:
      "GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT GIT_FLUSH GIT_ADVICE GIT_NO_LAZY_FETCH GIT_NO_REPLACE_OBJECTS",
    writeVariables: `GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL
      GIT_COMMITTER_DATE GIT_MERGE_AUTOEDIT`,
    hostVariables: PROXY_VARIABLES,
    hosts: proxiesIn,
    needs: signsBySetting,
    usesRepository: true,
    writesCwd: true,
    grant: { groups: "stash remote submodule worktree config", exactWith: FORCING },
    prints: printsWorkTree,
  },
};
