/** What checkpoints cost in a large repository: `npm run bench:checkpoints`. */
import { execFile } from "node:child_process";
import { globSync, statSync } from "node:fs";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { openCheckpoints } from "../../packages/recovery/src/index.ts";
import { createWorld } from "../../testkit/world.ts";
import { quantile } from "./measure.ts";

const FILES = 120_000;
const CHANGED = 50;
const ROUNDS = 15;
const CALLS = 1000;
const SMALL_FILE_BYTES = 2000;

const world = createWorld();
const fileAt = (index: number): string => `src/${index % 60}/${index % 3000}/${index}.ts`;
const git = (...args: string[]): Promise<unknown> =>
  promisify(execFile)("git", args, { cwd: world.project, env: world.env, maxBuffer: 2 ** 26 });

const directory = world.path("~/store");
const checkpoints = openCheckpoints({ project: world.project, directory, env: world.env });
let edits = 0;

function edit(file: string): void {
  world.write(file, `// Edit ${edits++}\n`.padEnd(SMALL_FILE_BYTES));
}

/** A script names no file, so the whole project is looked at. The write tool names its file. */
async function call(kind: "script" | "write tool", file: string): Promise<void> {
  const paths = kind === "script" ? [] : [world.path(file)];
  const started = await checkpoints.start({ label: `edit ${file}`, paths, onlyPaths: kind !== "script" });
  edit(file);
  if ((await started.finish())?.changes.length !== 1) throw new Error(`The change to ${file} was missed.`);
}

async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

try {
  for (let index = 0; index < FILES; index++) world.write(fileAt(index), `export const n = ${index};\n`);
  // Git reads a file again on every status if it is not older than the index.
  await sleep(1100);
  await git("init", "-q");
  await git("add", "-A");
  await git("-c", "gc.auto=0", "commit", "-qm", "first");
  for (let index = 0; index < CHANGED; index++) edit(fileAt(index));

  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const first = await timeOf(() => call("script", fileAt(0)));
  const times: Record<string, number[]> = { "git status": [], script: [], "write tool": [] };
  for (let round = 0; round < ROUNDS; round++) {
    times["git status"]?.push(await timeOf(() => git("status", "--porcelain")));
    for (const kind of ["script", "write tool"] as const)
      times[kind]?.push(await timeOf(() => call(kind, fileAt(round))));
  }
  const status = quantile(times["git status"] ?? [], 0.5);
  const rows = Object.entries({ ...times, "first script": [first] }).map(([name, all]) => {
    const median = quantile(all, 0.5);
    return [name, { ms: Math.round(median), "x git status": Number((median / status).toFixed(2)) }];
  });
  console.table(Object.fromEntries(rows));

  for (let done = 0; done < CALLS; done++) await call("write tool", fileAt(done % CHANGED));
  const stored = globSync(`${directory}/*/*/*`).reduce((sum, file) => sum + statSync(file).size, 0);
  console.table({
    "store, x the distinct contents": Number((stored / (edits * SMALL_FILE_BYTES)).toFixed(2)),
    "longest stall, ms": Math.round(stalls.max / 1e6),
  });
} finally {
  world.remove();
}
