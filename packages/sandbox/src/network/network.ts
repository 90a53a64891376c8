import type { Environment } from "../backend.ts";
import { programFiles, startProgram } from "../child/start.ts";
import type { AllowHost, Destination, Plan } from "../plan.ts";
import type { RelayMethods, RelayOwnerMethods } from "../programs/relay.ts";
import { startForwards } from "./forwards.ts";
import { createProxy } from "./proxy.ts";
import { createPausedServer } from "./sockets.ts";

/** The session's ports of the relay and of the proxy behind it. Linux gives out none this high by itself. */
const RELAY_PORT = 61_080;
const PROXY_PORT = 61_081;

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
  readonly env: Environment;
}

/** One call's use of the network. */
export interface CallNetwork {
  /** Variables that send the call's programs to the proxy, under the call's own name. */
  readonly env: Readonly<Record<string, string>>;
  /** The code that the network runs outside the sandbox, which no command may change. */
  readonly readOnly: readonly string[];
  /**
   * Gives the destinations that were refused or are still waiting. The call's name at the proxy and its `hostPorts`
   * go on working for as long as `hasProcesses` says that it has left a process in the background.
   */
  finish(hasProcesses: () => boolean): Promise<readonly Destination[]>;
}

export interface Network {
  /** Rejects if the network cannot be set up. */
  forCall(plan: Plan, allowHost: AllowHost): Promise<CallNetwork>;
  isAlive(): boolean;
  close(): Promise<void>;
}

/** Connects a session's network namespace to the machine. Nothing starts before the first call. */
export function createNetwork(session: NetworkSession): Network {
  let network: Network | undefined;
  return {
    async forCall(plan, allowHost) {
      network ??= startNetwork(session);
      return network.forCall(plan, allowHost);
    },
    isAlive: () => network?.isAlive() ?? true,
    close: async () => network?.close(),
  };
}

function startNetwork({ enter, directory, env }: NetworkSession): Network {
  const readOnly = programFiles();
  const proxy = createProxy(directory, env);
  const proxyServer = createPausedServer(proxy.accept);
  const methods: RelayOwnerMethods = { machineListens: (port) => forwards.machineListens(port) };
  const relay = startProgram<RelayMethods>("relay", { directory, methods, enter });
  const forwards = startForwards(relay, [RELAY_PORT, PROXY_PORT]);
  const ready = relay.call("listen", { host: "127.0.0.1", port: PROXY_PORT }).then((server) => {
    proxyServer.listen(server);
    return relay.call("serve", { port: RELAY_PORT, proxyPort: PROXY_PORT });
  });

  return {
    async forCall(plan, allowHost) {
      await ready;
      let isInUse = () => true;
      const call = proxy.forCall(allowHost, () => isInUse());
      await forwards.hold(plan.hostPorts ?? [], () => isInUse());
      return {
        // Even the loopback goes to the relay, which knows whether a port is the session's or the machine's.
        env: call.env(RELAY_PORT, ""),
        readOnly,
        async finish(hasProcesses) {
          isInUse = hasProcesses;
          // The caller may send the user to a new server at once.
          await forwards.update();
          return call.refused();
        },
      };
    },
    isAlive: () => !relay.failure(),
    async close() {
      proxyServer.close();
      await Promise.all([forwards.close(), relay.stop(), proxy.close()]);
    },
  };
}
