import { once } from "node:events";
import { connect, createServer, type Server, type Socket } from "node:net";
import { pipeline } from "node:stream";

export const LOOPBACK = ["127.0.0.1", "::1"] as const;

/** Connects to the first of the addresses that accepts. */
export async function connectToAny(hosts: readonly string[], port: number): Promise<Socket | undefined> {
  for (const host of hosts) {
    const socket = connect({ host, port, allowHalfOpen: true, noDelay: true });
    try {
      await once(socket, "connect");
      // It may fail while nothing else is listening to it. Whoever uses it sees it close.
      return socket.on("error", () => {});
    } catch {
      // The server may listen on the next address.
    }
  }
  return undefined;
}

/** Copies bytes and then the end. A failure of either socket closes both. */
export function copy(from: Socket, to: Socket): void {
  pipeline(from, to, () => {});
}

export function joinSockets(client: Socket, server: Socket): void {
  copy(client, server);
  copy(server, client);
}

/** Joins a connection to the same port on this process's loopback, or resets it if nothing listens there. */
export async function forwardToLoopback(client: Socket, port: number): Promise<void> {
  client.allowHalfOpen = true;
  client.on("error", () => {}).unref();
  const server = await connectToAny(LOOPBACK, port);
  if (server) joinSockets(client, server.unref());
  else client.resetAndDestroy();
}

/** A server that keeps no process alive, and reads nothing from a connection, so that it can be handed on whole. */
export function createPausedServer(onConnection: (socket: Socket) => void): Server {
  return createServer({ pauseOnConnect: true, allowHalfOpen: true, noDelay: true }, onConnection)
    .on("error", () => {})
    .unref();
}

export async function listen(server: Server, host: string, port: number): Promise<Server> {
  await once(server.listen({ host, port }), "listening");
  return server;
}

/**
 * Opens a server on both loopback addresses, or on neither if another program has one of them. To take only the
 * free one would divert that program's clients that ask for `localhost`. A machine without IPv6 gets one server.
 */
export async function listenOnLoopback(open: (host: string) => Promise<Server>): Promise<Server[]> {
  const servers: Server[] = [];
  for (const host of LOOPBACK) {
    try {
      servers.push(await open(host));
    } catch (error) {
      if (/EADDRNOTAVAIL|EAFNOSUPPORT/.test(String(error))) continue;
      closeAll(servers);
      return [];
    }
  }
  return servers;
}

/** Frees the ports at once. Connections that are open go on. */
export function closeAll(servers: readonly Server[]): void {
  for (const server of servers) server.close();
}

/** Reads until the bytes are enough or the other side ends, and leaves the rest unread. */
export function readUntil(socket: Socket, isEnough: (bytes: Buffer) => boolean): Promise<Buffer> {
  return new Promise((resolve) => {
    let bytes = Buffer.alloc(0);
    const stop = () => {
      socket.off("readable", read).off("end", stop).off("close", stop);
      resolve(bytes);
    };
    const read = () => {
      bytes = Buffer.concat([bytes, socket.read() ?? Buffer.alloc(0)]);
      if (bytes.length > 0 && isEnough(bytes)) stop();
    };
    socket.on("readable", read).on("end", stop).on("close", stop);
  });
}

/** A SOCKS client opens with the protocol's version, and an HTTP client with a letter. */
export function isSocks(bytes: Buffer): boolean {
  return bytes[0] === 5;
}
