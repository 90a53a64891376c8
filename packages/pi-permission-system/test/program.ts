import { spawnSync } from "node:child_process";
import { PROGRAM } from "../../../testkit/index.ts";
import type { ScratchWorld } from "../../../testkit/world.ts";
import { addCommands } from "../src/cli/commands/index.ts";
import type { Desk } from "../src/cli/desk.ts";
import { createProgram } from "../src/cli/program.ts";
import { openConfig } from "../src/config/index.ts";

/** Runs `pi-permissions` as a process of its own. */
export function spawnProgram(world: ScratchWorld, args: readonly string[], env: Record<string, string> = {}) {
  const options = { cwd: world.project, env: { ...world.env, ...env }, encoding: "utf8" } as const;
  const { stdout, stderr, status } = spawnSync(process.execPath, [PROGRAM, ...args], options);
  return { out: stdout, error: stderr, code: status };
}

/** Runs the same commands in this process, which spares a start of Node for each. */
export async function run(world: ScratchWorld, ...args: string[]) {
  const place = { agentDir: world.agentDir, cwd: world.project, home: world.home };
  const said = { out: "", error: "" };
  const desk: Desk = {
    name: "pi-permissions",
    place,
    store: () => openConfig(place, { projectTrusted: true }),
    byAgent: false,
    print: (text) => Object.assign(said, { out: text }),
    complain: (text) => Object.assign(said, { error: text }),
    progress() {},
  };
  const program = createProgram(desk.name);
  addCommands(program);
  const code = await program.run(args, desk);
  return { ...said, code };
}

export async function runJson(world: ScratchWorld, ...args: string[]) {
  return JSON.parse((await run(world, ...args, "--json")).out);
}
