import { spawnSync } from "node:child_process";
import { openGate } from "@pi-permissions/gate";
import { PROGRAM } from "../../../testkit/index.ts";
import type { ScratchWorld } from "../../../testkit/world.ts";
import { addCommands } from "../src/cli/commands/index.ts";
import type { CommandIo } from "../src/cli/io.ts";
import { createProgram } from "../src/cli/program.ts";

/** Runs `pi-permissions` as a process of its own. */
export function spawnProgram(world: ScratchWorld, args: readonly string[], env: Record<string, string> = {}) {
  const options = { cwd: world.project, env: { ...world.env, ...env }, encoding: "utf8" } as const;
  const { stdout, stderr, status } = spawnSync(process.execPath, [PROGRAM, ...args], options);
  return { out: stdout, error: stderr, code: status };
}

/** Runs the same commands in this process, which spares a start of Node for each. */
export async function run(world: ScratchWorld, ...args: string[]) {
  const said = { out: "", error: "" };
  const io: CommandIo = {
    name: "pi-permissions",
    gate: () => openGate({ cwd: world.project, home: world.home, projectFiles: "trusted", savesState: true }),
    byAgent: false,
    print: (text) => Object.assign(said, { out: text }),
    printError: (text) => Object.assign(said, { error: text }),
    progress() {},
  };
  const program = createProgram(io.name);
  addCommands(program);
  const code = await program.run(args, io);
  return { ...said, code };
}

export async function runJson(world: ScratchWorld, ...args: string[]) {
  return JSON.parse((await run(world, ...args, "--json")).out);
}
