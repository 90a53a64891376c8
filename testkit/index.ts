import { onTestFinished } from "vitest";
import type { PiOptions } from "./pi.ts";
import { type RpcPi, startPi } from "./rpc.ts";
import { createWorld, type ScratchWorld, type WorldOptions } from "./world.ts";

export { PI, runPi } from "./pi.ts";
export { bash, script } from "./script.ts";
export { createWorld, GATE, PROGRAM, REPOSITORY, STOP } from "./world.ts";

/** A world that is removed when the current test ends. */
export function scratch(options?: WorldOptions): ScratchWorld {
  const world = createWorld(options);
  onTestFinished(world.remove);
  return world;
}

/** A pi in RPC mode that is stopped when the current test ends. */
export function rpcPi(world: ScratchWorld, options?: PiOptions): RpcPi {
  const pi = startPi(world, options);
  onTestFinished(async () => {
    pi.child.kill("SIGKILL");
    await pi.closed;
  });
  return pi;
}
