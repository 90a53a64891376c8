/** What each platform implements. */
import type { Guard } from "./guards.ts";
import type { AllowHost, Destination, Plan } from "./plan.ts";
import type { Unavailable } from "./status.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface PrepareOptions {
  /** Asked about each host that the command contacts. Without it, all are refused. */
  readonly allowHost?: AllowHost | undefined;
  /** The command's environment, to which the plan's variables are added. The default is the sandbox's. */
  readonly env?: Environment | undefined;
  /** On Linux, these are put back if this process is killed or the sandbox is closed before the call has finished. */
  readonly restoreIfKilled?: readonly Guard[] | undefined;
}

export interface Finished {
  /** Where the command tried to connect, and was not allowed to. */
  readonly refusedHosts: readonly Destination[];
  /** Set on Linux if the session ended before the call had finished. */
  readonly sessionEnded?: true;
}

/** One call that is ready to run under its plan. */
export interface Prepared {
  /** Gives the program and arguments that run `argv` in `cwd`, inside the sandbox. */
  wrap(argv: readonly string[], cwd: string): string[];
  /**
   * The whole environment to start the wrapped command with. Add nothing to it: its first programs run outside the
   * sandbox, where a variable such as `LD_PRELOAD` or `BASH_ENV` could load a file that a command wrote.
   */
  readonly env: Readonly<Record<string, string>>;
  /** Call this when the command has ended. `kill` also ends all that it started, as a time-out or an abort should. */
  finish(options?: { readonly kill?: boolean | undefined }): Promise<Finished>;
}

export interface BackendOptions {
  /** An empty, private and real directory. It is removed after `close`, and commands must not see its parent. */
  readonly directory: string;
  /** The real paths of the places that no program of the sandbox's own may come from. */
  readonly untrusted: readonly string[];
  readonly env: Environment;
}

/** A started sandbox, in which a real command has run. */
export interface Backend {
  readonly kind: "ready";
  /** Once this is false the backend is closed, and the next call starts another. */
  isAlive(): boolean;
  /** The plan is valid, and already hides the parent of the backend's directory. */
  prepare(plan: Plan, options: PrepareOptions & { readonly env: Environment }): Promise<Prepared>;
  /** Ends every process that a call started. */
  close(): Promise<void>;
}

export type StartBackend = (options: BackendOptions) => Promise<Backend | Unavailable>;
