import type { Word } from "../../analysis.ts";
import { concat, display, startOf, unknown } from "../../partial.ts";
import type { Inner, WordUse } from "../behaviour.ts";
import { dropsData, marked, script, scriptsIn, usedAs } from "../facts.ts";
import { has, lastValue, valuesOf } from "../options.ts";
import { EXACT, type Facts, PATHLESS, type RowCall, type Table } from "../row.ts";
import { baseName, isAbsolute, isKnown } from "../words.ts";
import { excluding } from "./archives.ts";
import { remoteSql } from "./databases.ts";
import { isDirectory, pathInside } from "./files.ts";

function decoded(use: WordUse): WordUse {
  if (!isKnown(use.word)) return use;
  const word = use.word.replace(/%([0-7][\da-f])/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return { ...use, word };
}

function remoteName(url: Word): Word {
  return isKnown(url) ? baseName(url.replace(/[?#].*/s, "")) : unknown(display(url), "name");
}

function curl(call: RowCall): Facts {
  const urls = [...call.operands, ...valuesOf(call, "--url")];
  const directory = lastValue(call, "--output-dir");
  const inDirectory = (name: Word): Word => (directory === undefined ? name : concat([directory, "/", name]));
  const remoteNames = has(call, "-O") ? urls.map(remoteName) : [];
  const saved = [...valuesOf(call, "-o"), ...remoteNames].filter((word) => word !== "-");
  const forms = valuesOf(call, "-F").map((field) => (isKnown(field) ? field.replace(/;.*/s, "") : field));
  const uses = [
    ...marked(urls, /^file:(?:\/\/(?:localhost)?)?/i, has(call, "-T") ? "overwrite" : "read").map(decoded),
    ...marked(valuesOf(call, "-d", "-H", "-w"), /^@/, "read"),
    ...marked(valuesOf(call, "--data-urlencode"), /^[^=@]*@/, "read"),
    ...marked(forms, /^[^=]*=[@<]/, "read"),
    ...marked(valuesOf(call, "-b").filter(isKnown), /^(?![^=]*=)/, "read"),
    ...usedAs(saved.map(inDirectory), "overwrite"),
  ];
  const deletes = display(lastValue(call, "-X") ?? "").toUpperCase() === "DELETE";
  return { uses, ...(deletes ? dropsData(urls.map(display).join(" ")) : {}) };
}

function wget(call: RowCall): Facts {
  if (has(call, "-O", "--spider")) return {};
  const directory = lastValue(call, "-P") ?? ".";
  return {
    uses: call.operands.map((url) => ({ word: pathInside(directory, remoteName(url)), use: "write" })),
  };
}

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

const SSH_VALUES = "BbcDeEFIiJLlmOoPpQRSWw";

/** Options may follow the host too, and the remote command starts at the next word that is not one. */
function hostLast(args: readonly Word[]): readonly Word[] {
  const skip = (from: number): number => {
    let at = from;
    while (/^-[^-]/.test(startOf(args[at] ?? ""))) {
      const letters = [...startOf(args[at] ?? "").slice(1)];
      const takesNext = letters.findIndex((letter) => SSH_VALUES.includes(letter)) === letters.length - 1;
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

const SSH_FILES = "-i=read -F=read -o= -J= -c= -l=";

/** Programs that talk to other machines. None is read-only: a request can carry data out or change it there. */
export const NETWORK: Table = {
  curl: {
    options: `[#046BfgGiIjJkLlnNqRsSvZ] --silent --show-error --fail --fail-with-body --location --insecure --include --head
      --verbose --compressed --get --globoff --no-buffer --http1.1 --http2 --create-dirs --progress-bar --no-progress-meter
      -X,--request= -H,--header,--proxy-header= -d,--data,--data-binary,--data-ascii,--json= --data-raw= --form-string=
      --data-urlencode,--url-query,--variable= -F,--form= -w,--write-out= -b,--cookie= -u,--user= -A,--user-agent= -e,--referer=
      -m,--max-time= --connect-timeout= --retry= --retry-delay= --max-redirs= -r,--range= -x,--proxy= --resolve= --proto=
      -C,--continue-at= --request-target= --url= -o,--output= --output-dir= -O,--remote-name,--remote-name-all
      -T,--upload-file=read -K,--config=read -E,--cert=read --key=read --cacert=read --netrc-file=read --unix-socket=unknown
      -c,--cookie-jar=overwrite -D,--dump-header=overwrite --trace,--trace-ascii,--stderr,--libcurl,--etag-save=overwrite`,
    facts: curl,
  },
  wget: {
    options: `[cdkmNpqrSv] -nv -nc -nd -np -nH --quiet --spider --no-check-certificate --header= --method= --post-data= --body-data=
      -U,--user-agent= -T,--timeout= -t,--tries= -l,--level= -A,--accept= -R,--reject= -I= -X= -e,--execute=guess -P,--directory-prefix=
      -O,--output-document=overwrite -o,--output-file=overwrite -a,--append-output=write -i,--input-file=read
      --post-file,--body-file,--load-cookies,--config=read --save-cookies=overwrite`,
    facts: wget,
  },
  "ssh autossh mosh": {
    ...PATHLESS,
    options: `${SSH_FILES} -E=write -S=guess -B= -b= -D= -e= -I=read -L= -m= -O= -P= -p= -Q= -R= -W= -w=`,
    ordered: true,
    normalise: hostLast,
    facts: (call) => ({ ...sshSettings(call), ...remoteSql(call.operands) }),
    byName: { ssh: EXACT },
  },
  scp: { options: `${SSH_FILES} [346ABCOpqRrTv] -P= -S=guess -X=`, facts: scp },
  sftp: { ...PATHLESS, options: `${SSH_FILES} -P= -b=read`, facts: sshSettings },
  rsync: {
    options: `[bcdDEgHhiklmopPqRStuvWxXz] -a,--archive -r,--recursive -n,--dry-run,--list-only -L,--copy-links -e,--rsh=
      --delete,--del,--delete-before,--delete-during,--delete-delay,--delete-after,--delete-excluded --remove-source-files
      --exclude= --include= -f,--filter= --exclude-from,--include-from,--files-from,--password-file=read --log-file=write
      --link-dest,--compare-dest,--copy-dest=read --backup-dir=write -T,--temp-dir=write --rsync-path= --chmod= --chown=
      --info= --port= --timeout= --bwlimit= --max-size= --min-size= --suffix= --progress --verbose --compress --stats`,
    facts: rsync,
    ...EXACT,
  },
  "ssh-keygen": { options: "-f=unknown -t= -b= -C= -N= -P= -F= -R= -E=" },
  "ping ping6 traceroute host nslookup whois telnet ssh-keyscan": PATHLESS,
  dig: { ...PATHLESS, options: "-f=read -k=read" },
  "nc netcat ncat": {
    ...PATHLESS,
    options: "-U,--unixsock -e,--exec,-c,--sh-exec= -o,--output=overwrite -w= -p= -s= -q= -i= -x=",
    operands: (call) => (has(call, "-U") ? "unknown" : "text..."),
    facts: (call) => ({ runs: scriptsIn(call, "-e") }),
  },
};
