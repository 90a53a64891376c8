import { isIPv4 } from "node:net";
import { LOOPBACK } from "./sockets.ts";

/** A request to an HTTP proxy, as far as the relay needs to know it. */
export interface ProxyRequest {
  readonly isTunnel: boolean;
  readonly port: number;
  /** The addresses to try inside the session. There are none unless the request is for the loopback. */
  readonly loopback: readonly string[];
  /** The head to send on to the proxy. */
  readonly forProxy: string;
  /** The head to send to the server itself. A tunnel has none. */
  readonly forServer: string;
}

const TUNNEL = /^CONNECT (\S+) HTTP\/1\.[01]$/;
const PLAIN = /^(\S+) http:\/\/([^\s/?]+)\/?(\S*) (HTTP\/1\.[01])$/i;

/** Reads the head of a request, up to its empty line. Gives nothing for a kind that only the proxy understands. */
export function parseProxyRequest(head: string): ProxyRequest | undefined {
  const [line = "", ...headers] = head.split("\r\n");
  const [, tunnelTo] = TUNNEL.exec(line) ?? [];
  const [, method, authority = tunnelTo, path, version] = PLAIN.exec(line) ?? [];
  const url = authority === undefined ? null : URL.parse(`http://${authority}`);
  if (!url) return undefined;
  const target = { port: Number(url.port || 80), loopback: loopbackAddresses(url.hostname) };
  if (tunnelTo) return { ...target, isTunnel: true, forProxy: headOf(line, headers), forServer: "" };

  // A client would send its next request on the same connection, whichever host that is for.
  const single = headers.some((header) => /^upgrade:/i.test(header))
    ? headers
    : [...headers.filter((header) => !/^connection:/i.test(header)), "Connection: close"];
  const withoutProxy = single.filter((header) => !/^proxy-(?:authorization|connection):/i.test(header));
  return {
    ...target,
    isTunnel: false,
    forProxy: headOf(line, single),
    forServer: headOf(`${method} /${path} ${version}`, withoutProxy),
  };
}

function headOf(line: string, headers: readonly string[]): string {
  return [line, ...headers, "", ""].join("\r\n");
}

function loopbackAddresses(hostname: string): readonly string[] {
  if (/(?:^|\.)localhost\.?$/.test(hostname)) return LOOPBACK;
  if (isIPv4(hostname)) return /^127\.|^0\.0\.0\.0$/.test(hostname) ? [hostname] : [];
  return /^\[(::1?|::ffff:7f\w\w:\w+)\]$/.exec(hostname)?.slice(1) ?? [];
}
