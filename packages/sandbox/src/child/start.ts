import { spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { dirname, extname, join } from "node:path";
import { type Call, type Methods, openChannel } from "./channel.ts";

/** A child process that runs a file of `programs/`. It keeps its owner alive only while a call waits for it. */
export interface Program<Theirs extends Methods> {
  readonly pid: number | undefined;
  /** Rejects once the program has ended, with what it said. */
  readonly call: Call<Theirs>;
  /** Why the program has ended, if it has. */
  failure(): Error | undefined;
  stop(): Promise<void>;
}

interface ProgramOptions {
  /** A private directory. The program runs in an empty folder beneath it. */
  readonly directory: string;
  readonly methods: Methods;
  readonly enter?: (argv: readonly string[]) => readonly string[];
}

/** This code may have been bundled into another package, so the package's own files are found by its name. */
function packageEntry(): string {
  return createRequire(import.meta.url).resolve("@pi-permissions/sandbox");
}

/**
 * The code that the programs run outside the sandbox: Node, this package and sandbox-runtime. An installed package
 * stands for all of its `node_modules`, because a file planted anywhere there could be loaded as a dependency.
 */
export function programFiles(): string[] {
  const entry = packageEntry();
  const runtime = createRequire(entry).resolve("@anthropic-ai/sandbox-runtime/package.json");
  const packages = [join(entry, "../.."), dirname(runtime)];
  return [
    ...new Set([process.execPath, ...packages.map((path) => path.replace(/(?<=\/node_modules)\/.*/s, ""))]),
  ];
}

/** The command line that runs a file of `programs/`. */
export function commandFor(name: "relay" | "runtime" | "restore"): string[] {
  const entry = packageEntry();
  return [process.execPath, "--no-warnings", join(dirname(entry), "programs", name + extname(entry))];
}

export function startProgram<Theirs extends Methods>(
  name: "relay" | "runtime",
  { directory, methods, enter = (argv) => argv }: ProgramOptions,
): Program<Theirs> {
  const cwd = join(directory, "empty");
  mkdirSync(cwd, { recursive: true });
  const [command = "", ...args] = enter(commandFor(name));
  // With no variables, NODE_OPTIONS cannot load other code. In a group of its own, it does not get a terminal's Ctrl-C.
  const child = spawn(command, args, {
    cwd,
    env: {},
    detached: true,
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  // Node adds a listener for each server whose connections are handed to the child.
  child.setMaxListeners(0);
  const send = openChannel<Theirs>(child, methods);

  let said = "";
  child.stderr?.setEncoding("utf8").on("data", (text) => (said = (said + text).slice(-2000)));
  child.on("error", (error) => (said = error.message));

  let failure: Error | undefined;
  const onEnd = new Set<(failure: Error) => void>();
  const closed = new Promise<void>((resolve) =>
    child.on("close", (code, signal) => {
      failure = new Error(`The sandbox's ${name} process has ended (${signal ?? code}). ${said}`.trim());
      for (const reject of onEnd) reject(failure);
      resolve();
    }),
  );

  function keepOwnerAlive(needed: boolean): void {
    for (const handle of [child, child.channel, child.stderr as Socket | null])
      handle?.[needed ? "ref" : "unref"]();
  }
  keepOwnerAlive(false);

  function whileRunning<Result>(work: () => Promise<Result>): Promise<Result> {
    if (failure) return Promise.reject(failure);
    const { promise, resolve, reject } = Promise.withResolvers<Result>();
    onEnd.add(reject);
    keepOwnerAlive(true);
    work().then(resolve, reject);
    return promise.finally(() => {
      onEnd.delete(reject);
      keepOwnerAlive(onEnd.size > 0);
    });
  }

  return {
    pid: child.pid,
    call: (method, argument, socket) => whileRunning(() => send(method, argument, socket)),
    failure: () => failure,
    async stop() {
      child.kill("SIGKILL");
      await whileRunning(() => closed).catch(() => {});
    },
  };
}
