/** Reads the host and the port from a URL or an address, for the rows that fill `Behaviour.hosts`. */
import type { NetworkHost, Word } from "../analysis.ts";
import { display, isNumeric, startOf } from "../partial.ts";
import { compileGrammar, type Grammar } from "./grammar.ts";
import { mayAddWords, parse } from "./options.ts";
import type { RowCall } from "./row.ts";
import { isKnown } from "./words.ts";

const DEFAULT_PORTS: ReadonlyMap<string, number> = new Map(
  Object.entries({
    "http ws": 80,
    "https wss": 443,
    "ssh scp sftp": 22,
    "socks4 socks4a socks5 socks5h": 1080,
    "postgres postgresql": 5432,
    "redis rediss": 6379,
    ftp: 21,
    ftps: 990,
    git: 9418,
    mongodb: 27017,
    mysql: 3306,
    rsync: 873,
    smtp: 25,
    smtps: 465,
    telnet: 23,
  }).flatMap(([schemes, port]) => schemes.split(" ").map((scheme) => [scheme, port] as const)),
);

/** curl accepts from one to three slashes after the scheme. */
const SCHEME = /^([a-z][a-z\d+.-]*):\/{1,3}/i;
const URL_START = /^[a-z][a-z\d+.-]*:\/\//i;
/** The start of `user@host:path`, as scp, rsync and git write a path on another machine. */
const REMOTE_PATH = /^(?:[^/:@]*@)*(?:\[[^\]/]+\]|[^/:@[]+)(?=:)/;

/** The variables that make most clients connect through a proxy. */
export const PROXY_VARIABLES = "http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY";

export function unknownHost(word: Word): NetworkHost {
  return { kind: "unknown", source: isKnown(word) ? word : word.sources.join("") };
}

export function isUrl(word: Word): boolean {
  return URL_START.test(startOf(word));
}

/** The port that an option gives, or `otherwise` without one. A range, a name or an unknown word gives none. */
export function portOf(word: Word | undefined, otherwise?: number): number | undefined {
  if (word === undefined || word === "") return otherwise;
  return isKnown(word) && /^\d+$/.test(word) && Number(word) < 65_536 ? Number(word) : undefined;
}

/** The host in a URL or in `user@host:port/path`. `port` applies if the word has neither a port nor a scheme. */
export function hostsAt(word: Word, port?: number): NetworkHost[] {
  const [lead = "", scheme] = SCHEME.exec(startOf(word)) ?? [];
  const protocol = scheme?.toLowerCase().replace(/^(?:git|hg|svn|sparse)\+/, "");
  if (word === "" || protocol === "file" || protocol === "unix") return [];
  const authority = authorityOf(word, lead.length);
  // Programs disagree on whether a backslash ends the host.
  if (authority === undefined || authority.includes("\\")) return [unknownHost(word)];
  const address = authority.slice(authority.lastIndexOf("@") + 1);
  const [, name = address, given] = /^(\[.*\]|[^:]*)(?::([^:]*))?$/s.exec(address) ?? [];
  const host = normalised(name);
  if (host === undefined) return [unknownHost(word)];
  return [{ kind: "known", host, port: portOf(given, protocol ? DEFAULT_PORTS.get(protocol) : port) }];
}

/** The text between the scheme and the path. It is undefined if a gap could change the host, as `@other` would. */
function authorityOf(word: Word, start: number): string | undefined {
  const rest = startOf(word).slice(start);
  if (mayAddWords(word) && !/[/?#]/.test(rest)) return undefined;
  const [authority = ""] = rest.split(/[/?#]/, 1);
  if (isKnown(word) || authority !== rest) return authority;
  const isPort = isNumeric(word) && /:\d*$/.test(rest) && /^\d*(?:[/?#]|$)/.test(word.suffix);
  // The letter stands for the digits, so that the port is not known.
  return isPort ? `${rest}n` : undefined;
}

/** The URL parser gives each spelling of a host one form, such as `127.0.0.1` for `0x7f.1`. */
function normalised(name: string): string | undefined {
  const bare = name.replace(/^\[|\]$/g, "");
  const url = bare.includes(":") ? `http://[${bare.split("%", 1)[0]}]` : `http://${bare}`;
  return URL.canParse(url) ? new URL(url).hostname.replace(/^\[|[\].]$/g, "") : undefined;
}

/** The host in a URL or in `user@host:path`. A local path has none. */
export function remoteHosts(word: Word, port: number | undefined): NetworkHost[] {
  if (isUrl(word)) return hostsAt(word);
  const remote = REMOTE_PATH.exec(startOf(word))?.[0];
  if (remote !== undefined) return hostsAt(remote, port);
  const isLocal =
    isKnown(word) || word.prefix.includes("/") || (word.gap !== "any" && !word.suffix.includes(":"));
  return isLocal ? [] : [unknownHost(word)];
}

/** Whether a word is written as a place that is reached over ssh. */
export function isOverSsh(word: Word): boolean {
  const text = display(word);
  return isUrl(word) ? /^[a-z+]*ssh[a-z+]*:/i.test(text) : REMOTE_PATH.test(text) && !/^[^/:]*::/.test(text);
}

/** A word that splits may add any option or address. */
export function hiddenHosts({ args }: RowCall): NetworkHost[] {
  return args.filter(mayAddWords).map(unknownHost);
}

/**
 * For a program whose `options`, such as `"--registry= -i,--index-url="`, take a server's address under any
 * subcommand. Operands that match `urls` are fetched too.
 */
export function serversIn(
  options: string,
  urls?: (call: RowCall) => boolean,
): (call: RowCall) => NetworkHost[] {
  let grammar: Grammar | undefined;
  return (call) => {
    grammar ??= compileGrammar(options);
    const parsed = parse(grammar, call.args, {});
    // A value may also be a directory, or the name of a server in the user's settings.
    const servers = parsed.options.flatMap(({ values }) => values).filter(mayBeServer);
    const fetched = urls?.(call) ? parsed.operands.flatMap(packageHosts) : [];
    return [...servers.flatMap((word) => hostsAt(withoutName(word))), ...fetched];
  };
}

function mayBeServer(word: Word): boolean {
  if (/^[./~]/.test(startOf(word))) return false;
  return !isKnown(word) || /^(?:localhost$|[^/]*[.:])/.test(word);
}

/** A URL may follow the name of a package or an index: `name@https://…`, `name @ git+ssh://…`, `name=https://…`. */
function withoutName(word: Word): Word {
  const name = /^@?[\w./[\],-]+ ?[@=] ?(?=[a-z+]+:\/\/)/i.exec(startOf(word))?.[0] ?? "";
  return isKnown(word) ? word.slice(name.length) : { ...word, prefix: word.prefix.slice(name.length) };
}

function packageHosts(given: Word): NetworkHost[] {
  const word = withoutName(given);
  return isUrl(word) || startOf(word).startsWith("git@") ? remoteHosts(word, 22) : [];
}

export function distinctHosts(hosts: readonly NetworkHost[]): NetworkHost[] {
  return [...new Map(hosts.map((host) => [JSON.stringify(host), host])).values()];
}
