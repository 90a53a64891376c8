/** The subcommands of gh that only fetch, and the hosts that they may fetch from. */
import type { Word } from "../../analysis.ts";
import { isNumeric } from "../../partial.ts";
import { valuesOf } from "../options.ts";
import { type Facts, INERT, type Row, type RowCall, type Table } from "../row.ts";
import { isKnown } from "../words.ts";

/** `OWNER/REPO`, on the host that the user has set up or on github.com. */
const USUAL_REPOSITORY = /^(?:(?:https:\/\/)?github\.com\/)?[\w.-]+(?:\/[\w.-]+)?\/?$/;

function isUsualRepository(word: Word): boolean {
  return isKnown(word) && USUAL_REPOSITORY.test(word);
}

/** A number, a name or a branch. A URL makes gh connect to its host. */
function isOnUsualHost(word: Word): boolean {
  if (!isKnown(word))
    return /^https:\/\/github\.com\/|^[\w.-]+\//.test(word.prefix) || (isNumeric(word) && word.prefix === "");
  return word.startsWith("https://github.com/") || !/:\/|^\/\/|\/.*\/.*#/.test(word);
}

/** Cancels the proof if `-R` names another host, or if a jq filter reads the environment, which holds the token. */
export function checkedOptions(call: RowCall): Facts {
  const readsEnvironment = (filter: Word): boolean =>
    !isKnown(filter) || /(?<![.\w])env\b|\$\s*ENV\b/.test(filter);
  return {
    readOnly: valuesOf(call, "-R").every(isUsualRepository) && !valuesOf(call, "--jq").some(readsEnvironment),
  };
}

function view(options = "", isUsual = isOnUsualHost): Row {
  return {
    ...INERT,
    options: `-R,--repo= --json= -q,--jq= -t,--template= -L,--limit= --help !-w,--web ${options}`,
    readOnly: ({ operands }) => operands.every(isUsual),
    facts: checkedOptions,
  };
}

const ISSUE_FILTERS = "--app= -a,--assignee= -A,--author= -l,--label= -S,--search= -s,--state=";

const SEARCH = view(
  `--app= --archived --assignee= --author= --author-date= --author-email= --author-name= -B,--base= --checks= --closed=
    --commenter= --comments= --committer= --committer-date= --committer-email= --committer-name= --created= --draft
    --extension= --filename= --followers= --forks= --good-first-issues= --hash= -H,--head= --help-wanted-issues=
    --include-forks= --include-prs --interactions= --involves= --label= --language= --license= --locked --match=
    --mentions= --merge --merged --merged-at= --milestone= --no-assignee --no-label --no-milestone --no-project
    --number-topics= --order= --owner= --parent= --project= --reactions= --review= --review-requested= --reviewed-by=
    --size= --sort= --stars= --state= --team-mentions= --topic= --tree= --updated= --visibility=`,
  () => true,
);

/** The queries of each group of subcommands. */
export const GH_QUERIES: Readonly<Record<string, Table>> = {
  pr: {
    "list ls": view(`${ISSUE_FILTERS} -B,--base= -d,--draft -H,--head=`),
    view: view("-c,--comments"),
    status: view("-c,--conflict-status"),
    diff: view("--color= -e,--exclude= --name-only --patch"),
    checks: view("--fail-fast -i,--interval= --required --watch=?"),
  },
  issue: {
    "list ls": view(`${ISSUE_FILTERS} --mention= -m,--milestone= --type=`),
    view: view("-c,--comments"),
    status: view(),
  },
  run: {
    "list ls": view(
      "-a,--all -b,--branch= -c,--commit= --created= -e,--event= -s,--status= -u,--user= -w,--workflow=",
    ),
    view: view("-a,--attempt= --exit-status -j,--job= --log --log-failed -v,--verbose"),
    watch: view("--compact --exit-status -i,--interval="),
  },
  workflow: { "list ls": view("-a,--all"), view: view("-r,--ref= -y,--yaml") },
  release: { "list ls": view("--exclude-drafts --exclude-pre-releases -O,--order="), view: view() },
  repo: {
    "list ls": view(
      "--archived --fork -l,--language= --no-archived --source --topic= --visibility=",
      isUsualRepository,
    ),
    view: view("-b,--branch=", isUsualRepository),
  },
  gist: {
    "list ls": view("--filter= --include-content --public --secret"),
    view: view("-f,--filename= --files -r,--raw"),
  },
  secret: { "list ls": view("-a,--app= -e,--env= -o,--org= -u,--user") },
  label: { "list ls": view("--order= -S,--search= --sort=") },
  cache: { "list ls": view("-k,--key= -O,--order= -r,--ref= -S,--sort=") },
  project: { "list ls view item-list field-list": view("--closed --format= --owner= --query=") },
  ruleset: { "list ls view": view("-o,--org= -p,--parents"), check: view("--default") },
  org: { "list ls": view() },
  search: { "code commits issues prs repos": SEARCH },
};

export const GH_STATUS: Row = view("-e,--exclude= -o,--org=");
