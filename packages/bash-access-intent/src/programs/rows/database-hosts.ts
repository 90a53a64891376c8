/** The servers that database clients contact. */
import type { NetworkHost, Word } from "../../analysis.ts";
import { startOf } from "../../partial.ts";
import { compileGrammar, type Grammar } from "../grammar.ts";
import { hostsAt, isUrl, portOf, unknownHost } from "../hosts.ts";
import { type Arguments, lastValue, parse, valuesOf } from "../options.ts";
import type { Row, RowCall } from "../row.ts";
import { isKnown } from "../words.ts";

interface Client {
  /** The options that take a value, with `--host`, `--port`, `--socket` and `--uri` under those names. */
  readonly options: string;
  readonly port: number;
  /** The variable that names the host if no option does. */
  readonly variable?: string;
  /** Without a host the client connects to this machine over TCP, and not to a socket. */
  readonly defaultsToTcp?: boolean;
  /** The first operand may be a connection string. */
  readonly takesUri?: boolean;
}

/** The hosts in `postgres://a,b:5433/db?host=c`, or in `host=a port=5433`. */
function connectionHosts(word: Word, port: number | undefined): NetworkHost[] {
  if (!isKnown(word)) return isUrl(word) ? hostsAt(word) : word.gap === "any" ? [unknownHost(word)] : [];
  const values = (name: string): string[] =>
    [...word.matchAll(new RegExp(`(?:^|[\\s?&])${name} ?= ?'?([^\\s&']*)`, "g"))].map(
      ([, value = ""]) => value,
    );
  const [, scheme = "", addresses = ""] = /^([\w+]+):\/\/(?:[^/?]*@)?([^/?]*)/.exec(word) ?? [];
  const usual = scheme.endsWith("+srv") ? undefined : portOf(values("port").at(-1), port);
  return [addresses, ...values("host(?:addr)?")].flatMap((list) => listedHosts(list, usual));
}

/** A list may name several servers, and a path is the directory of a socket. */
function listedHosts(list: Word, port: number | undefined): NetworkHost[] {
  const names = isKnown(list) ? list.split(",") : [list];
  return names.filter((name) => !/^(?:\/|%2f)/i.test(startOf(name))).flatMap((name) => hostsAt(name, port));
}

function serversOf(client: Client, parsed: Arguments): NetworkHost[] {
  const port = portOf(lastValue(parsed, "--port"), client.port);
  const operands = client.takesUri ? parsed.operands.filter((word, at) => at === 0 || isUrl(word)) : [];
  const hosts = [
    ...valuesOf(parsed, "--host").flatMap((list) => listedHosts(list, port)),
    ...[...valuesOf(parsed, "--uri"), ...operands].flatMap((word) => connectionHosts(word, port)),
  ];
  const isDefault = hosts.length === 0 && client.defaultsToTcp && lastValue(parsed, "--socket") === undefined;
  return isDefault ? hostsAt("localhost", port) : hosts;
}

/** The fields that the programs of one database share, whatever other options each of them has. */
function connects(client: Client): Row {
  let grammar: Grammar | undefined;
  const { variable } = client;
  const hosts = (call: RowCall): NetworkHost[] => {
    grammar ??= compileGrammar(client.options);
    if (call.args.length === 1 && /^(?:--help|--version|-V)$/.test(startOf(call.args[0] ?? ""))) return [];
    const named = serversOf(client, parse(grammar, call.args, {}));
    // The value of an inherited variable is never shown.
    const inherited = variable !== undefined && /^[^/]/.test(call.env?.[variable] ?? "");
    return named.length === 0 && inherited ? [unknownHost(`$${variable}`)] : named;
  };
  return {
    hosts,
    needs: (call) => (hosts(call).length === 0 ? "the database's socket" : undefined),
    ...(variable && { hostVariables: variable }),
  };
}

export const POSTGRES: Row = connects({
  options: `-h,--host= -p,--port= -d,--dbname,--uri= -U,--username= -c,--command= -f,--file= -o,--output= -v,--set,--variable=
    -P,--pset= -F= -R= -L,--log-file=`,
  port: 5432,
  variable: "PGHOST",
  takesUri: true,
});

/** In these programs, `-c` and the like are switches. */
export const POSTGRES_TOOL: Row = connects({
  options: "-h,--host= -p,--port= -d,--dbname,--uri= -U,--username= --file= -F,--format= -j,--jobs=",
  port: 5432,
  variable: "PGHOST",
  takesUri: true,
});

export const MYSQL: Row = connects({
  options: "-h,--host= -P,--port= -S,--socket= -u,--user= -p,--password=? -D,--database= --execute=",
  port: 3306,
  variable: "MYSQL_HOST",
});

export const REDIS: Row = connects({
  options: "-h,--host= -p,--port= -s,--socket= -u,--uri= -a,--pass= -n=",
  port: 6379,
  defaultsToTcp: true,
});

export const MONGO: Row = connects({
  options: "-h,--host= --port= --uri= -u,--username= -p,--password= --eval= -f,--file=",
  port: 27017,
  defaultsToTcp: true,
  takesUri: true,
});
