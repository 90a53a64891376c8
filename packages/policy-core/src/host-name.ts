/** The spellings of a host, and of a pattern on `network`. */

/** A host or a pattern of hosts, in its one spelling. An IPv6 address is in brackets. */
export interface HostAndPort {
  readonly host: string;
  /** Digits, or a pattern of them. */
  readonly port: string | undefined;
}

/** These all reach a server that listens on `localhost`. */
const LOCALHOST = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0", "[::]"];

/** Splits `host`, `host:port`, `::1` or `[::1]:port`. */
export function splitHost(text: string): HostAndPort {
  const [, host = text, port] = /^(\[.*\]|[^:]*):([^:]*)$/s.exec(text) ?? [];
  return { host: canonicalHost(host), port: port?.replace(/^0+(?=\d)/, "") };
}

/** Reads `host` or `host:port`. Returns undefined for anything else, such as a URL or a pattern. */
export function parseHost(text: string): { host: string; port?: number } | undefined {
  const { host, port } = splitHost(text);
  if (!/^(?:[\w-]+(?:\.[\w-]+)*|\[[\da-f:]+\])$/.test(host) || !URL.canParse(`http://${host}`))
    return undefined;
  if (port === undefined) return { host };
  return /^[1-9]\d*$/.test(port) && Number(port) <= 65_535 ? { host, port: Number(port) } : undefined;
}

/** Lower case, with no final dot, an international name in ASCII, and an address in its usual form. */
export function canonicalHost(written: string): string {
  const bracketed = written.includes(":") && !written.startsWith("[") ? `[${written}]` : written;
  const url = `http://${bracketed.replace(/%.*(?=\]$)/, "")}`;
  // A URL would take some of these for the end of the host, or for a user's name before it.
  const isParsed = !/[/\\?#@\s]|\]./.test(bracketed) && URL.canParse(url);
  const host = (isParsed ? new URL(url).hostname : bracketed.toLowerCase()).replace(/(?<=[^.])\.$/, "");
  const [, high, low] = /^\[::ffff:([\da-f]+):([\da-f]+)\]$/.exec(host) ?? [];
  return high && low ? canonicalHost(`0x${high}${low.padStart(4, "0")}`) : host;
}

/** Whether the host, in any spelling, is the machine itself. */
export function isLoopback(host: string): boolean {
  const canonical = canonicalHost(host);
  return LOCALHOST.includes(canonical) || /^127(?:\.\d+){3}$|\.localhost$/.test(canonical);
}

/** The names of a canonical host. A rule that matches one of them applies to it. */
export function namesOfHost(host: string): readonly string[] {
  return LOCALHOST.includes(host) ? LOCALHOST : [host];
}

export function joinHost(host: string, port: number | string | undefined): string {
  return port === undefined ? host : `${host}:${port}`;
}
