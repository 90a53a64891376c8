import type { Word } from "../../analysis.ts";
import { startOf, trim } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import { usedAs } from "../facts.ts";
import { hostsAt } from "../hosts.ts";
import { asCommand, asScripts, possibleOperands } from "../indirect.ts";
import { alwaysDrops, dropsData, onlyPrints, publishes, withLoss } from "../losses.ts";
import { CONTAINER_DAEMON } from "../needs.ts";
import { has, lastValue, mayAddWords, valuesOf } from "../options.ts";
import { type Facts, INERT, PATHLESS, type Row, type RowCall, type Table } from "../row.ts";
import { isAbsolute, isKnown } from "../words.ts";
import { remoteSql } from "./databases.ts";
import { isLocal } from "./network.ts";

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
  const entrypoint = lastValue(call, "--entrypoint") ?? "";
  // Compose splits the entry point into words, and docker takes it as one.
  const lead = isKnown(entrypoint) ? (entrypoint.match(/\S+/g) ?? []) : [entrypoint];
  const commands = possibleOperands(call).flatMap(([target = "", ...words]) =>
    asCommand(call, [...lead, ...(words.length === 0 && mayAddWords(target) ? [target] : words)]),
  );
  return {
    ...remoteSql(call.operands),
    mayRun: [...commands, ...asScripts(call, valuesOf(call, "--health-cmd"))],
    uses: [...valuesOf(call, "-v").flatMap(volumeUse), ...valuesOf(call, "--mount").flatMap(mountUse)],
  };
}

/** A copy from the first operand to the second, either of which may be remote. */
export function copy({ operands }: RowCall): Facts {
  const uses = operands.map(
    (word, index): WordUse => ({ word, use: index === 0 ? "read" : "overwrite", recursive: index === 0 }),
  );
  return { uses: uses.filter(({ word }) => word !== "-" && isLocal(word)) };
}

function dropsWith(options: string, what: string): Row {
  return {
    ...PATHLESS,
    options,
    facts: (call) => (has(call, "--volumes") && !onlyPrints(call) ? dropsData(what) : {}),
  };
}

/** Matches a template that may print a container's environment: by name, or as part of a whole object. */
const SHOWS_ENVIRONMENT = /Env|\$|(?<![\w)])\.(?![A-Za-z])|\.Config(?!\.\w)/;

/** A container's environment usually holds its passwords, so only a template of other fields is proven. */
function hidesEnvironment(call: RowCall): boolean {
  const format = lastValue(call, "--format");
  return isKnown(format) && format.includes("{{") && !SHOWS_ENVIRONMENT.test(format);
}

function query(options = ""): Row {
  return { ...INERT, options };
}

const LIST =
  query(`-a,--all -q,--quiet -s,--size -l,--latest -n,--last= -f,--filter= --format= --no-trunc --digests --tree
  --noheading`);
const INSPECT = query("-f,--format= -s,--size -v,--verbose --type= --platform=");
const FORCE = "-f,--force -a,--all";

const RUN: Row = {
  options: `-d,--detach -i,--interactive -t,--tty -P,--publish-all -q,--quiet -T,--no-TTY,--no-tty --rm --init --privileged --no-deps
    --read-only --build --service-ports --remove-orphans --use-aliases --quiet-pull --no-healthcheck --sig-proxy --replace
    -e,--env= -p,--publish= -w,--workdir= -u,--user= -l,--label= -h,--hostname= -m,--memory= -a,--attach= -c,--cpu-shares= --name=
    --network,--net= --network-alias= --entrypoint= --platform= --restart= --pull= --add-host= --cap-add= --cap-drop= --cpus= --gpus=
    --tmpfs= --shm-size= --health-cmd= --health-interval= --health-retries= --health-timeout= --index= --detach-keys= --dns= --expose=
    --group-add= --ipc= --pid= --uts= --userns= --link= --log-driver= --log-opt= --runtime= --stop-signal= --stop-timeout= --sysctl=
    --ulimit= --volumes-from= --pod= --pids-limit= --security-opt=guess --device=guess -v,--volume= --mount=
    --env-file,--env-from-file=load --label-file=read --cidfile=write`,
  ordered: true,
  facts: run,
};

/** Their options can give a container the whole machine, so no grant ends before the image. */
const RUNS = "run create exec";

