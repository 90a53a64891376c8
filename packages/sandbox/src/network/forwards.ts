import type { Server } from "node:net";
import type { Program } from "../child/start.ts";
import type { RelayMethods } from "../programs/relay.ts";
import { listeningPorts, socketCount } from "./listening.ts";
import { closeAll, createPausedServer, forwardToLoopback, listen, listenOnLoopback } from "./sockets.ts";

/** The kernel does not announce a new server, so the session is checked this often. */
const CHECK_EVERY_MS = 200;

/** The ports that lead from the session's loopback to the machine's, and the other way. */
export interface Forwards {
  /** Makes ports of the machine reachable inside, for as long as a call that needs them is in use. */
  hold(ports: readonly number[], isInUse: () => boolean): Promise<void>;
  /** Opens and closes forwards now, rather than at the next check. */
  update(): Promise<void>;
  /** Whether a server of the machine's own has this port. */
  machineListens(port: number): Promise<boolean>;
  close(): Promise<void>;
}

/** `reserved` are the session's ports on which the sandbox itself listens. */
export function startForwards(relay: Program<RelayMethods>, reserved: readonly number[]): Forwards {
  const holds = new Set<{ ports: readonly number[]; isInUse(): boolean }>();
  const toMachine = new Map<number, Server[]>();
  const toSession = new Map<number, Server[]>();
  let isClosed = false;

  async function listenInSession(host: string, port: number): Promise<Server> {
    const server = await relay.call("listen", { host, port });
    return createPausedServer((client) => forwardToLoopback(client, port)).listen(server);
  }

  function listenOnMachine(host: string, port: number): Promise<Server> {
    const server = createPausedServer((client) =>
      relay.call("forward", port, client).catch(() => client.destroy()),
    );
    return listen(server, host, port);
  }

  async function portsOfSession(): Promise<number[]> {
    const ownSockets = reserved.length + [...toMachine.values()].flat().length;
    if (isClosed || relay.failure() || !relay.pid || socketCount(relay.pid) <= ownSockets) return [];
    const ports = await listeningPorts(relay.pid);
    return [...ports].filter((port) => !reserved.includes(port) && !toMachine.has(port));
  }

  // One update runs at a time, so that a forward is never taken for a server and forwarded back.
  let lastUpdate = Promise.resolve();
  function update(): Promise<void> {
    lastUpdate = lastUpdate.then(async () => {
      for (const hold of holds) if (isClosed || !hold.isInUse()) holds.delete(hold);
      const held = [...holds].flatMap(({ ports }) => ports);
      await keepOpen(toMachine, held, listenInSession);
      await keepOpen(toSession, await portsOfSession(), listenOnMachine);
    });
    return lastUpdate;
  }

  const timer = setTimeout(() => update().then(() => isClosed || timer.refresh()), CHECK_EVERY_MS).unref();

  return {
    async hold(ports, isInUse) {
      if (ports.length === 0) return;
      holds.add({ ports, isInUse });
      await update();
    },
    update,
    machineListens: async (port) => !toSession.has(port) && (await listeningPorts("self")).has(port),
    close() {
      isClosed = true;
      clearTimeout(timer);
      return update();
    },
  };
}

/** Opens and closes servers until `open` has the wanted ports. One that is taken is left for the next time. */
async function keepOpen(
  open: Map<number, Server[]>,
  wanted: readonly number[],
  listenAt: (host: string, port: number) => Promise<Server>,
): Promise<void> {
  for (const [port, servers] of open) {
    if (wanted.includes(port)) continue;
    closeAll(servers);
    open.delete(port);
  }
  for (const port of wanted) {
    if (open.has(port)) continue;
    const servers = await listenOnLoopback((host) => listenAt(host, port));
    if (servers.length > 0) open.set(port, servers);
  }
}
