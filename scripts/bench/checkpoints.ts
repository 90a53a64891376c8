/** What checkpoints cost in a large repository: `npm run bench:checkpoints`. */
import { execFile } from "node:child_process";
import { globSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { openCheckpoints } from "../../packages/recovery/src/index.ts";
import { createWorld } from "../../testkit/world.ts";
import { longestStallIn, median, rounded, timeOf } from "./timing.ts";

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

async function measure(): Promise<void> {
  const first = await timeOf(() => call("script", fileAt(0)));
  const times: Record<string, number[]> = { "git status": [], script: [], "write tool": [] };
  for (let round = 0; round < ROUNDS; round++) {
    times["git status"]?.push(await timeOf(() => git("status", "--porcelain")));
    for (const kind of ["script", "write tool"] as const)
      times[kind]?.push(await timeOf(() => call(kind, fileAt(round))));
  }
  const status = median(times["git status"] ?? []);
  const rows = Object.entries({ ...times, "first script": [first] }).map(([name, all]) => [
    name,
    { ms: Math.round(median(all)), "x git status": rounded(median(all) / status, 2) },
  ]);
  console.table(Object.fromEntries(rows));
  for (let done = 0; done < CALLS; done++) await call("write tool", fileAt(done % CHANGED));
}

try {
  for (let index = 0; index < FILES; index++) world.write(fileAt(index), `export const n = ${index};\n`);
  // Git reads a file again on every status if it is not older than the index.
  await sleep(1100);
  await git("init", "-q");
  await git("add", "-A");
  await git("-c", "gc.auto=0", "commit", "-qm", "first");
  for (let index = 0; index < CHANGED; index++) edit(fileAt(index));
  // Otherwise a small write would have to wait while the kernel stores all these new files.
  await promisify(execFile)("sync");

  const stall = await longestStallIn(measure);
  const stored = globSync(`${directory}/*/*/*`).reduce((sum, file) => sum + statSync(file).size, 0);
  console.table({
    "store, x the distinct contents": rounded(stored / (edits * SMALL_FILE_BYTES), 2),
    "longest stall, ms": stall,
  });
} finally {
  world.remove();
}
