import { onTestFinished } from "vitest";
import { scratch } from "../../../testkit/index.ts";
import type { WorldOptions } from "../../../testkit/world.ts";
import { createSandbox, type Plan, type RunOptions } from "../src/index.ts";

export { asEachUser } from "../../../testkit/sandbox.ts";

export const ON_LINUX: boolean = process.platform === "linux";
export const PATIENT = { timeout: 30_000 };

/** A scratch world and a sandbox, both of which end with the test. */
export function scratchSession(options?: WorldOptions) {
  const world = scratch(options);
  const env = { ...world.env, PI_SANDBOX_MACOS: process.env.PI_SANDBOX_MACOS };
  const directory = world.path("~/state");
  const sandbox = createSandbox({ env, directory });
  onTestFinished(sandbox.close);
  const paths = (...names: string[]): string[] => names.map(world.path);
  /** Runs a line in the project, which is writable unless the plan says otherwise. */
  const run = (line: string, plan: Plan = {}, more: RunOptions = {}) =>
    sandbox.run(
      ["bash", "-c", line],
      { writable: [world.project], ...plan },
      { cwd: world.project, ...more },
    );
  /** Runs the lines in one call, and gives those that succeeded. */
  const succeeding = async (lines: readonly string[], plan?: Plan): Promise<string[]> => {
    const script = lines.map((line, index) => `(${line}) >/dev/null 2>&1 && echo ${index}`).join("\n");
    const { stdout, stderr } = await run(script, plan);
    if (stderr) throw new Error(stderr);
    return (stdout.match(/\d+/g) ?? []).map((index) => lines[Number(index)] ?? "");
  };
  return { world, env, directory, sandbox, paths, run, succeeding };
}
