import type { Word } from "../../analysis.ts";
import { startOf, trim } from "../../partial.ts";
import { apply } from "../apply.ts";
import type { WordUse } from "../behaviour.ts";
import { alwaysDrops, dropsData } from "../facts.ts";
import { has, valuesOf } from "../options.ts";
import { type Facts, INERT, PATHLESS, type Row, type RowCall, rowIn, type Table, UNKNOWN } from "../row.ts";
import { isAbsolute, isKnown } from "../words.ts";
import { DATABASES, dropsWhen, remoteSql } from "./databases.ts";
import { isLocal } from "./network.ts";

/** A container's paths are not the host's, so only a database client's loss of data is reported. */
function inContainer(call: RowCall): Facts {
  const [, program, ...args] = call.operands;
  const row = isKnown(program) ? rowIn(DATABASES, program) : undefined;
  return row ? { hazards: apply(row, args, call).hazards } : remoteSql(call.operands);
}

/** The host's side of `-v host:container:ro`. A bare name is a volume. */
function volumeUse(volume: Word): WordUse[] {
  const text = startOf(volume);
  const colon = text.indexOf(":", 2 * Number(/^[A-Za-z]:[\\/]/.test(text)));
  const use = /:ro\b/.test(isKnown(volume) ? volume : volume.suffix) ? "read" : "unknown";
  if (colon >= 0)
    return isAbsolute(text) || text.startsWith(".") ? [{ word: text.slice(0, colon), use }] : [];
  return isKnown(volume) ? [] : [{ word: { ...volume, suffix: volume.suffix.replace(/:.*/s, "") }, use }];
}

function mountUse(mount: Word): WordUse[] {
  const lead = /(?:^|,)(?:source|src)=/.exec(startOf(mount));
  if (!lead) return [];
  const source = trim(mount, lead.index + lead[0].length);
  const known = isKnown(source) || source.prefix.includes(",");
  const host = known
    ? startOf(source).replace(/,.*/s, "")
    : { ...source, suffix: source.suffix.replace(/,.*/s, "") };
  return volumeUse(isKnown(host) ? `${host}:` : host);
}

function run(call: RowCall): Facts {
  return {
    ...inContainer(call),
    uses: [...valuesOf(call, "-v").flatMap(volumeUse), ...valuesOf(call, "--mount").flatMap(mountUse)],
  };
}

function copy({ operands }: RowCall): Facts {
  const uses = operands.map(
    (word, index): WordUse => ({ word, use: index === 0 ? "read" : "overwrite", recursive: index === 0 }),
  );
  return { uses: uses.filter(({ word }) => word !== "-" && isLocal(word)) };
}

function dropsWith(options: string, what: string): Row {
  return { ...PATHLESS, options, facts: (call) => (has(call, "--volumes") ? dropsData(what) : {}) };
}

const RUN: Row = {
  options: `[diPqtT] --rm --detach --interactive --tty --init --privileged --no-deps --read-only -e,--env= -p,--publish= -w,--workdir=
    -u,--user= -l,--label= -h,--hostname= -m,--memory= --name= --network,--net= --entrypoint= --platform= --restart= --pull=
    --add-host= --cap-add= --cpus= --gpus= --tmpfs= --shm-size= --health-cmd= -v,--volume= --mount= --env-file=read --cidfile=write`,
  ordered: true,
  facts: run,
};

const CONTAINER: Table = {
  "ps ls list logs inspect top port diff stats images history version info events": INERT,
  "run create exec": RUN,
  cp: { ...PATHLESS, facts: copy },
  rm: dropsWith("-v,--volumes", "a container's volumes"),
  "start stop restart kill pause unpause wait pull push tag rmi prune up": PATHLESS,
};

const COMPOSE: Row = {
  options:
    "-f,--file=read --env-file=read --project-directory=inspect -p,--project-name= --profile= --progress= --ansi=",
  subcommands: { ...CONTAINER, down: dropsWith("-v,--volumes", "a project's volumes") },
};

const BUILD: Row = {
  options: "-f,--file=read -t,--tag= --build-arg= --target= --platform= --label= --progress=",
  operands: "guess...",
};
const CLUSTER = "-n,--namespace= --context= !--kubeconfig=read !-s,--server=";

export const SERVICES: Table = {
  "docker podman nerdctl": {
    byName: {
      "docker podman": { grant: { groups: "compose container image volume network system buildx" } },
    },
    options: "-c,--context= !-H,--host= !--config=read -D,--debug",
    subcommands: {
      ...CONTAINER,
      "container image network context": { subcommands: { ...CONTAINER, build: BUILD, create: RUN } },
      compose: COMPOSE,
      build: BUILD,
      buildx: { subcommands: { build: BUILD } },
      volume: { subcommands: { "ls inspect": INERT, "rm remove prune": alwaysDrops("a volume") } },
      system: { subcommands: { "df info": INERT, prune: dropsWith("--volumes", "unused volumes") } },
    },
  },
  "docker-compose podman-compose": COMPOSE,
  "kubectl oc": {
    options: CLUSTER,
    byName: { kubectl: { grant: { groups: "rollout config" } } },
    subcommands: {
      "get describe logs top explain version": {
        ...INERT,
        options: `${CLUSTER} -o,--output= -l,--selector= --raw= --profile-output,--log-file=overwrite --cache-dir=write !--profile= --filename=read -f=?`,
      },
      exec: { ...PATHLESS, options: `${CLUSTER} -c,--container=`, facts: inContainer },
      cp: { ...PATHLESS, options: `${CLUSTER} -c,--container=`, facts: copy },
      delete: { ...alwaysDrops("resources in a cluster"), options: `${CLUSTER} -f,--filename=read` },
    },
  },
  "aws gcloud gsutil az rclone doctl fly flyctl heroku wrangler vercel helm glab": dropsWhen(
    /(?:^| )(?:(?:\w+:|--)?(?:delete|destroy|terminate|purge)[\w-]*|rm|rb|uninstall|pg:reset)(?: |$)/,
    "resources in a cloud",
    { ...UNKNOWN, byName: { "aws gcloud az glab": { grant: 3 }, helm: { grant: 2 } } },
  ),
  "terraform tofu terragrunt pulumi cdk": dropsWhen(/(?:^| )-{0,2}destroy\b/, "infrastructure", {
    ...UNKNOWN,
    byName: { terraform: { grant: { groups: "state workspace" } }, "tofu pulumi": { grant: 2 } },
  }),
};
