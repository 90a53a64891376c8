/** Runs a command under a plain-data plan. It knows no policy and no agent. */
export type { Finished, Prepared, PrepareOptions } from "./backend.ts";
export { type Guard, restore } from "./guards.ts";
export { isPlaceholder } from "./linux/placeholders.ts";
export { type AllowHost, type Destination, type Level, levelIn, type Plan } from "./plan.ts";
export type { RunOptions, RunResult } from "./run.ts";
export { checkSandbox, createSandbox, type Sandbox, type SandboxOptions } from "./sandbox.ts";
export type { SandboxStatus } from "./status.ts";
