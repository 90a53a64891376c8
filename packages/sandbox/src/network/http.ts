/**
 * The little that the relay knows of HTTP. It changes only the heads, so a server gets a request as it was written.
 *
 * A proxy's client would send its next request on the same connection, whichever host that is for. So both sides
 * are told that a connection carries one request.
 */
import { isIPv4, type Socket } from "node:net";
import { isSocks, LOOPBACK, readUntil } from "./sockets.ts";

/** A request to an HTTP proxy. Its texts are all that the client has sent so far, with a byte in each character. */
export interface ProxyRequest {
  readonly isTunnel: boolean;
  readonly port: number;
  /** The addresses to try inside the session. There are none unless the request is for the loopback. */
  readonly loopback: readonly string[];
  readonly forProxy: string;
  readonly forServer: string;
}

interface Message {
  readonly line: string;
  readonly headers: readonly string[];
  readonly rest: string;
}

const END_OF_HEAD = "\r\n\r\n";
const LONGEST_HEAD = 1 << 20;
const TUNNEL = /^CONNECT (\S+) HTTP\/1\.[01]$/;
const PLAIN = /^(\S+) http:\/\/([^\s/?]+)\/?(\S*) (HTTP\/1\.[01])$/i;

/** Reads at least the head of a message, or the opening of SOCKS. */
export async function readHead(socket: Socket): Promise<string> {
  const isEnough = (bytes: Buffer) =>
    isSocks(bytes) || bytes.includes(END_OF_HEAD) || bytes.length > LONGEST_HEAD;
  return (await readUntil(socket, isEnough)).toString("latin1");
}

/** Gives nothing for a kind of request that only the real proxy understands. */
export function parseProxyRequest(text: string): ProxyRequest | undefined {
  const message = parse(text);
  if (!message) return undefined;
  const [, tunnelTo] = TUNNEL.exec(message.line) ?? [];
  const [, method, authority = tunnelTo, path, version] = PLAIN.exec(message.line) ?? [];
  const url = authority === undefined ? null : URL.parse(`http://${authority}`);
  if (!url) return undefined;
  const target = { port: Number(url.port || 80), loopback: loopbackAddresses(url.hostname) };
  if (tunnelTo) return { ...target, isTunnel: true, forProxy: text, forServer: message.rest };

  const last = message.headers.some((header) => /^upgrade:/i.test(header)) ? message : asLast(message);
  const headers = last.headers.filter((header) => !/^proxy-(?:authorization|connection):/i.test(header));
  const forServer = format({ ...last, line: `${method} /${path} ${version}`, headers });
  return { ...target, isTunnel: false, forProxy: format(last), forServer };
}

/** Some servers close the connection when they are asked to, but do not say so, and the client would use it again. */
export function asLastResponse(text: string): string {
  const message = parse(text);
  return message && /^HTTP\/1\.[01] [2-5]/.test(message.line) ? format(asLast(message)) : text;
}

function parse(text: string): Message | undefined {
  const end = text.indexOf(END_OF_HEAD);
  if (end < 0) return undefined;
  const [line = "", ...headers] = text.slice(0, end).split("\r\n");
  return { line, headers, rest: text.slice(end + END_OF_HEAD.length) };
}

function format({ line, headers, rest }: Message): string {
  return [line, ...headers].join("\r\n") + END_OF_HEAD + rest;
}

function asLast(message: Message): Message {
  const others = message.headers.filter((header) => !/^connection:/i.test(header));
  return { ...message, headers: [...others, "Connection: close"] };
}

function loopbackAddresses(hostname: string): readonly string[] {
  if (/(?:^|\.)localhost\.?$/.test(hostname)) return LOOPBACK;
  if (isIPv4(hostname)) return /^127\.|^0\.0\.0\.0$/.test(hostname) ? [hostname] : [];
  return /^\[(::1?|::ffff:7f\w\w:\w+)\]$/.exec(hostname)?.slice(1) ?? [];
}
