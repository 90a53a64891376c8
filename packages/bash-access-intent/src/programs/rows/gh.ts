import type { Word } from "../../analysis.ts";
import { display, startOf } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import { mayBeAnything } from "../destructive.ts";
import { marked } from "../facts.ts";
import { serversIn } from "../hosts.ts";
import { alwaysDrops, dropsData, MERGES, publishes, withLoss } from "../losses.ts";
import { exceptFor } from "../needs.ts";
import { has, lastValue, valuesOf } from "../options.ts";
import { type Facts, INERT, PATHLESS, type Row, type RowCall, type Table } from "../row.ts";
import { isKnown } from "../words.ts";
import { checkedOptions, GH_QUERIES, GH_STATUS } from "./gh-queries.ts";
import { discards } from "./git-discards.ts";
import { CHECKOUT_HOOKS, clones } from "./git-writes.ts";
import { passesToSsh } from "./remote.ts";

const BODY = "-R,--repo= -t,--title= -b,--body= -F,--body-file,--notes-file=read -n,--notes=";
const POST: Row = { ...PATHLESS, options: BODY };
const UPLOAD: Row = {
  ...POST,
  options: `${BODY} --target= --notes-start-tag= --discussion-category=`,
  operands: "text read...",
};
const DOWNLOAD: Row = {
  ...PATHLESS,
  options: "-R,--repo= -n,--name= -p,--pattern= -D,--dir=write -O,--output=overwrite",
};

/** Adds to a row that gh runs git to fetch and to switch branches, always or with one of these options. */
function runsGit(row: Row, ...options: string[]): Row {
  const hooks = `${CHECKOUT_HOOKS} post-merge pre-auto-gc`.split(" ");
  return {
    ...row,
    repository: (call) =>
      options.length === 0 || has(call, ...options) ? { hooks, changesWorkTree: true } : {},
  };
}

/** `--config`, `--template` and `--upload-pack`, in any spelling that git accepts. */
const CONFIGURES_CLONE = /^(?:-[a-z]*[cu]|--(?:c|te|u))/;

/** gh passes the words after `--` on to `git clone`. */
const CLONES: Row = clones(({ operands, dashes }) =>
  operands.slice(dashes ?? operands.length).some((word) => !isKnown(word) || CONFIGURES_CLONE.test(word)),
);

/** A group of subcommands such as `gh pr`. Unlisted subcommands are assumed to post text. */
function group(name: string, others: Table = {}): Row {
  const subcommands = { "*": POST, ...GH_QUERIES[name], ...others };
  return { options: "-R,--repo=", help: "--help", facts: checkedOptions, subcommands };
}

function fieldFiles(call: RowCall): WordUse[] {
  return marked(valuesOf(call, "-F"), /^[^=]*=@/, "read");
}

function methodOf(call: RowCall): string {
  const method = lastValue(call, "-X");
  if (method !== undefined) return display(method).toUpperCase();
  return has(call, "-f", "-F", "--input") ? "POST" : "GET";
}

/** GraphQL is always posted, and changes something only if its document holds a mutation. */
function isQuery(field: Word): boolean {
  if (!startOf(field).startsWith("query=")) return startOf(field).includes("=");
  return isKnown(field) && !/^query=@|mutation/i.test(field);
}

function onlyFetches(call: RowCall): boolean {
  const [endpoint = ""] = call.operands;
  const overridden = valuesOf(call, "-H").some((header) => !isKnown(header) || /method/i.test(header));
  // An endpoint that is a whole URL may be on any host.
  const mayBeUrl = isKnown(endpoint) ? /:\//.test(endpoint) : !/^[\w-]*\/(?!\/)/.test(endpoint.prefix);
  if (overridden || mayBeUrl || !checkedOptions(call).readOnly) return false;
  if (endpoint !== "graphql") return methodOf(call) === "GET";
  return !has(call, "--input") && valuesOf(call, "-f", "-F").every(isQuery);
}

function api(call: RowCall): Facts {
  const uses = fieldFiles(call);
  const endpoint = display(call.operands[0] ?? "");
  const forces = endpoint.includes("git/refs") && valuesOf(call, "-f", "-F").includes("force=true");
  if (forces) return { uses, hazards: [{ kind: "rewrites-published" }] };
  if (methodOf(call) === "PUT" && /\/pulls\/[^/]+\/merge$/.test(endpoint)) return { uses, ...MERGES };
  if (methodOf(call) === "POST" && /\/releases$/.test(endpoint)) return { uses, ...publishes("a release") };
  const mayDestroy =
    call.args.some(mayBeAnything) && (call.mayHideOptions || !valuesOf(call, "-X").every(isKnown));
  return { uses, ...(methodOf(call) === "DELETE" ? dropsData(endpoint) : { mayDestroy }) };
}