const ACTIONS: Table = {
  [RUNS]: RUN,
  cp: { ...PATHLESS, facts: copy },
  rm: dropsWith(`${FORCE} -v,--volumes`, "a container's volumes"),
  "rmi prune": { ...PATHLESS, options: `${FORCE} --filter=` },
  "start stop restart kill pause unpause wait pull tag": PATHLESS,
  up: { ...PATHLESS, options: "-d,--detach -V,--renew-anon-volumes" },
  push: withLoss(PATHLESS, publishes("an image")),
};

const QUERIES: Table = {
  "ps ls list images": LIST,
  logs: query("-f,--follow -t,--timestamps -n,--tail= --since= --until= --details"),
  inspect: { ...INSPECT, readOnly: hidesEnvironment },
  // The words after the container of `top` are options of ps.
  "top port diff": query(),
  stats: query("-a,--all --no-stream --no-trunc --format="),
  history: query("-H,--human -q,--quiet --no-trunc --format="),
  "version info": query("-f,--format="),
  events: query("-f,--filter= --format= --since= --until="),
};

/** `config` prints the project with its variables filled in, so there the files are shown. */
function variableFiles(call: RowCall): Facts {
  const [action] = call.operands;
  const loads = isKnown(action) && !call.unlisted && !/^(?:config|convert)$/.test(action);
  return { uses: usedAs(valuesOf(call, "--env-file"), "read", { loads }) };
}

/** Compose loads the project's files first, and these can make it fetch others from any host. */
const COMPOSE: Row = {
  options: `-f,--file=read --env-file= --project-directory=inspect -p,--project-name= --profile= --progress= --ansi= --parallel=
    --compatibility --dry-run --all-resources`,
  needs: CONTAINER_DAEMON,
  facts: variableFiles,
  harmlessValues: "--progress --ansi --parallel --profile",
  subcommands: {
    ...ACTIONS,
    "ps logs top port stats images events": PATHLESS,
    ls: query("-a,--all -q,--quiet --filter= --format="),
    version: query("-f,--format= --short"),
    down: dropsWith("-v,--volumes --remove-orphans --rmi= -t,--timeout=", "a project's volumes"),
  },
};

const BUILD: Row = withLoss(
  {
    options:
      "-f,--file=read -t,--tag= --build-arg= --target= --platform= --label= --progress= --push --no-cache",
    operands: "guess...",
  },
  publishes("an image"),
  /(?:^| )--push(?:=true)?(?: |$)|\btype=registry\b(?!,ref=)|,push=true\b/,
);

export const CONTAINERS: Table = {
  "docker podman nerdctl": {
    grant: { groups: "compose container image volume network system buildx", runsWith: RUNS },
    help: "-v --version",
    needs: CONTAINER_DAEMON,
    codeOption: (call) => (has(call, "--config") ? "--config" : undefined),
    hosts: (call) => valuesOf(call, "-H").flatMap((word) => hostsAt(word)),
    hostVariables: "DOCKER_HOST",
    options: `-c,--context,--connection= -l,--log-level= -D,--debug -n,--namespace= !-H,--host,--url= !--config=read !--tls !--tlsverify
      !--tlscacert,--tlscert,--tlskey,--identity=read !-r,--remote`,
    harmlessValues: "--log-level",
    subcommands: {
      ...ACTIONS,
      ...QUERIES,
      container: { subcommands: { ...ACTIONS, ...QUERIES } },
      "image network context": {
        subcommands: { ...ACTIONS, ...QUERIES, inspect: INSPECT, show: query(), build: BUILD },
      },
      compose: COMPOSE,
      build: BUILD,
      buildx: { options: "--builder=", subcommands: { build: BUILD } },
      volume: {
        subcommands: {
          "ls list": LIST,
          inspect: INSPECT,
          "rm remove prune": { ...alwaysDrops("a volume"), options: FORCE },
        },
      },
      system: {
        subcommands: {
          "df info": query("-v,--verbose -f,--format="),
          prune: dropsWith(`${FORCE} --volumes --filter=`, "unused volumes"),
        },
      },
    },
  },
  "docker-compose podman-compose": { ...COMPOSE, grant: { groups: "", runsWith: RUNS } },
};
