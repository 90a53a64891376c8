/** Whether the size of a project changes a verdict or stalls pi: `npm run bench:large`. */
import { type Assessment, type Gate, openGate } from "../../packages/gate/src/index.ts";
import { PRESETS } from "../../packages/policy-core/src/index.ts";
import type { ScratchWorld } from "../../testkit/world.ts";
import { EVERYDAY_COMMANDS } from "./everyday.ts";
import { createProject, type ProjectSize } from "./large-project.ts";
import { longestStallIn, timeOf } from "./timing.ts";

const SMALL: ProjectSize = { tracked: 100, dependencies: 100 };
const LARGE: Readonly<Record<string, ProjectSize>> = {
  "in node_modules": { tracked: 100, dependencies: 120_000 },
  "in tracked source": { tracked: 120_000, dependencies: 100 },
};
const SEARCHES = ["grep -rn x . | wc -l", "rg -n x | sort", "git grep x | wc -l", "git grep -h x"];
const DELETIONS = ["git reset --hard", "rm -rf src node_modules"];
const GLOBS = ["wc -l */*/*/*", "shopt -s globstar; wc -l **/*.ts"];
const CALLS_IN_A_TURN = 50;
const ABORT_AFTER_MS = [5, 20, 50, 100, 200];

function gateFor(world: ScratchWorld, preset: string): Promise<Gate> {
  world.configure(preset);
  const { project: cwd, home, env } = world;
  return openGate({ cwd, home, env, filtersOutput: true, takesCheckpoints: true });
}

function assess(gate: Gate, command: string, signal?: AbortSignal): Promise<Assessment> {
  return gate.assess({ toolName: "bash", input: { command } }, { signal });
}

/** The action for each command under each preset. */
async function verdictsIn(world: ScratchWorld): Promise<Map<string, string[]>> {
  const verdicts = new Map<string, string[]>();
  for (const [name, preset] of Object.entries(PRESETS)) {
    const gate = await gateFor(world, preset);
    const actions: string[] = [];
    for (const command of EVERYDAY_COMMANDS) actions.push((await assess(gate, command)).verdict.action);
    verdicts.set(name, actions);
  }
  return verdicts;
}

async function timed(work: () => Promise<unknown>): Promise<Record<string, number>> {
  let total = 0;
  const stall = await longestStallIn(async () => (total = await timeOf(work)));
  return { "total, ms": Math.round(total), "longest stall, ms": stall };
}

/** The longest time from the moment at which an abort is due to the end of the assessment. */
async function abortTime(gate: Gate, command: string): Promise<number> {
  let longest = 0;
  for (const delay of ABORT_AFTER_MS) {
    const due = performance.now() + delay;
    await assess(gate, command, AbortSignal.timeout(delay)).catch(() => {});
    longest = Math.max(longest, performance.now() - due);
  }
  return Math.round(longest);
}

async function timesIn(world: ScratchWorld): Promise<Record<string, object>> {
  const gate = await gateFor(world, PRESETS.open);
  const rows: Record<string, object> = {};
  for (const command of [...SEARCHES, ...DELETIONS, ...GLOBS]) {
    const one = await timed(() => assess(gate, command));
    rows[command] = { ...one, "abort to end, ms": await abortTime(gate, command) };
    if (!SEARCHES.includes(command)) continue;
    const turn = Array.from({ length: CALLS_IN_A_TURN }, (_, index) => command.replace(" x", ` x${index}`));
    rows[`${turn.length} of: ${command}`] = await timed(async () => {
      for (const call of turn) await assess(gate, call);
    });
  }
  return rows;
}

async function inProject<T>(size: ProjectSize, work: (world: ScratchWorld) => Promise<T>): Promise<T> {
  const world = await createProject(size);
  return work(world).finally(world.remove);
}

const small = await inProject(SMALL, verdictsIn);
for (const [where, size] of Object.entries(LARGE)) {
  await inProject(size, async (world) => {
    console.log(`\n120,000 files ${where}`);
    console.table(await timesIn(world));
    for (const [preset, actions] of await verdictsIn(world)) {
      const changed = EVERYDAY_COMMANDS.filter((_, index) => actions[index] !== small.get(preset)?.[index]);
      const count = `${changed.length} of ${EVERYDAY_COMMANDS.length} commands change verdict`;
      console.log([`${preset}: ${count}`, ...changed].join("\n  "));
    }
  });
}
