/** What it costs to keep the lines of denied files out of a long search, in the real pi: `npm run bench:filter`. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { presetConfig } from "../../packages/policy-core/src/index.ts";
import { runPi } from "../../testkit/pi.ts";
import { startPi } from "../../testkit/rpc.ts";
import { bash } from "../../testkit/script.ts";
import { GATE, SCRIPTED_MODEL } from "../../testkit/world.ts";
import { createProject } from "./large-project.ts";
import type { Sample } from "./probe.ts";
import { interleaved, median, rounded } from "./timing.ts";

const ROUNDS = 5;
const TEXT = "export const needle = compute(a, b);\n".repeat(4);
const SEARCHES = {
  "4 MB": "grep -rn needle src",
  "40 MB": "grep -rn needle .",
  "40 MB, after an echo": "echo results; grep -rn needle .",
};

console.error("Writing 120,000 files…");
const world = await createProject({ tracked: 13_500, dependencies: 106_500, text: TEXT });
const env = { SAMPLE_FILE: world.path("~/sample.json"), TMPDIR: world.path("~/tmp") };
const argsFor = (...more: string[]): string[] =>
  [SCRIPTED_MODEL, join(import.meta.dirname, "probe.ts"), ...more].flatMap((path) => ["-e", path]);

try {
  world.configure(presetConfig("balanced"));
  world.write("~/tmp/.keep", "");
  world.write("src/.env", "needle=secret\n");

  const rows: Record<string, Record<string, number>> = {};
  for (const [name, command] of Object.entries(SEARCHES)) rows[name] = await compare(command);
  console.table(rows);
  const delays: number[] = [];
  for (let round = 0; round < ROUNDS; round++) delays.push(await abortDelay());
  console.log(
    `From an abort during the filter to the call's end: at most ${Math.round(Math.max(...delays))} ms`,
  );
} finally {
  world.remove();
}

async function compare(command: string): Promise<Record<string, number>> {
  const [bare = [], gated = []] = await interleaved(ROUNDS, [[], [GATE]], (gate) => search(command, ...gate));
  const time = (samples: Sample[]): number => median(samples.map(({ callsMs: [ms = 0] }) => ms));
  const memory = (samples: Sample[]): number => median(samples.map(({ peakMb }) => peakMb));
  return {
    "no gate, ms": Math.round(time(bare)),
    "filtered, ms": Math.round(time(gated)),
    ratio: rounded(time(gated) / time(bare), 2),
    "added memory, MB": Math.round(memory(gated) - memory(bare)),
  };
}

async function search(command: string, ...gate: string[]): Promise<Sample> {
  const { results, stderr } = await runPi(world, [bash("true"), bash(command)], {
    args: argsFor(...gate),
    env,
  });
  const text = results[1]?.text ?? stderr;
  if (!text.includes(gate.length > 0 ? "1 line from denied files withheld" : "Full output"))
    throw new Error(`The search failed: ${text.slice(-500)}`);
  return JSON.parse(readFileSync(env.SAMPLE_FILE, "utf8"));
}

/** The search leaves a mark when it is over, which is when the filter begins. */
async function abortDelay(): Promise<number> {
  const mark = world.write("~/tmp/mark", "");
  const pi = startPi(world, { args: argsFor(GATE), env });
  const played = pi.play([bash(`grep -rn needle .; echo over > ${mark}`)], () => 0);
  while (readFileSync(mark, "utf8") === "") await sleep(5);
  await sleep(100);
  const abortedAt = performance.now();
  pi.send({ type: "abort" });
  await pi.until(({ type }) => type === "tool_execution_end");
  const delay = performance.now() - abortedAt;
  await played;
  await pi.stop();
  return delay;
}
