/**
 * Runs in the session's network namespace, where it opens the sockets that its owner cannot.
 *
 * Commands have it as their proxy. It connects a request for one of the session's own servers itself, and hands
 * every other to the real proxy, so it decides nothing about the outside.
 */
import { createServer, type Socket } from "node:net";
import { channelToOwner } from "../network/channel.ts";
import { parseProxyRequest } from "../network/request.ts";
import {
  connectToAny,
  forwardToLoopback,
  isSocks,
  joinSockets,
  listen,
  readUntil,
} from "../network/sockets.ts";

const END_OF_HEAD = "\r\n\r\n";
const LONGEST_HEAD = 1 << 20;

const methods = {
  /** Opens a server in the session, for the owner to accept its connections. */
  listen: ({ host, port }: { host: string; port: number }) =>
    listen(
      createServer((tooEarly) => tooEarly.destroy()),
      host,
      port,
    ),
  /** Joins a connection from the machine to a server of the session. */
  forward: (port: number, client: Socket) => forwardToLoopback(client, port),
  async serve({ port, proxyPort }: { port: number; proxyPort: number }) {
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
      client.on("error", () => {});
      route(client, proxyPort).catch(() => client.destroy());
    });
    await listen(server, "127.0.0.1", port);
  },
};
export type RelayMethods = typeof methods;
export type RelayOwnerMethods = { machineListens(port: number): Promise<boolean> };

const callOwner = channelToOwner<RelayOwnerMethods>(methods);

async function route(client: Socket, proxyPort: number): Promise<unknown> {
  const bytes = await readUntil(
    client,
    (sent) => isSocks(sent) || sent.includes(END_OF_HEAD) || sent.length > LONGEST_HEAD,
  );
  if (!bytes) return client.destroy();
  const text = bytes.toString("latin1");
  const end = text.indexOf(END_OF_HEAD);
  const request = end < 0 ? undefined : parseProxyRequest(text.slice(0, end));

  const sendTo = (server: Socket | undefined, head?: string) => {
    if (!server) return client.destroy();
    server.write(head === undefined ? text : head + text.slice(end + END_OF_HEAD.length), "latin1");
    return joinSockets(client, server);
  };

  if (request?.loopback.length) {
    const server = await connectToAny(request.loopback, request.port);
    if (server && request.isTunnel) client.write(`HTTP/1.1 200 Connection Established${END_OF_HEAD}`);
    if (server) return sendTo(server, request.forServer);
    // A script that waits for its server to start must see a failed connection, and nobody should be asked.
    if (!(await callOwner("machineListens", request.port))) {
      return request.isTunnel
        ? client.end(`HTTP/1.1 502 Connection Refused${END_OF_HEAD}`).resume()
        : client.resetAndDestroy();
    }
  }
  return sendTo(await connectToAny(["127.0.0.1"], proxyPort), request?.forProxy);
}