export const GH: Table = {
  gh: {
    grant: 3,
    needs: exceptFor("version|completion", "the user's GitHub login"),
    hosts: serversIn("--hostname="),
    hostVariables: "GH_HOST",
    options: "-R,--repo=",
    help: "--help --version",
    variables: "GH_NO_UPDATE_NOTIFIER GH_PROMPT_DISABLED GH_FORCE_TTY GH_SPINNER_DISABLED",
    facts: checkedOptions,
    subcommands: {
      api: {
        options: `-X,--method= -f,--raw-field= -F,--field= -H,--header= -q,--jq= -t,--template= -p,--preview= --input=read
          -i,--include --paginate --slurp --silent --verbose !--cache= !--hostname=`,
        operands: "text",
        help: "--help",
        readOnly: onlyFetches,
        facts: api,
      },
      pr: group("pr", {
        merge: withLoss(
          runsGit(
            { ...POST, options: `${BODY} -d,--delete-branch -m,--merge -r,--rebase -s,--squash` },
            "-d",
          ),
          MERGES,
          /^(?!.*--disable-auto)/,
        ),
        close: runsGit({ ...POST, options: `${BODY} -d,--delete-branch -c,--comment=` }, "-d"),
        review: { ...POST, options: `${BODY} -a,--approve -r,--request-changes -c,--comment` },
        create: {
          ...POST,
          options: `${BODY} -B,--base= -H,--head= -d,--draft -f,--fill`,
          repository: () => ({ onlyQueries: true }),
        },
        "checkout co": {
          ...runsGit(PATHLESS),
          options: "-f,--force -b,--branch=",
          facts: (call) => (has(call, "-f") ? { hazards: discards(call) } : {}),
        },
      }),
      issue: group("issue", { delete: alwaysDrops("an issue") }),
      run: group("run", {
        download: DOWNLOAD,
        delete: alwaysDrops("a workflow run"),
      }),
      workflow: group("workflow", {
        run: {
          ...PATHLESS,
          options: "-f,--raw-field= -F,--field=",
          facts: (call) => ({ uses: fieldFiles(call) }),
        },
      }),
      release: group("release", {
        "create new": withLoss(
          UPLOAD,
          publishes("a release"),
          /^(?!(?:.* )?(?:-d|--draft(?:=true)?)(?: |$))/,
        ),
        edit: withLoss(POST, publishes("a release"), /--draft=false/),
        upload: UPLOAD,
        download: DOWNLOAD,
        "delete delete-asset": alwaysDrops("a release"),
      }),
      repo: group("repo", {
        fork: { ...POST, ...CLONES },
        clone: {
          ...PATHLESS,
          ...CLONES,
          options: "-u,--upstream-remote-name=",
          operands: (call) => (call.dashes === 1 ? "text..." : "text write text..."),
        },
        create: { ...PATHLESS, options: "-d,--description= -s,--source=read" },
        sync: {
          ...runsGit(PATHLESS),
          options: "--force",
          facts: (call) => (has(call, "--force") ? { hazards: [{ kind: "rewrites-published" }] } : {}),
        },
        delete: alwaysDrops("a repository"),
      }),
      gist: group("gist", {
        "create new": { ...PATHLESS, options: "-d,--desc= -f,--filename=", operands: "read..." },
        "edit clone": { options: "-a,--add=read", operands: "text guess...", byName: { clone: CLONES } },
        delete: alwaysDrops("a gist"),
      }),
      "secret variable": group("secret", {
        set: { ...PATHLESS, options: "-b,--body= -f,--env-file=read" },
        "delete remove": alwaysDrops("a secret or variable"),
      }),
      "codespace cs": { subcommands: { ssh: { ...PATHLESS, facts: passesToSsh } } },
      label: group("label"),
      cache: group("cache"),
      project: group("project"),
      ruleset: group("ruleset"),
      org: group("org"),
      search: group("search"),
      status: GH_STATUS,
      version: INERT,
      "extension alias": { subcommands: { "list ls": INERT } },
      auth: {
        subcommands: {
          status: { options: "-h,--hostname= -a,--active !-t,--show-token", readOnly: true },
          "*": PATHLESS,
        },
      },
    },
  },
};
