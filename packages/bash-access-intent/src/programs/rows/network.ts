import type { NetworkHost, Word } from "../../analysis.ts";
import { display, startOf } from "../../partial.ts";
import type { Inner, WordUse } from "../behaviour.ts";
import { marked, script, scriptsIn, usedAs } from "../facts.ts";
import { hostsAt, isOverSsh } from "../hosts.ts";
import { afterTarget, asLogin, asScripts } from "../indirect.ts";
import { ACTION, dropsData } from "../losses.ts";
import { SSH_KEYS } from "../needs.ts";
import { has, valuesOf } from "../options.ts";
import { EXACT, type Facts, PATHLESS, type RowCall, type Table } from "../row.ts";
import { isAbsolute, isKnown } from "../words.ts";
import { excluding } from "./archives.ts";
import { remoteSql } from "./databases.ts";
import { isDirectory, pathInside } from "./files.ts";
import {
  hostAndPorts,
  isRsyncDaemon,
  netcatHosts,
  rsyncHosts,
  scpHosts,
  sftpHosts,
  socatHosts,
  sshHosts,
} from "./network-hosts.ts";

/** The settings given with `-o` that name a local file or command. */
function sshSettings(call: RowCall): { uses: WordUse[]; runs: Inner[] } {
  const settings = valuesOf(call, "-o");
  const commands = marked(settings, /^(?:Proxy|Local|KnownHosts)Command[= ]+/i, "read").filter(
    ({ word }) => word !== "none",
  );
  return {
    uses: [
      ...marked(settings, /^(?:Identity|Certificate)File[= ]+/i, "read"),
      ...marked(settings, /^UserKnownHostsFile[= ]+/i, "write"),
    ],
    runs: commands.map(({ word }) => script(word)),
  };
}

function ssh(call: RowCall): Facts {
  // With these options, standard input is data and no shell is started.
  const { mayRun = [] } = has(call, "-N", "-W", "-O", "-s", "-G") ? {} : afterTarget(asLogin)(call);
  const configured = marked(valuesOf(call, "-o"), /^RemoteCommand[= ]+/i, "read").map(({ word }) => word);
  return {
    ...sshSettings(call),
    ...remoteSql(call.operands),
    mayRun: [...mayRun, ...asScripts(call, configured)],
  };
}

const SSH_VALUES = "BbcDeEFIiJLlmOoPpQRSWw";

/** Options may follow the host too, and the remote command starts at the next word that is not one. */
function hostLast(args: readonly Word[], withValue = SSH_VALUES): readonly Word[] {
  const skip = (from: number): number => {
    let at = from;
    while (/^-[^-]/.test(startOf(args[at] ?? ""))) {
      const letters = [...startOf(args[at] ?? "").slice(1)];
      const takesNext = letters.findIndex((letter) => withValue.includes(letter)) === letters.length - 1;
      at += isKnown(args[at]) && takesNext ? 2 : 1;
    }
    return at;
  };
  const host = skip(0);
  const command = skip(host + 1);
  return args.toSpliced(command, 0, ...args.slice(host, host + 1)).toSpliced(host, 1);
}

export function isLocal(word: Word): boolean {
  const colon = /^[^/:]+:/;
  if (isKnown(word) || word.prefix.includes("/"))
    return !colon.test(startOf(word)) || isAbsolute(startOf(word));
  return !/^[^/]*:/.test(word.prefix + word.suffix);
}

/** The local path that each source is copied to. There is none if the destination is remote. */
function localTargets(call: RowCall, sources: readonly Word[], destination: Word, spreads: boolean): Word[] {
  if (!isLocal(destination)) return [];
  if (!isDirectory(call, destination) && sources.length === 1) return [destination];
  return sources.map((source) => {
    const path = isKnown(source) && !isLocal(source) ? source.slice(source.indexOf(":") + 1) : source;
    return spreads && display(path).endsWith("/") ? destination : pathInside(destination, path);
  });
}

function scp(call: RowCall): Facts {
  const { uses, runs } = sshSettings(call);
  const sources = call.operands.slice(0, -1);
  const recursive = has(call, "-r");
  const read = usedAs(sources.filter(isLocal), "read", { recursive });
  const written = usedAs(localTargets(call, sources, call.operands.at(-1) ?? ".", false), "overwrite", {
    recursive,
  });
  return { uses: [...uses, ...read, ...written], runs };
}

