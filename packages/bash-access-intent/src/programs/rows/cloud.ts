import type { Word } from "../../analysis.ts";
import { concat, startOf, trim, unknown } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import { marked, usedAs } from "../facts.ts";
import { serversIn } from "../hosts.ts";
import { asLogin, asScripts } from "../indirect.ts";
import { MERGES, publishes, withLoss } from "../losses.ts";
import { CLOUD_LOGIN, exceptFor } from "../needs.ts";
import { has, valuesOf } from "../options.ts";
import {
  type Facts,
  INERT,
  PATHLESS,
  type Row,
  type RowCall,
  type Table,
  UNKNOWN,
  withDefaults,
} from "../row.ts";
import { isKnown } from "../words.ts";
import { dropsWhen } from "./databases.ts";
import { isLocal } from "./network.ts";
import { onTarget, sendsText } from "./remote.ts";

export function dropsResources(row: Row): Row {
  return dropsWhen(
    /(?:^| )(?:(?:\w+:|--)?(?:delete|destroy|terminate|purge)[\w-]*|rm|rb|uninstall|pg:reset)(?: |$)/,
    "resources in a cloud or a cluster",
    row,
  );
}

/** Makes the row of a tool, or of one group of its commands. The tool's `options` may stand at any level. */
function groupOf(options: string, facts?: Row["facts"]): (subcommands?: Table) => Row {
  const others = dropsResources({ ...UNKNOWN, options, ...(facts && { facts }) });
  return (subcommands) => ({ options, subcommands: { "*": others, ...subcommands } });
}

/** The options whose values name a resource, though they may look like paths. */
const NAMES = "--name= --prefix= --filter= --query= --description=";

const AWS = `${NAMES} --profile= --region= --output= --color= --no-cli-pager --no-paginate --no-sign-request --cli-read-timeout=
  --cli-connect-timeout= --cli-binary-format= --path,--path-prefix= --key= --log-group-name= --secret-id= !--debug !--endpoint-url=
  !--no-verify-ssl !--ca-bundle=read`;

/** The AWS CLI replaces any `file://` value with that file's content. It expands `~` and variables there itself. */
function fileValues(call: RowCall): Facts {
  const uses = marked(call.args, /^(?:[\w-]+@?=|.*,\w+@=)?fileb?:\/\//, "read").map((use): WordUse => {
    const text = startOf(use.word);
    if (text.includes("$")) return { ...use, word: unknown(text) };
    return text.startsWith("~/")
      ? { ...use, word: concat([call.home ?? unknown("~"), trim(use.word, 1)]) }
      : use;
  });
  return { uses, readOnly: uses.length === 0 };
}

function transfer(use: "read" | "move", isTree: boolean): Row {
  return {
    options: `${AWS} --recursive --delete --dryrun --quiet --only-show-errors --no-progress --exact-timestamps --size-only --exclude=
      --include= --acl= --sse=? --storage-class= --content-type= --content-encoding= --cache-control= --metadata= --metadata-directive=`,
    // An unlisted option may take a value, and then the operands' positions are unknown.
    operands: (call) => (call.unlisted ? "guess..." : "text..."),
    facts: (call) => {
      const local = (at: number): Word[] =>
        call.operands.slice(at, at + 1).filter((word) => word !== "-" && isLocal(word));
      const recursive = isTree || has(call, "--recursive");
      const target = has(call, "--delete") ? "delete" : "overwrite";
      const uses = [...usedAs(local(0), use, { recursive }), ...usedAs(local(1), target, { recursive })];
      return { uses: [...(fileValues(call).uses ?? []), ...uses] };
    },
  };
}

/** The shell text in `commands=["a","b"]` or `{"commands":["a"]}`. */
function ssmCommands(word: Word): Word[] {
  if (!isKnown(word)) return [word];
  if (word.startsWith("file")) return [unknown(word)];
  const list = /\bcommands?"?\s*[=:](.*)/s.exec(word)?.[1] ?? "";
  const quoted = [...list.matchAll(/"((?:[^"\\]|\\.)*)"|'([^']*)'/gs)];
  if (quoted.length === 0) return list.replace(/^\[|\]$/g, "").split(",");
  return quoted.map(
    ([, double, single = ""]) => double?.replaceAll("\\n", "\n").replace(/\\(.)/g, "$1") ?? single,
  );
}

const aws = groupOf(AWS, fileValues);

/** A service whose commands take files only as `file://` values. */
const BY_NAME = dropsResources({ ...PATHLESS, options: `${AWS} --outfile=overwrite`, facts: fileValues });

function sends(option: string, options: string, texts: (word: Word) => Word[] = (word) => [word]): Row {
  return {
    ...PATHLESS,
    options: `${options} ${option}=`,
    facts: (call) => ({
      uses: [...(fileValues(call).uses ?? []), ...marked(call.args, /^@/, "read")],
      // Further values of the option are read as operands, as are the values of unlisted options.
      mayRun: asScripts(
        call,
        [
          ...valuesOf(call, option),
          ...call.operands.filter((word) => !call.unknownArgs.includes(word)),
        ].flatMap(texts),
      ),
    }),
  };
}

const GCLOUD = `${NAMES} --project= --account= --configuration= --zone= --region= --format= --verbosity= --impersonate-service-account=
  -q,--quiet --flags-file=read`;
