import type { Word } from "../../analysis.ts";
import { startOf } from "../../partial.ts";
import { marked } from "../facts.ts";
import { hostsAt, serversIn } from "../hosts.ts";
import { afterDashes, asCommand } from "../indirect.ts";
import { alwaysDrops, dropsData, publishesPackage, withLoss } from "../losses.ts";
import { anyOption, exceptFor } from "../needs.ts";
import { valuesOf } from "../options.ts";
import { type Facts, INERT, PATHLESS, type Row, type RowCall, type Table, UNKNOWN } from "../row.ts";
import { isKnown } from "../words.ts";
import { dropsResources } from "./cloud.ts";
import { copy } from "./containers.ts";
import { execs, onTarget } from "./remote.ts";

/** The unsafe options choose another server or identity, or a config file that can name a command. */
const CLUSTER = `-n,--namespace= --context= --cluster= --request-timeout= !-v,--v= !--kubeconfig=read !--kuberc=read !-s,--server=
  !--user= !--token= !--as= !--as-group= !--insecure-skip-tls-verify !--certificate-authority,--client-certificate,--client-key=read
  !--profile= --profile-output,--log-file=overwrite --cache-dir=write`;

/** A manifest may be a URL, and may name a secret. */
const MANIFESTS = "!-f,--filename= !-k,--kustomize=guess -R,--recursive";
const SELECTION = "-A,--all-namespaces -l,--selector= --field-selector= --chunk-size=";
const OUTPUT = "-o,--output= --template= --no-headers --sort-by=";

const TEMPLATE_FILE = /^=?(?:go-template-file|templatefile|jsonpath-file|custom-columns-file)(?:=|$)/;

function files(call: RowCall): Facts {
  const formats = valuesOf(call, "-o");
  const mayNameFile = formats.some((format) => !isKnown(format) || TEMPLATE_FILE.test(format));
  const uses = [
    ...marked(valuesOf(call, "-f"), /^=?(?!=|https?:\/\/)/, "read"),
    ...marked(formats, TEMPLATE_FILE, "read"),
    ...marked(mayNameFile ? valuesOf(call, "--template") : [], /^/, "read"),
  ];
  return { uses, readOnly: !mayNameFile };
}

/** Whether an operand may name a kind that holds credentials, as in `secrets.v1`, `cm,secret` or `secret/db`. */
function mayNameSecrets(word: Word, index: number): boolean {
  const text = startOf(word);
  if (!isKnown(word) && !text.includes("/")) return true;
  const kinds = index === 0 || text.includes("/") ? (text.split("/", 1)[0] ?? "").split(",") : [];
  return kinds.some((kind) => /^(?:secret|\w*token)s?(?:\.|$)/i.test(kind));
}

function query(options = ""): Row {
  return { ...INERT, options: `${CLUSTER} ${options}`, facts: files };
}

const RESOURCES: Row = {
  ...query(`${MANIFESTS} ${SELECTION} ${OUTPUT} -w,--watch --watch-only -L,--label-columns= --show-labels --show-kind
    --show-events=? --show-managed-fields --ignore-not-found --subresource= !--raw=`),
  operandsNameAction: true,
  readOnly: (call) => !call.operands.some(mayNameSecrets),
};

const IN_POD = `${CLUSTER} -i,--stdin -t,--tty -q,--quiet -c,--container=`;

const KUBECTL: Table = {
  "get describe": RESOURCES,
  logs: query(`-f,--follow -p,--previous -c,--container= -l,--selector= --all-containers=? --all-pods=? --tail= --since= --since-time=
    --timestamps=? --prefix=? --limit-bytes= --max-log-requests= --ignore-errors`),
  top: query(`${SELECTION} --containers --no-headers --sort-by= --sum`),
  events: query(`${SELECTION} ${OUTPUT} -w,--watch --for= --types=`),
  explain: query("--recursive --api-version="),
  version: query("--client=? --short -o,--output="),
  "api-resources api-versions": query(`${OUTPUT} --namespaced=? --api-group= --verbs=`),
  "cluster-info": {
    ...query(),
    restPathless: false,
    operands: "guess...",
    readOnly: ({ operands }) => operands.length === 0,
  },
  auth: { options: CLUSTER, subcommands: { "can-i whoami": query("-A,--all-namespaces --list -q,--quiet") } },
  rollout: {
    options: CLUSTER,
    subcommands: { "status history": query("-w,--watch=? --timeout= --revision=") },
  },
  config: {
    options: CLUSTER,
    subcommands: {
      "current-context get-contexts get-clusters get-users": query("-o,--output= --no-headers"),
      view: query("-o,--output= --minify !--raw !--flatten"),
    },
  },
  exec: execs(IN_POD),
  "run debug": {
    ...PATHLESS,
    options: `${IN_POD} --rm --command --image= --restart= --env= --target=`,
    facts: (call) => ({ mayRun: asCommand(call, afterDashes(call) ?? []) }),
  },
  rsh: onTarget(IN_POD),
  cp: { ...PATHLESS, options: IN_POD, facts: copy },
  apply: { ...UNKNOWN, options: `${CLUSTER} ${MANIFESTS} --force --prune --dry-run=?`, facts: files },
  delete: {
    // A pod is usually replaced as soon as it is deleted.
    ...withLoss(
      alwaysDrops("resources in a cluster"),
      dropsData("pods", { uncertain: true }),
      /^(?:-n \S+ )?(?:pods?|po)(?:\/[^/]*$| )/,
    ),
    options: `${CLUSTER} ${SELECTION} -f,--filename=read -R,--recursive --all --force --now --grace-period= --dry-run=?`,
    operandsNameAction: true,
  },
};

const RELEASE = `-n,--namespace= --kube-context= !--debug !--kubeconfig=read !--kube-apiserver= !--kube-token= !--registry-config=read
  !--repository-config=read`;

const CLUSTER_LOGIN = "the user's login to a cluster";

export const KUBERNETES: Table = {
  "kubectl oc": {
    options: CLUSTER,
    subcommands: KUBECTL,
    needs: exceptFor("kustomize|completion|version --client\\S*", CLUSTER_LOGIN),
    codeOption: anyOption("--kubeconfig", "--kuberc"),
    hosts: (call) => valuesOf(call, "-s").flatMap((word) => hostsAt(word, 443)),
    harmlessValues: "-n --request-timeout",
    help: "-h --help",
    grant: { groups: "rollout config", runsWith: "run exec debug" },
  },
  helm: {
    options: RELEASE,
    needs: exceptFor("version|completion|create|lint|template|package|dependency|dep|show", CLUSTER_LOGIN),
    codeOption: anyOption("--kubeconfig", "--post-renderer"),
    hosts: serversIn("--repo= --kube-apiserver="),
    harmlessValues: "-n",
    grant: 2,
    subcommands: {
      // `get` and `status` are left out, because they print a release's values and notes.
      "list ls history hist": {
        ...INERT,
        options: `${RELEASE} -A,--all-namespaces -a,--all -q,--short -d,--date -r,--reverse -f,--filter= -l,--selector= -m,--max=
          -o,--output= --deployed --failed --pending --no-headers`,
      },
      version: { ...INERT, options: "--short" },
      push: publishesPackage(),
      "*": dropsResources({
        ...UNKNOWN,
        options: `${RELEASE} -f,--values=guess --set,--set-string,--set-json= --version= -i,--install --force --dry-run=? --wait`,
      }),
    },
  },
};
