/** Runs a command under a plain-data plan. It knows no policy and no agent. */
export type { AllowHost, Destination, Plan } from "./plan.ts";
export type { SandboxStatus } from "./status.ts";
