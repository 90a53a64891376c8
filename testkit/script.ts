import { randomUUID } from "node:crypto";
import type { ScratchWorld } from "./world.ts";

export type Call = readonly [tool: string, input: Readonly<Record<string, unknown>>];

/** One reply of the model: a call, calls made side by side, or a call with some words before it. */
export type Turn = Call | { readonly say?: string; readonly calls: readonly Call[] };

export function bash(command: string, more: Readonly<Record<string, unknown>> = {}): Call {
  return ["bash", { command, ...more }];
}

/** Saves the turns and returns the prompt that makes the scripted model play them, in a subagent too. */
export function script(world: ScratchWorld, turns: readonly Turn[]): string {
  const file = world.write(`~/../scripts/${randomUUID()}.json`, JSON.stringify(turns));
  return `play ${file}`;
}
