import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { script, type Turn } from "./script.ts";
import { REPOSITORY, type ScratchWorld } from "./world.ts";

/** The script that the `pi` program runs. */
export const PI: string = join(REPOSITORY, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");

export interface PiOptions {
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
  /** By default pi keeps no session file. */
  readonly savesSession?: boolean;
}

/** A line of pi's JSON output. */
export interface PiEvent {
  readonly type: string;
  readonly [field: string]: unknown;
}

/** What the model got back for one call. */
export interface ToolResult {
  readonly tool: string;
  readonly text: string;
  readonly isError: boolean;
}

export interface PiProcess {
  readonly child: ChildProcessWithoutNullStreams;
  readonly events: PiEvent[];
  /** Resolves to the exit code. */
  readonly closed: Promise<number | null>;
  stderr(): string;
}

export interface Run {
  /** In the order of the calls. */
  readonly results: ToolResult[];
  readonly events: PiEvent[];
  readonly stderr: string;
  readonly code: number | null;
}

/** Plays the turns in a real, headless pi. */
export async function runPi(
  world: ScratchWorld,
  turns: readonly Turn[],
  options: PiOptions = {},
): Promise<Run> {
  const pi = spawnPi(world, {
    ...options,
    args: ["--mode", "json", ...(options.args ?? []), script(world, turns)],
  });
  pi.child.stdin.end();
  const code = await pi.closed;
  return { results: toolResults(pi.events), events: pi.events, stderr: pi.stderr(), code };
}

export function spawnPi(
  world: ScratchWorld,
  options: PiOptions,
  onEvent?: (event: PiEvent) => void,
): PiProcess {
  const session = options.savesSession ? [] : ["--no-session"];
  const child = spawn(process.execPath, [PI, ...session, ...(options.args ?? [])], {
    cwd: options.cwd ?? world.project,
    env: { ...world.env, ...options.env },
  });
  const events: PiEvent[] = [];
  let partial = "";
  let stderr = "";
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    for (const line of lines.filter((text) => text.startsWith("{"))) {
      const event: PiEvent = JSON.parse(line);
      events.push(event);
      onEvent?.(event);
    }
  });
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
    stderr += chunk;
  });
  // A test may kill pi while an answer is on its way.
  child.stdin.on("error", () => {});
  return { child, events, closed: once(child, "close").then(([code]) => code), stderr: () => stderr };
}

interface Message {
  readonly role: string;
  readonly toolName: string;
  readonly isError: boolean;
  readonly content: readonly { readonly text?: string }[];
}

export function toolResults(events: readonly PiEvent[]): ToolResult[] {
  return events
    .filter((event) => event.type === "message_end")
    .map((event) => event.message as Message)
    .filter((message) => message.role === "toolResult")
    .map(({ toolName, content, isError }) => ({
      tool: toolName,
      text: content.map((block) => block.text ?? "").join(""),
      isError,
    }));
}
