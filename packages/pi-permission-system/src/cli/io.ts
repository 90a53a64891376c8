import type { AssessOptions, Gate } from "@pi-permissions/gate";
import type { SessionState } from "@pi-permissions/judge";
import type { SandboxStatus } from "@pi-permissions/sandbox";
import type { Line, Paint } from "./report.ts";

/** How a command talks to its user, who is at a shell or in a session of pi. */
export interface CommandIo {
  /** What the user types before a command. */
  readonly name: string;
  /** The gate through which changes are made. In pi it is the session's own. */
  gate(): Promise<Gate>;
  /** Present in pi: the session's active agent and its grants. */
  readonly sessionOptions?: AssessOptions | undefined;
  /** Present in pi, once the user has sent a message: the turn that the session's checkpoints belong to. */
  readonly turn?: string | undefined;
  /** Present in pi. */
  judgeState?(): Promise<SessionState>;
  /** Present in pi, if the config has a sandbox: whether the session's own works. */
  readonly sandboxStatus?: (() => Promise<SandboxStatus>) | undefined;
  /** A model gave the command, so it may change nothing. */
  readonly byAgent: boolean;
  readonly paint?: Paint | undefined;
  print(text: string): void;
  printError(text: string): void;
  /** `undefined` clears the progress line. */
  progress(text: string | undefined): void;
  /** Absent where nobody can answer. */
  readonly confirm?: ((question: string, details: readonly Line[]) => Promise<boolean>) | undefined;
  /** Resolves to the index of the chosen option. Absent where there is no menu. */
  readonly choose?: ((title: string, options: readonly string[]) => Promise<number | undefined>) | undefined;
}

export function requireHuman(io: CommandIo, action = "change its own policy"): void {
  if (io.byAgent) throw new Error(`An agent cannot ${action}. Run this command yourself.`);
}