const gcloud = groupOf(GCLOUD);
const GCLOUD_SSH = gcloud({
  ssh: sendsText("--command", `${GCLOUD} --ssh-key-file=read --ssh-flag= --container=`),
});
const GCLOUD_GROUPS: Table = { "compute cloud-shell workstations": GCLOUD_SSH };

const AZURE = `${NAMES} -n,--name= -g,--resource-group= --subscription= -o,--output= --ids= --id= --scope,--scopes= --resource= -y,--yes
  --verbose --debug --only-show-errors`;
const azure = groupOf(AZURE, (call) => ({
  uses: marked(
    call.options.flatMap(({ values }) => values),
    /^@/,
    "read",
  ),
}));

/** Heroku takes its own options from anywhere before `--`, and passes on those that it does not know. */
function herokuRun(call: RowCall): Facts {
  const asTyped = call.args.slice(call.args.indexOf(call.operands[0] ?? ""));
  return { mayRun: [...asLogin(call, call.operands), ...(call.unlisted ? asLogin(call, asTyped) : [])] };
}

const APP = "-a,--app= -r,--region,--remote= --verbose --debug";
const app = groupOf(`${APP} -c,--config=guess -y,--yes`);

/** A plan or a preview only shows what would be destroyed. */
const DESTROYS =
  /^(?!(?:-\S+ |run-all )*(?:plan|preview|show) |.*--preview-only)(?:.* )?-{0,2}destroy(?:-all|=true)?(?: |$)/;

/** These actions work on local files. */
const USES_LOGIN: Row = {
  needs: exceptFor("version|completion|fmt|validate|synth|build|dev|types|(?:\\S+ ){1,2}help", CLOUD_LOGIN),
};

/** The tools of cloud providers, and those that manage infrastructure. */
export const CLOUD: Table = withDefaults(USES_LOGIN, {
  aws: {
    hosts: serversIn("--endpoint-url="),
    harmlessValues: "--output --color --query",
    ...aws({
      "logs iam secretsmanager events cloudwatch sqs sns route53 ecr rds": BY_NAME,
      sts: aws({ "get-caller-identity": { ...INERT, options: AWS, facts: fileValues } }),
      ssm: aws({ "*": BY_NAME, "send-command start-session": sends("--parameters", AWS, ssmCommands) }),
      ecs: aws({
        "execute-command": sends("--command", `${AWS} --cluster= --task= --container= --interactive`),
      }),
      s3: aws({
        cp: transfer("read", false),
        mv: transfer("move", false),
        sync: dropsResources(transfer("read", true)),
      }),
    }),
    help: "--version",
    grant: 3,
  },
  gcloud: {
    harmlessValues: "--format --verbosity",
    ...gcloud({ ...GCLOUD_GROUPS, "alpha beta": gcloud(GCLOUD_GROUPS) }),
    help: "--version",
    grant: 3,
  },
  az: {
    ...azure({
      "vm vmss": azure({ "run-command": azure({ invoke: sends("--scripts", `${AZURE} --command-id=`) }) }),
      aks: azure({ command: azure({ invoke: sends("--command", `${AZURE} -f,--file=read`) }) }),
      container: azure({ exec: sends("--exec-command", AZURE) }),
      containerapp: azure({ exec: sends("--command", AZURE) }),
    }),
    grant: 3,
  },
  "fly flyctl": app({
    ssh: app({ console: sendsText("-C,--command", APP) }),
    console: sendsText("-C,--command", APP),
    "machine machines m": app({ exec: onTarget(APP, asLogin) }),
  }),
  heroku: app({
    "run run:detached ps:exec": {
      ...PATHLESS,
      options: `${APP} -x,--exit-code --no-tty -e,--env= -s,--size= --type= -d,--dyno=`,
      facts: herokuRun,
    },
  }),
  glab: withLoss(
    withLoss(
      dropsResources({
        ...UNKNOWN,
        grant: 3,
        needs: exceptFor("version|completion", "the user's GitLab login"),
      }),
      publishes("a release"),
      /(?:^| )release create\b/,
    ),
    MERGES,
    /(?:^| )mr (?:merge|accept)\b/,
  ),
  "gsutil rclone doctl wrangler vercel eksctl firebase netlify": dropsResources({
    ...UNKNOWN,
    byName: {
      vercel: { options: "--cwd=guess -S,--scope= -t,--token= -y,--yes --prod" },
    },
  }),
  "terraform tofu terragrunt": dropsWhen(DESTROYS, "infrastructure", {
    ...UNKNOWN,
    options: `-chdir=guess -auto-approve -destroy -force -no-color -json -input=? -lock=? -refresh=? -refresh-only -target= -replace=
      -var=guess -var-file=guess`,
    singleDash: true,
    byName: {
      terraform: { grant: { groups: "state workspace" }, help: "-version --version" },
      tofu: { grant: 2, help: "-version --version" },
    },
  }),
  "serverless sls sst sam": dropsWhen(/^(?:remove|delete|destroy)(?: |$)/, "infrastructure"),
  "pulumi cdk cdktf": dropsWhen(DESTROYS, "infrastructure", {
    ...UNKNOWN,
    options: "-C,--cwd=guess -s,--stack= --profile= -y,--yes -f,--force --non-interactive",
    byName: { pulumi: { grant: 2 } },
  }),
});
