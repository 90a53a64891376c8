/** What extreme inputs cost, how that grows with their size, and whether many calls leak: `npm run bench:bounds`. */
import { loadAnalyser } from "../../packages/bash-access-intent/src/index.ts";
import { assess } from "../../packages/pi-permission-system/src/access/index.ts";
import { createGrants, type Desk } from "../../packages/pi-permission-system/src/ask/desk.ts";
import { admit } from "../../packages/pi-permission-system/src/ask/gate.ts";
import { openConfig, reviewLogFile } from "../../packages/pi-permission-system/src/config/index.ts";
import { openLog } from "../../packages/review-log/src/index.ts";
import { createWorld, type ScratchWorld } from "../../testkit/world.ts";
import { readCorpus } from "./corpus.ts";
import { configFor, EXTREMES, type Extreme } from "./extremes.ts";
import { quantile } from "./measure.ts";

const REPEATS = 5;
const LEAK_CALLS = 100_000;

const analyse = await loadAnalyser();

const rows: Record<string, object> = {};
for (const extreme of EXTREMES) {
  const [first = 0, ...rest] = await costs(extreme, extreme.size);
  const tenth = extreme.linear ? quantile(await costs(extreme, extreme.size / 10), 0.5) : undefined;
  const growth = tenth && Number((quantile(rest, 0.5) / tenth).toFixed(1));
  rows[`${extreme.size} ${extreme.name}`] = {
    "first call, ms": Math.round(first),
    ...(growth && { "x a tenth": growth }),
  };
}
console.table(rows);
console.table(await memory());

/** The whole gate as a headless session has it, with the log, but without pi. */
function gateIn(world: ScratchWorld): (command: string) => Promise<unknown> {
  const place = { agentDir: world.agentDir, cwd: world.project, home: world.home };
  const store = openConfig(place, { projectTrusted: true });
  const nothing = (): undefined => undefined;
  const desk: Desk = {
    sessionId: "bench",
    place,
    store,
    grants: createGrants(),
    subagentGrants: new Map(),
    log: openLog({ reviewFile: reviewLogFile(world.agentDir) }),
    askHuman: undefined,
    parent: nothing,
    findLink: nothing,
    formatInput: nothing,
    emit: nothing,
    warn: console.error,
  };
  return (command) => {
    const arrival = { id: "bench", agentName: null, toolName: "bash", input: { command } };
    return admit(arrival, () => assess(arrival, { place, config: store.current(), analyse }), desk);
  };
}

/** Each call has a gate of its own, so it pays for reading the config too. */
async function costs(extreme: Extreme, size: number): Promise<number[]> {
  const world = createWorld({ config: configFor(extreme, size) });
  try {
    extreme.prepare?.(world.project, size);
    const command = extreme.command(size);
    const measured: number[] = [];
    while (measured.length <= REPEATS) {
      const started = performance.now();
      await gateIn(world)(command);
      measured.push(performance.now() - started);
    }
    return measured;
  } finally {
    world.remove();
  }
}

/** `external` holds the parser's wasm memory, where a tree that was not deleted would stay. */
async function memory(): Promise<Record<string, object>> {
  const world = createWorld({ config: { permission: { "*": "allow", external_directory: "ask" } } });
  const [gate, commands] = [gateIn(world), readCorpus().commands];
  const readings: Record<string, object> = {};
  const megabytes = (bytes: number): number => Number((bytes / 2 ** 20).toFixed(1));
  try {
    for (let call = 1; call <= LEAK_CALLS; call++) {
      await gate(`${commands[call % commands.length]}\necho ${call}`);
      if (call % (LEAK_CALLS / 5) !== 0) continue;
      globalThis.gc?.();
      const { heapUsed, external } = process.memoryUsage();
      readings[`after ${call} calls`] = {
        "heap, MB": megabytes(heapUsed),
        "external, MB": megabytes(external),
      };
    }
    return readings;
  } finally {
    world.remove();
  }
}
