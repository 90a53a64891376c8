/** The hosts that the HTTP clients contact: those of their URLs, and those that options put in between. */
import type { NetworkHost, Word } from "../../analysis.ts";
import { concat, display, startOf, trim } from "../../partial.ts";
import { hiddenHosts, hostsAt, portOf, unknownHost } from "../hosts.ts";
import { has, lastValue, valuesOf } from "../options.ts";
import type { RowCall } from "../row.ts";
import { isKnown } from "../words.ts";
import { expandGlob } from "./curl-syntax.ts";

const PROXY_PORT = 1080;

/** The fields of `--resolve` and `--connect-to`, where an IPv6 address stands in brackets. */
const ROUTE = /^(?:\[[^\]]*\]|[^:]*):([^:]*):(.*)$/s;

/** `host:port:address,address` sends the connections to a host to these addresses. */
function resolved(route: Word): NetworkHost[] {
  if (!isKnown(route)) return [unknownHost(route)];
  const [, port, addresses = ""] = ROUTE.exec(route) ?? [];
  return addresses.split(",").flatMap((address) => hostsAt(address, portOf(port)));
}

/** `host:port:other:port` sends them to another host or port. An empty field keeps the URL's. */
function redirected(route: Word, hosts: readonly NetworkHost[]): NetworkHost[] {
  if (!isKnown(route)) return [unknownHost(route)];
  const [, , target = ""] = ROUTE.exec(route) ?? [];
  return hosts.flatMap((host) => {
    if (!target.startsWith(":")) return hostsAt(target, host.kind === "known" ? host.port : undefined);
    return host.kind === "known" ? { ...host, port: portOf(target.slice(1), host.port) } : [];
  });
}

export function curlHosts(call: RowCall): NetworkHost[] {
  const given = [...call.operands, ...valuesOf(call, "--url")];
  const urls = has(call, "-g") && !has(call, "--next") ? given : given.flatMap(expandGlob);
  const scheme = lastValue(call, "--proto-default");
  const port = scheme === undefined ? 80 : scheme === "https" ? 443 : undefined;
  const isOverSocket = has(call, "--unix-socket") && !has(call, "--next");
  const hosts = isOverSocket ? [] : urls.flatMap((url) => hostsAt(url, port));
  return [
    ...hosts,
    ...valuesOf(call, "-x", "--preproxy", "--socks5", "--doh-url").flatMap((proxy) =>
      hostsAt(proxy, PROXY_PORT),
    ),
    ...valuesOf(call, "--resolve").flatMap(resolved),
    ...valuesOf(call, "--connect-to").flatMap((route) => redirected(route, hosts.slice(0, 16))),
    ...valuesOf(call, "-K").map(listedIn),
    ...hiddenHosts(call),
  ];
}

function listedIn(file: Word): NetworkHost {
  return unknownHost(`the URLs in ${file === "-" ? "standard input" : display(file)}`);
}

export function wgetHosts(call: RowCall): NetworkHost[] {
  const settings = valuesOf(call, "-e").flatMap((setting) => {
    const proxy = /^\s*(?:https?|ftp)[-_]?proxy\s*=\s*/i.exec(startOf(setting))?.[0];
    if (proxy !== undefined) return hostsAt(trim(setting, proxy.length), 80);
    return /^\s*input\s*=/i.test(startOf(setting)) || !startOf(setting).includes("=")
      ? listedIn(setting)
      : [];
  });
  return [
    ...call.operands.flatMap((url) => hostsAt(url, 80)),
    ...settings,
    ...valuesOf(call, "-i", "--config").map(listedIn),
    ...hiddenHosts(call),
  ];
}

/** `:3000/x` is short for `localhost:3000/x`, and a proxy is written as `https:http://proxy`. */
export function httpieHosts(call: RowCall, url: Word, port: number): NetworkHost[] {
  if (has(call, "--offline")) return [];
  const target = startOf(url).startsWith("://") ? trim(url, "://".length) : url;
  const proxies = valuesOf(call, "--proxy").map((proxy) => trim(proxy, startOf(proxy).indexOf(":") + 1));
  return [
    ...hostsAt(/^:(?!:)/.test(startOf(target)) ? concat(["localhost", target]) : target, port),
    ...proxies.flatMap((proxy) => hostsAt(proxy)),
    ...hiddenHosts(call),
  ];
}
