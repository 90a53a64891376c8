/** What extreme inputs cost, how that grows with their size, and whether many calls leak: `npm run bench:bounds`. */
import { openGate } from "../../packages/gate/src/index.ts";
import { logFiles } from "../../packages/pi-permission-system/src/common/names.ts";
import { decideCall } from "../../packages/pi-permission-system/src/decide/call.ts";
import { createCallCheckpoints } from "../../packages/pi-permission-system/src/decide/checkpoints.ts";
import { createGrants, type GateSession } from "../../packages/pi-permission-system/src/decide/session.ts";
import { createSummary } from "../../packages/pi-permission-system/src/record/summary.ts";
import { createRegistrations } from "../../packages/pi-permission-system/src/siblings/service.ts";
import { openLog } from "../../packages/review-log/src/index.ts";
import { createWorld, type ScratchWorld } from "../../testkit/world.ts";
import { readCorpus } from "./corpus.ts";
import { configFor, EXTREMES, type Extreme } from "./extremes.ts";
import { median, rounded, timeOf } from "./timing.ts";

const REPEATS = 5;
const LEAK_CALLS = 100_000;

// The parser loads once for the process, which no row should pay for.
await openGate({ cwd: import.meta.dirname });

const rows: Record<string, object> = {};
for (const extreme of EXTREMES) {
  const [first = 0, ...rest] = await costs(extreme, extreme.size);
  const tenth = extreme.linear ? median(await costs(extreme, extreme.size / 10)) : undefined;
  const growth = tenth && rounded(median(rest) / tenth, 1);
  rows[`${extreme.size} ${extreme.name}`] = {
    "first call, ms": Math.round(first),
    ...(growth && { "x a tenth": growth }),
  };
}
console.table(rows);
console.table(await memory());

/** The whole gate as a headless session has it, with the log, but without pi. */
async function gateIn({ project: cwd, home }: ScratchWorld): Promise<(command: string) => Promise<unknown>> {
  const gate = await openGate({ cwd, home, projectFiles: "trusted", savesState: true, filtersOutput: true });
  const nothing = (): undefined => undefined;
  const log = openLog({ reviewFile: logFiles(gate).review });
  const session: GateSession = {
    id: "bench",
    gate,
    grants: createGrants(),
    subagentGrants: new Map(),
    log,
    checkpoints: createCallCheckpoints({ id: "bench", gate, log, warn: console.error }),
    summary: createSummary(),
    registered: createRegistrations(),
    askHuman: undefined,
    parent: nothing,
    keepSubagentWaiting: async () => {},
    findAuthorizer: nothing,
    tellJudge: nothing,
    onConfig: nothing,
    emit: nothing,
    warn: console.error,
  };
  return (command) =>
    decideCall({ id: "bench", agentName: null, toolName: "bash", input: { command } }, session);
}

/** Each call has a gate of its own, so it pays for reading the config too. */
async function costs(extreme: Extreme, size: number): Promise<number[]> {
  const world = createWorld({ config: configFor(extreme, size) });
  try {
    extreme.prepare?.(world.project, size);
    const command = extreme.command(size);
    const measured: number[] = [];
    while (measured.length <= REPEATS)
      measured.push(await timeOf(async () => (await gateIn(world))(command)));
    return measured;
  } finally {
    world.remove();
  }
}

/** `external` holds the parser's wasm memory, where a tree that was not deleted would stay. */
async function memory(): Promise<Record<string, object>> {
  const world = createWorld({ config: { permission: { "*": "allow", external_directory: "ask" } } });
  const [gate, commands] = [await gateIn(world), readCorpus().commands];
  const readings: Record<string, object> = {};
  const megabytes = (bytes: number): number => rounded(bytes / 2 ** 20, 1);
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
