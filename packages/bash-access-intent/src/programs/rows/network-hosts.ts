/** The hosts that ssh, the programs built on it, and netcat contact. */
import type { NetworkHost, Word } from "../../analysis.ts";
import { display, startOf, trim } from "../../partial.ts";
import { hiddenHosts, hostsAt, isUrl, portOf, remoteHosts } from "../hosts.ts";
import { possibleOperands } from "../indirect.ts";
import { has, lastValue, valuesOf } from "../options.ts";
import type { RowCall } from "../row.ts";
import { isKnown } from "../words.ts";

const SSH_PORT = 22;
const RSYNC_PORT = 873;

/** The values that `-o` gives to one of ssh's settings. */
function setting(call: RowCall, name: RegExp): Word[] {
  return valuesOf(call, "-o").flatMap((word) => {
    const [lead = "", key = ""] = /^\s*(\w+)[=\s]+/.exec(startOf(word)) ?? [];
    return name.test(key) ? [trim(word, lead.length)] : [];
  });
}

/** The hosts that `read` finds with the call's port, and those that its options put in their place or before them. */
function overSsh(
  call: RowCall,
  portOption: string,
  read: (port: number | undefined) => NetworkHost[],
): NetworkHost[] {
  // ssh keeps the first value that it is given.
  const port = portOf([...valuesOf(call, portOption), ...setting(call, /^port$/i)][0], SSH_PORT);
  const jumps = [...valuesOf(call, "-J"), ...setting(call, /^proxyjump$/i)]
    .flatMap((word): Word[] => (isKnown(word) ? word.split(",") : [word]))
    .filter((word) => word !== "none");
  return [
    ...read(port),
    ...setting(call, /^hostname$/i).flatMap((word) => hostsAt(word, port)),
    ...jumps.flatMap((word) => hostsAt(word, SSH_PORT)),
  ];
}

export function sshHosts(call: RowCall): NetworkHost[] {
  if (has(call, "-G", "-Q", "-V")) return [];
  const targets = possibleOperands(call).flatMap((operands) => operands.slice(0, 1));
  return overSsh(call, "-p", (port) => targets.flatMap((word) => hostsAt(word, port)));
}

export function scpHosts(call: RowCall): NetworkHost[] {
  return overSsh(call, "-P", (port) => call.operands.flatMap((word) => remoteHosts(word, port)));
}

/** The host of sftp may stand alone, or before a path. */
export function sftpHosts(call: RowCall): NetworkHost[] {
  return overSsh(call, "-P", (port) =>
    call.operands.flatMap((word) => (display(word).includes(":") ? remoteHosts : hostsAt)(word, port)),
  );
}

export function isRsyncDaemon(word: Word): boolean {
  return isUrl(word) || /^(?:[^/:[]|\[[^\]/]*\])*::/.test(startOf(word));
}

export function rsyncHosts(call: RowCall): NetworkHost[] {
  const shell = display(lastValue(call, "-e") ?? "");
  const sshPort = portOf(/\s(?:-p\s*|-o\s*port[= ])(\S+)/i.exec(shell)?.[1], SSH_PORT);
  const daemonPort = portOf(lastValue(call, "--port"), RSYNC_PORT);
  return call.operands.flatMap((word) => remoteHosts(word, isRsyncDaemon(word) ? daemonPort : sshPort));
}

/** For a program whose operands are a host and its ports. */
export function hostAndPorts(call: RowCall, otherwise?: number): NetworkHost[] {
  const [host = "", ...ports] = call.operands;
  const each = ports.length > 0 ? ports.map((port) => portOf(port)) : [otherwise];
  // If an unlisted option took the first operand, the next one is the host.
  const next = call.unknownArgs.includes(host) && ports.length > 1 ? hostsAt(ports[0] ?? "", each[1]) : [];
  return [...each.flatMap((port) => hostsAt(host, port)), ...next, ...hiddenHosts(call)];
}

export function netcatHosts(call: RowCall): NetworkHost[] {
  if (has(call, "-l", "-U")) return [];
  return [...hostAndPorts(call), ...valuesOf(call, "-x", "--proxy").flatMap((proxy) => hostsAt(proxy, 1080))];
}

/** socat's addresses, such as `TCP:host:80,fork`. */
export function socatHosts({ operands }: RowCall): NetworkHost[] {
  return operands.flatMap((word) => {
    const lead = /^(?:tcp|udp|sctp|ssl|openssl|proxy|socks)[\d]?a?(?:-(?:connect|sendto))?:/i.exec(
      startOf(word),
    );
    if (!lead) return [];
    const address = trim(word, lead[0].length);
    const isProxy = /^(?:proxy|socks)/i.test(lead[0]);
    if (!isKnown(address)) return hostsAt(address);
    const [plain = ""] = address.split(",", 1);
    return isProxy ? plain.split(/:(.*)/s, 2).flatMap((part) => hostsAt(part)) : hostsAt(plain);
  });
}
