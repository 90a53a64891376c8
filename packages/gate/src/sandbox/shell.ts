/** Joins a gate's plans to a sandbox, for a host that starts its shell commands itself. */
import { shellQuote } from "@pi-permissions/bash-access-intent";
import type { Destination, Plan, Sandbox, SandboxStatus } from "@pi-permissions/sandbox";
import type { Assessment } from "../assessment.ts";
import type { Environment } from "../host/host.ts";
import type { PlanOptions, ProjectSandbox } from "./project.ts";

/** A shell as the host would start it outside the sandbox. */
export interface ShellProcess {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env?: Environment | undefined;
}

export interface ContainOptions extends PlanOptions {
  /**
   * Decides each connection to a host. A text refuses it, and is among the notes for the agent. `ended` aborts when
   * the call ends, which a background process may outlive.
   */
  allowHost?(destination: Destination, ended: AbortSignal): boolean | string | Promise<boolean | string>;
}

/** A call that is ready to run. Give `command` to `/bin/sh -c`, with exactly the environment `env`. */
export interface ContainedCall {
  readonly command: string;
  readonly env: Readonly<Record<string, string>>;
  /** Takes the command's output, in which `finish` looks for signs of a block. */
  record(output: Uint8Array): void;
  /**
   * Call this however the command has ended. Without an exit code, as after a time-out or an abort, all that the
   * command started is killed. It resolves to the notes for the agent.
   */
  finish(exitCode: number | null | undefined): Promise<string[]>;
}

export interface ShellSandbox {
  /** Whether the platform is supported and the programs are there. It starts nothing, so `start` may still fail. */
  isInstalled(): Promise<boolean>;
  /** Starts the sandbox unless it runs. It suits the gate's `sandboxStatus` option. */
  start(): Promise<SandboxStatus>;
  /** Takes a call whose asks were all approved. If it rejects, the call must not run. */
  prepare(assessment: Assessment, shell: ShellProcess, options?: ContainOptions): Promise<ContainedCall>;
  /** Ends every process that a call started. Nothing can be prepared afterwards. */
  close(): Promise<void>;
}

const KEPT_OUTPUT_BYTES = 64 * 1024;
const KEPT_REFUSALS = 5;
const SESSION_ENDED =
  "The sandbox ended during this call, and so did every process in it. The next call starts a new one.";

/** The last argument is the agent's command. It goes in a variable, as quotes could make it too long for the kernel. */
function forShell(
  argv: readonly string[],
  env: ContainedCall["env"],
): Pick<ContainedCall, "command" | "env"> {
  const words = argv.slice(0, -1).map(shellQuote).join(" ");
  return {
    command: `set -- "$PI_LAST_ARGUMENT"; unset PI_LAST_ARGUMENT; exec ${words} "$1"`,
    env: { ...env, PI_LAST_ARGUMENT: argv.at(-1) ?? "" },
  };
}

/** It loads and starts nothing until it is used. */
export function createShellSandbox(gate: { readonly sandbox: ProjectSandbox }): ShellSandbox {
  const planner = gate.sandbox;
  let opening: Promise<Sandbox> | undefined;
  let isClosed = false;
  const open = async (): Promise<Sandbox> => {
    if (isClosed) throw new Error("The session has ended.");
    opening ??= Promise.all([import("@pi-permissions/sandbox"), planner.untrusted()]).then(
      ([{ createSandbox }, untrusted]) => createSandbox({ untrusted }),
    );
    return opening;
  };
  const unfinished = new Set<Plan>();
  const finishPlan = async (plan: Plan): Promise<string | undefined> =>
    unfinished.delete(plan) ? planner.finish(plan) : undefined;

  return {
    isInstalled: async () => (await import("@pi-permissions/sandbox")).checkSandbox().kind === "ready",
    start: async () => (await open()).start(),
    async prepare(assessment, { argv, cwd, env }, { allowHost, ...options } = {}) {
      const [sandbox, plan] = await Promise.all([open(), planner.plan(assessment, options)]);
      const running = new AbortController();
      const refusals = new Set<string>();
      const decide = async (destination: Destination): Promise<boolean> => {
        const answer = await allowHost?.(destination, running.signal);
        if (typeof answer === "string" && refusals.size < KEPT_REFUSALS) refusals.add(answer);
        return answer === true;
      };
      unfinished.add(plan);
      const call = { allowHost: decide, env, restoreIfKilled: planner.guardsOf(plan) };
      const prepared = await sandbox.prepare(plan, call).catch(async (error) => {
        await finishPlan(plan);
        if (error.code === "E2BIG") error.message += ` ${(await import("./crowded.ts")).adviceOnSize(plan)}`;
        throw error;
      });
      let tail = Buffer.alloc(0);
      return {
        ...forShell(prepared.wrap(argv, cwd), prepared.env),
        record(output) {
          tail = Buffer.concat([tail, output]).subarray(-KEPT_OUTPUT_BYTES);
        },
        async finish(exitCode) {
          // The plan is finished even if the sandbox has died, since the command may have changed git's files before.
          const ended = await prepared.finish({ kill: typeof exitCode !== "number" }).catch(() => undefined);
          const reasons = [...refusals];
          running.abort();
          const takenBack = await finishPlan(plan);
          const note = planner.noteFor(plan, { ...ended, output: tail.toString(), exitCode, cwd });
          return [ended?.sessionEnded && SESSION_ENDED, takenBack, note, ...reasons].filter(
            (text) => text !== undefined,
          );
        },
      };
    },
    async close() {
      isClosed = true;
      await (await opening?.catch(() => undefined))?.close();
      // The host may exit before it finishes a call that was still running.
      await Promise.allSettled([...unfinished].map(finishPlan));
      planner.close();
    },
  };
}
