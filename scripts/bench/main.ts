/** What the gate costs in the real pi, beside the existing extension: `npm run bench -- [commands.jsonl]`. */
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { presetConfig } from "../../packages/policy-core/src/index.ts";
import { npmInstall, packAll } from "../../testkit/install.ts";
import { createWorld, GATE } from "../../testkit/world.ts";
import { readCorpus } from "./corpus.ts";
import { type Measured, measure, type Trial } from "./measure.ts";
import { interleaved, median, quantile } from "./timing.ts";

const PEER = "@gotgenes/pi-permission-system";
const ROUNDS = { calls: 3, auto: 1, start: 11, cold: 3 };

const { commands, config } = readCorpus(process.argv[2]);

const scratch = createWorld();
try {
  console.error(`Installing ${PEER} and the packed tarballs in a scratch folder…`);
  await npmInstall(scratch, scratch.path("peer"), ["--legacy-peer-deps", PEER]);
  await npmInstall(scratch, scratch.path("ours"), [
    "--legacy-peer-deps",
    ...(await packAll(scratch.path("packed"))),
  ]);
  const peer = scratch.path(`peer/node_modules/${PEER}`);
  const extensions = {
    idle: scratch.write("idle.ts", 'export default (pi) => pi.on("tool_call", () => {});\n'),
    existing: peer,
    source: GATE,
    packed: scratch.path("ours/node_modules/@pi-permissions/pi-permission-system"),
  };
  // The first round of all fills pi's cache of compiled extensions.
  await measureEach("Warming up", extensions, 1, { commands: commands.slice(0, 500), config });
  const calls = await measureEach("Calls", extensions, ROUNDS.calls, { commands, config });
  // The existing extension has no such preset, so it is compared as it runs under the corpus's policy.
  const { source, packed } = extensions;
  const underAuto = { commands, config: { ...presetConfig("auto"), permissionReviewLog: true } };
  const auto = { ...calls, ...(await measureEach("Under auto", { source, packed }, ROUNDS.auto, underAuto)) };
  const start = await measureEach("Start-up", extensions, ROUNDS.start, { commands: [], config });
  const cold = await measureEach("Cold start", extensions, ROUNDS.cold, { commands: [], config, cold: true });

  const { version } = JSON.parse(readFileSync(join(peer, "package.json"), "utf8"));
  console.log(
    `${commands.length} commands; ${PEER} ${version}; Node ${process.version}; ${cpus().length} x ${cpus()[0]?.model}`,
  );
  console.log(
    "Each figure is the median of its rounds, less the idle extension's. Ratios are ours to the existing.\n",
  );
  console.table({
    "Median per call, ms": row(calls, ({ callsMs }) => median(callsMs)),
    "99th percentile, ms": row(calls, ({ callsMs }) => quantile(callsMs, 0.99)),
    "Median under auto, ms": row(auto, ({ callsMs }) => median(callsMs)),
    "99th percentile under auto, ms": row(auto, ({ callsMs }) => quantile(callsMs, 0.99)),
    "Warm start and first call, ms": row(start, ({ startMs }) => startMs),
    "Cold start and first call, ms": row(cold, ({ startMs }) => startMs),
    "Peak memory, one call, MB": row(start, ({ peakMb }) => peakMb),
    "Peak memory, all calls, MB": row(calls, ({ peakMb }) => peakMb),
    "Calls stopped, %": row(calls, ({ stopped }) => (100 * stopped) / commands.length),
  });
} finally {
  scratch.remove();
}

type Rounds = Record<string, Measured[]>;

async function measureEach(
  title: string,
  extensions: Readonly<Record<string, string>>,
  rounds: number,
  trial: Omit<Trial, "extension">,
): Promise<Rounds> {
  console.error(`${title}…`);
  const measured = await interleaved(rounds, Object.values(extensions), (extension) =>
    measure({ ...trial, extension }),
  );
  return Object.fromEntries(Object.keys(extensions).map((name, index) => [name, measured[index] ?? []]));
}

function row(rounds: Rounds, figure: (measured: Measured) => number): Record<string, number> {
  const usual = (name: string): number => median((rounds[name] ?? []).map(figure));
  const added = (name: string): number => usual(name) - usual("idle");
  const columns = {
    idle: usual("idle"),
    existing: added("existing"),
    "ours, git": added("source"),
    "ratio, git": added("source") / added("existing"),
    "ours, npm": added("packed"),
    "ratio, npm": added("packed") / added("existing"),
  };
  return Object.fromEntries(
    Object.entries(columns).map(([name, value]) => [name, Number(value.toPrecision(3))]),
  );
}
