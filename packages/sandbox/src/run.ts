/** Runs a prepared call to its end, for a caller that has no process handling of its own. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { constants } from "node:os";
import { setTimeout } from "node:timers/promises";
import type { Finished, Prepared, PrepareOptions } from "./backend.ts";

export interface RunOptions extends PrepareOptions {
  /** The default is this process's directory. */
  readonly cwd?: string | undefined;
  /** What the command reads on its standard input. */
  readonly input?: string | Uint8Array | undefined;
  /** Ends the command and all that it started, and `run` then rejects. `AbortSignal.timeout` sets a time limit. */
  readonly signal?: AbortSignal | undefined;
}

export interface RunResult extends Finished {
  /** As in a shell, a command that a signal ended gives 128 plus the signal's number. */
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** How long to wait for the end of the output, which a background process may keep open for ever. */
const OUTPUT_GRACE_MS = 100;

function killGroup({ pid, exitCode, signalCode }: ChildProcess): void {
  if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, "SIGKILL");
}

async function runToEnd(prepared: Prepared, argv: readonly string[], options: RunOptions) {
  options.signal?.throwIfAborted();
  const [program = "", ...args] = prepared.wrap(argv, options.cwd ?? process.cwd());
  // A pipe of Node's is a socket, and bash reads ~/.bashrc when its input is one.
  const stdin = options.input === undefined ? "ignore" : "pipe";
  const child = spawn(program, args, { env: prepared.env, stdio: [stdin, "pipe", "pipe"], detached: true });
  const streams = { stdout: child.stdout as Socket, stderr: child.stderr as Socket };
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    streams[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  // A command need not read its input.
  child.stdin?.on("error", () => undefined).end(options.input);
  const closed = new Promise((resolve) => child.once("close", resolve));
  try {
    const [code, signal] = await once(child, "exit", options.signal && { signal: options.signal });
    const grace = new AbortController();
    await Promise.race([closed, setTimeout(OUTPUT_GRACE_MS, undefined, grace)]);
    grace.abort();
    return { exitCode: (code ?? 128 + constants.signals[signal as NodeJS.Signals]) as number, ...output };
  } finally {
    killGroup(child);
    // A background process that prints must not die of a closed pipe, nor keep this process running.
    for (const stream of Object.values(streams)) stream.removeAllListeners("data").unref();
  }
}

export async function runPrepared(
  prepared: Prepared,
  argv: readonly string[],
  options: RunOptions,
): Promise<RunResult> {
  try {
    return { ...(await runToEnd(prepared, argv, options)), ...(await prepared.finish()) };
  } catch (error) {
    await prepared.finish({ kill: true });
    throw options.signal?.aborted ? options.signal.reason : error;
  }
}
