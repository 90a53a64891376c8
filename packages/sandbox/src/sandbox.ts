import { lstatSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, resolve } from "node:path";
import type { Backend, BackendOptions, Environment, Prepared, PrepareOptions } from "./backend.ts";
import { realPath } from "./disk.ts";
import { checkPlan, type Plan } from "./plan.ts";
import { currentPlatform } from "./platforms.ts";
import { type RunOptions, type RunResult, runPrepared } from "./run.ts";
import { type SandboxStatus, type Unavailable, unavailable } from "./status.ts";

export interface SandboxOptions {
  /** Where the sandbox makes a private directory, which it hides from commands. The default is the temp directory. */
  readonly directory?: string | undefined;
  /** The places that commands may write. The sandbox takes no program of its own from them. */
  readonly untrusted?: readonly string[] | undefined;
  /** Its `PATH` finds bubblewrap, and commands inherit it. The default is this process's environment. */
  readonly env?: Environment | undefined;
}

/** One session. Its calls share their processes and their loopback, and each has its own view of the files. */
export interface Sandbox {
  /** Starts the session unless it runs, and proves it with a real command. It never rejects, and a failure is final. */
  start(): Promise<SandboxStatus>;
  /** What the last start found. It is `undefined` until one has ended. */
  status(): SandboxStatus | undefined;
  /** For a caller that starts the process itself. It starts the session, and rejects if there can be none. */
  prepare(plan: Plan, options?: PrepareOptions): Promise<Prepared>;
  /** Runs a program with its arguments under a plan, and collects its output. */
  run(argv: readonly string[], plan: Plan, options?: RunOptions): Promise<RunResult>;
  /** Ends the session and every process in it, for good. That also happens when this process ends. */
  close(): Promise<void>;
}

type Started = { readonly kind: "ready"; readonly backend: Backend; readonly directory: string };

const READY: SandboxStatus = { kind: "ready" };
const CLOSED = unavailable("The sandbox has been closed.", "Create a new one.");
/** In a program that Bun has compiled, `process.execPath` is that program, so it must not be started as Node. */
const NOT_NODE = unavailable(
  "The sandbox needs Node, and this program runs on Bun.",
  "Install the program with npm, and run it with Node.",
);

function lookupOptions({
  untrusted = [],
  env = process.env,
}: SandboxOptions): Omit<BackendOptions, "directory"> {
  return { env, untrusted: untrusted.flatMap((place) => [resolve(place), realPath(place)]) };
}

/** Says whether the platform is supported and the programs are there. It runs nothing, so `start` may still fail. */
export function checkSandbox(options: SandboxOptions = {}): SandboxStatus {
  if (process.versions.bun) return NOT_NODE;
  const status = currentPlatform().check(lookupOptions(options));
  return status.kind === "ready" ? READY : status;
}

/** All of a user's sessions share one parent, so that hiding it hides each session from the others' commands. */
function makeDirectory(base: string): string {
  const uid = process.getuid?.();
  const parent = resolve(base, `pi-sandbox-${uid}`);
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const found = lstatSync(parent);
  if (!found.isDirectory() || found.uid !== uid)
    throw new Error(`${parent} is not a directory of this user's`);
  return mkdtempSync(`${realPath(parent)}/`);
}

async function startBackend(options: SandboxOptions): Promise<Started | Unavailable> {
  let directory: string | undefined;
  let result: Started | Unavailable;
  try {
    const status = checkSandbox(options);
    if (status.kind !== "ready") return status;
    directory = makeDirectory(options.directory ?? tmpdir());
    const backend = await currentPlatform().start({ ...lookupOptions(options), directory });
    if (backend.kind === "ready") return { kind: "ready", backend, directory };
    result = backend;
  } catch (error) {
    result = unavailable(
      `The sandbox could not start: ${(error as Error).message}.`,
      "Mend that, and start again.",
    );
  }
  if (directory) rmSync(directory, { recursive: true, force: true });
  return result;
}

async function stop(started: Started | Unavailable | undefined): Promise<void> {
  if (started?.kind !== "ready") return;
  await started.backend.close();
  rmSync(started.directory, { recursive: true, force: true });
}

/** Makes a sandbox, which does nothing until it is used. */
export function createSandbox(options: SandboxOptions = {}): Sandbox {
  // Each start or close waits for the one before it, so that calls made together share one session.
  let latest: Promise<Started | Unavailable | undefined> = Promise.resolve(undefined);
  let status: SandboxStatus | undefined;

  const advance = (next: (current: Awaited<typeof latest>) => Promise<Started | Unavailable>) => {
    const result = latest.then(next).then((started) => {
      status = started.kind === "ready" ? READY : started;
      return started;
    });
    latest = result;
    return result;
  };
  const running = () =>
    advance(async (current) => {
      if (current && (current.kind !== "ready" || current.backend.isAlive())) return current;
      await stop(current).catch(() => undefined);
      return startBackend(options);
    });

  const prepare: Sandbox["prepare"] = async (plan, call = {}) => {
    checkPlan(plan);
    const started = await running();
    if (started.kind !== "ready") throw new Error(`${started.cause} ${started.fix}`, { cause: started });
    const hidden = [...(plan.hidden ?? []), dirname(started.directory)];
    const env = call.env ?? options.env ?? process.env;
    return started.backend.prepare({ ...plan, hidden }, { ...call, env });
  };

  return {
    start: () => running().then((started) => (started.kind === "ready" ? READY : started)),
    status: () => status,
    prepare,
    async run(argv, plan, call = {}) {
      if (!Array.isArray(argv) || argv.length === 0)
        throw new TypeError("A command must be a list of a program and its arguments.");
      return runPrepared(await prepare(plan, call), argv, call);
    },
    close: async () => {
      await advance((current) => stop(current).then(() => CLOSED));
    },
  };
}