function rsync(call: RowCall): Facts {
  const sources = call.operands.length > 1 ? call.operands.slice(0, -1) : call.operands;
  const destination = call.operands.length > 1 ? call.operands.at(-1) : undefined;
  const dry = has(call, "-n") || destination === undefined;
  const recursive = has(call, "-r", "-a", "--files-from");
  const filter = excluding(has(call, "--include", "-f") ? [] : valuesOf(call, "--exclude"), has(call, "-L"));
  const taken = has(call, "--remove-source-files") ? "move" : "read";
  const read = usedAs(sources.filter(isLocal), dry ? "inspect" : taken, { recursive, filter });
  // Plain `ssh` with options that name no file is what rsync would run anyway.
  const runs = valuesOf(call, "-e")
    .filter((shell) => !/^ssh(?: -p ?\d+)?$/.test(display(shell)))
    .map((shell) => script(shell));
  if (destination === undefined) return { uses: read, runs };
  const deletes = has(call, "--delete") && !dry;
  const use = dry ? "inspect" : deletes ? "delete" : "overwrite";
  const written = usedAs([...new Set(localTargets(call, sources, destination, true))], use, { recursive });
  return {
    uses: [...read, ...written],
    runs,
    ...(deletes && !isLocal(destination) ? dropsData(display(destination)) : {}),
  };
}

/** For a program whose options are not listed. The host is its last operand that is not a number. */
function lastHost({ operands }: RowCall, port?: number): NetworkHost[] {
  return hostsAt(operands.findLast((word) => !/^\d+(?:\.\d+)?$/.test(display(word))) ?? "", port);
}

const SSH_FILES = "-i=read -F=read -o= -J= -c= -l=";

/** Programs that talk to other machines. No request is read-only, since it can carry data out or change it there. */
const SSH_OPTIONS = `${SSH_FILES} [1246AaCfGgKkMNnqsTtVvXxYy] -E=write -S=guess -B= -b= -D= -e= -I=read -L= -m= -O= -P= -p= -Q= -R= -W= -w=`;

export const NETWORK: Table = {
  "ssh autossh mosh": {
    ...PATHLESS,
    options: SSH_OPTIONS,
    ordered: true,
    normalise: hostLast,
    facts: ssh,
    hosts: sshHosts,
    needs: SSH_KEYS,
    byName: {
      ssh: { ...EXACT, help: "-V" },
      autossh: { options: `${SSH_OPTIONS} -M=`, normalise: (args) => hostLast(args, `${SSH_VALUES}M`) },
    },
  },
  scp: {
    options: `${SSH_FILES} [346ABCOpqRrTv] -P= -S=guess -X=`,
    facts: scp,
    hosts: scpHosts,
    needs: SSH_KEYS,
  },
  sftp: {
    ...PATHLESS,
    options: `${SSH_FILES} -P= -b=read`,
    facts: sshSettings,
    hosts: sftpHosts,
    needs: SSH_KEYS,
  },
  rsync: {
    options: `[bcdDEgHhiklmopPqRStWxX] -u,--update -v,--verbose -z,--compress -a,--archive -r,--recursive -n,--dry-run,--list-only -L,--copy-links -e,--rsh=
      --delete,--del,--delete-before,--delete-during,--delete-delay,--delete-after,--delete-excluded --remove-source-files
      --exclude= --include= -f,--filter= --exclude-from,--include-from,--files-from,--password-file=read --log-file=write
      --link-dest,--compare-dest,--copy-dest=read --backup-dir=write -T,--temp-dir=write --rsync-path= --chmod= --chown=
      --info= --port= --timeout= --bwlimit= --max-size= --min-size= --suffix= --progress --stats`,
    facts: rsync,
    hosts: rsyncHosts,
    needs: ({ operands }) =>
      operands.some((word) => isOverSsh(word) && !isRsyncDaemon(word)) ? SSH_KEYS : undefined,
    help: "--version --help",
    ...EXACT,
  },
  "ssh-keygen": { options: "-f=unknown -t= -b= -C= -N= -P= -F= -R= -E=" },
  "ssh-add ssh-copy-id": { ...ACTION, needs: SSH_KEYS },
  "host nslookup whois": PATHLESS,
  "ping ping6 traceroute": { ...PATHLESS, hosts: lastHost },
  telnet: { ...PATHLESS, hosts: (call) => hostAndPorts(call, 23) },
  "ssh-keyscan": { ...PATHLESS, hosts: (call) => lastHost(call, call.args.includes("-p") ? undefined : 22) },
  socat: { ...ACTION, hosts: socatHosts },
  dig: {
    ...PATHLESS,
    options: "-f=read -k=read",
    hosts: ({ operands }) => marked(operands, /^@/, "read").flatMap(({ word }) => hostsAt(word, 53)),
  },
  "nc netcat ncat": {
    ...PATHLESS,
    options:
      "-U,--unixsock -e,--exec,-c,--sh-exec= -o,--output=overwrite -w= -p= -s= -q= -i= -x= -X= --proxy= -l,--listen [46knuvzN]",
    hosts: netcatHosts,
    operands: (call) => (has(call, "-U") ? "unknown" : "text..."),
    facts: (call) => ({ runs: scriptsIn(call, "-e") }),
  },
};
