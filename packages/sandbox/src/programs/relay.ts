/**
 * Runs in the session's network namespace, where it opens the sockets that its owner cannot.
 *
 * Commands have it as their proxy. It connects a request for one of the session's own servers itself, and hands
 * every other to the real proxy, so it decides nothing about the outside.
 */
import { createServer, type Socket } from "node:net";
import { channelToOwner } from "../child/channel.ts";
import { asLastResponse, type ProxyRequest, parseProxyRequest, readHead } from "../network/http.ts";
import { connectToAny, copy, forwardToLoopback, joinSockets, listen } from "../network/sockets.ts";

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

async function route(client: Socket, proxyPort: number): Promise<void> {
  const sent = await readHead(client);
  if (sent === "") return void client.destroy();
  const request = parseProxyRequest(sent);
  if (request?.loopback.length) {
    const server = await connectToAny(request.loopback, request.port);
    if (server) return sendToServer(client, server, request);
    if (!(await callOwner("machineListens", request.port))) return failToConnect(client, request);
  }
  const proxy = await connectToAny(["127.0.0.1"], proxyPort);
  if (!proxy) return void client.destroy();
  proxy.write(request?.forProxy ?? sent, "latin1");
  joinSockets(client, proxy);
}

async function sendToServer(client: Socket, server: Socket, request: ProxyRequest): Promise<void> {
  server.write(request.forServer, "latin1");
  copy(client, server);
  const opening = request.isTunnel
    ? "HTTP/1.1 200 Connection Established\r\n\r\n"
    : asLastResponse(await readHead(server));
  client.write(opening, "latin1");
  copy(server, client);
}

/** A script that waits for its server to start must see a failure, and not a page. Nobody is asked. */
function failToConnect(client: Socket, { isTunnel }: ProxyRequest): void {
  if (isTunnel) client.end("HTTP/1.1 502 Connection Refused\r\n\r\n").resume();
  else client.resetAndDestroy();
}
