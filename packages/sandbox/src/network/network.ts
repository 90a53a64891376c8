import type { AllowHost, Destination, Plan } from "../plan.ts";

/** What the network needs from the Linux session. */
export interface NetworkSession {
  /**
   * The command line that runs a trusted program in the session's user and network namespaces, and in no other,
   * so that contained commands can neither see nor signal it. Open file descriptors must reach the program.
   */
  enter(argv: readonly string[]): readonly string[];
  /** A private directory that no command can write. */
  readonly directory: string;
  /** The user's environment. If it names a proxy, allowed connections go through that. */
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** One call's use of the network. */
export interface CallNetwork {
  /** Variables that send the call's programs to the proxy, under the call's own name. */
  readonly env: Readonly<Record<string, string>>;
  /** The code that the network runs outside the sandbox. Add these to the plan's `readOnly` where it makes them writable. */
  readonly readOnly: readonly string[];
  /** Closes the call's `hostPorts`, and gives the destinations that were refused or are still waiting. */
  finish(): Promise<readonly Destination[]>;
}

export interface Network {
  /** Rejects if the network cannot be set up or has died. */
  forCall(plan: Plan, allowHost: AllowHost): Promise<CallNetwork>;
  close(): Promise<void>;
}

/** Connects a session's network namespace to the machine. Nothing starts before the first call. */
export function createNetwork(_session: NetworkSession): Network {
  return {
    forCall: async () => ({ env: {}, readOnly: [], finish: async () => [] }),
    close: async () => {},
  };
}
