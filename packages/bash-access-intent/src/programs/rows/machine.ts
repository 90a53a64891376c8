import type { Word } from "../../analysis.ts";
import { display, startOf } from "../../partial.ts";
import { printsName, printsNumber, scriptsIn, shellOrCommand } from "../facts.ts";
import { asCommand, asScripts } from "../indirect.ts";
import { dropsData } from "../losses.ts";
import { has, valuesOf } from "../options.ts";
import { EXACT, type Facts, INERT, PATHLESS, type Row, type RowCall, type Table } from "../row.ts";
import { isKnown } from "../words.ts";
import { printsDate, printsUser } from "./printers.ts";

/** An operand that is not a format sets the clock, unless BSD's -j says not to. */
function onlyTellsTime(call: RowCall): boolean {
  return has(call, "-j") || call.operands.every((word) => startOf(word).startsWith("+"));
}

/** A `;` starts another tmux command, and `#(…)` in a format runs a shell. */
function isOneQuery({ args }: RowCall): boolean {
  return args.every((word) => isKnown(word) && !word.endsWith(";") && !word.includes("#("));
}

function startsPane(call: RowCall): Facts {
  const end = call.operands.indexOf(";");
  const words: readonly Word[] = call.operands.slice(0, end < 0 ? undefined : end);
  return words.length === 0 ? {} : { runs: [{ ...shellOrCommand(words), within: valuesOf(call, "-c") }] };
}

/**
 * The keys may reach a shell, which runs each line that is entered. They may as well reach any other program, so
 * only plain words count as a command, and other text is not reported as code that cannot be read.
 */
function typesLines(call: RowCall): Facts {
  const typed = (key: string): string => {
    if (/^(?:Enter|C-[jm])$/i.test(key)) return "\n";
    return key === "Space" ? " " : key.replace(/^[CM]-\w+$/, "");
  };
  const lines = call.operands.map(display).map(typed).join("").split("\n").slice(0, -1);
  return {
    mayRun: asScripts(
      call,
      lines.filter((line) => /^[\w ./=:@~&;|+-]+$/.test(line)),
    ),
  };
}

/** A rule on `kill -9` means every spelling of that signal. */
function kill(call: RowCall): Facts {
  const [program = "", ...args] = call.words;
  const length = /^(?:-s|-n|--signal)$/.test(display(args[0] ?? "")) ? 2 : 1;
  const signal = args.slice(0, length).map(display).join(" ");
  const isRespelt = signal !== "-9" && /^-(?:[sn] ?|-signal[ =])?(?:9|(?:SIG)?KILL)$/i.test(signal);
  return isRespelt ? { mayRun: asCommand(call, [program, "-9", ...args.slice(length)]) } : {};
}

const TMUX: Table = {
  "ls list-sessions list-windows lsw list-panes lsp list-clients has has-session show-options show": {
    ...INERT,
    options: "[aAgpqsvw] -t= -F= -f=",
    readOnly: isOneQuery,
  },
  "capture-pane capturep display-message display": {
    ...INERT,
    options: "[aCeJNpqT] -t= -S= -E= -F= -b= -c= -d= !-I",
    readOnly: (call) => has(call, "-p") && isOneQuery(call),
  },
  "new new-session new-window neww split-window splitw respawn-pane run run-shell": {
    ...PATHLESS,
    options: "-c=inspect -e= -F= -l= -n= -p= -s= -t= -x= -y=",
    ordered: true,
    facts: startsPane,
  },
  "send send-keys": { ...PATHLESS, options: "[FHKlMRX] -t= -c= -N=", ordered: true, facts: typesLines },
  "kill-session kill-window kill-pane kill-server select-window select-pane rename-window set-buffer":
    PATHLESS,
};

/** A query of the machine's state that has no option to change it. */
function query(options = ""): Row {
  return { ...INERT, options, noUnsafeOptions: true, help: "--help --version" };
}

export const MACHINE: Table = {
  "groups logname vm_stat": query(),
  whoami: { ...query(), prints: printsUser },
  id: query("[aFpP] -g,--group -G,--groups -n,--name -r,--real -u,--user -z,--zero -Z,--context"),
  uname: query(`-a,--all -s,--kernel-name -n,--nodename -r,--kernel-release -v,--kernel-version -m,--machine
    -p,--processor -i,--hardware-platform -o,--operating-system`),
  uptime: query("-p,--pretty -s,--since"),
  free: query("[bklvw] -m,--mebi -g,--gibi -h,--human -t,--total --bytes --kilo --mega --giga --si -s= -c="),
  sw_vers: { ...query("-productName -productVersion -buildVersion"), singleDash: true },
  lsb_release: query("-a,--all -c,--codename -d,--description -i,--id -r,--release -s,--short"),
  getconf: query("-a -v="),
  tty: query("-s,--silent,--quiet"),
  who: { ...query("[abdHlmpqrsTtuw] --all --boot --heading"), operands: "guess..." },
  w: query("[fhinsu]"),
  pstree: { ...INERT, options: "[aAcglnpsStTuU]" },
  lscpu: { ...INERT, options: "[abBcJxy] --json -e,--extended=? -p,--parse=? -C,--caches=?" },
  lsblk: { ...INERT, options: "[abdDfiJlmnOpPrsSt] --json --fs -o,--output= -e,--exclude= -x,--sort=" },
  netstat: { ...INERT, options: "[46aeilnoprstuvwxW] -f= --tcp --udp --listening --numeric --all --program" },
  findmnt: {
    ...INERT,
    options: `[AbDlnrR] -J,--json --noheadings --real -o,--output= -t,--types= -F,--tab-file=read -T,--target=name -M,--mountpoint=name`,
    operands: "name...",
  },
  vmstat: { ...INERT, options: "[adstw] -S,--unit=" },
  lslocks: { ...INERT, options: "[bnru] -J,--json -o,--output= -p,--pid=" },
  pwdx: INERT,
  sysctl: {
    ...INERT,
    options: "[ehnN]",
    readOnly: ({ operands }) => operands.every((word) => isKnown(word) && /^\w+(?:\.\w+)*$/.test(word)),
  },
  which: query("-a,--all -s"),
  whereis: query("[abmsu]"),
  "pgrep pidof": {
    ...INERT,
    options: `[qs] -a,-l,--list-name,--list-full -c,--count -f,--full -i,--ignore-case -n,--newest -o,--oldest -v,--inverse
      -x,--exact -d,--delimiter= -g,--pgroup= -G,--group= -P,--parent= -t,--terminal= -u,--euid= -U,--uid=`,
    facts: (call) => (has(call, "-l", "-d") ? {} : printsNumber(call)),
  },
  "kill killall": { ...PATHLESS, ...EXACT, facts: kill },
  pkill: { ...PATHLESS, ...EXACT, options: "-f,--full" },
  "disown clear reset sync": PATHLESS,
  "pbcopy pbpaste": { ...PATHLESS, needs: "the clipboard" },
  lsof: { ...INERT, options: "[abEKlnNPRtUVw] -i=? -F=? -s=? -p= -c= -d= -u= !-D=", operands: "guess..." },
  ss: {
    ...INERT,
    options: `[046eHimoOswx] -a,--all -l,--listening -n,--numeric -p,--processes -t,--tcp -u,--udp -f,--family= !-K,--kill
      -D,--diag=overwrite -F,--filter=read`,
  },
  hostname: {
    options: "[adfiIsA] --fqdn --short !-F,--file=read !-b,--boot",
    readOnly: (call) => call.operands.length === 0,
  },
  "date gdate": {
    options:
      "[jnRu] --utc --universal --rfc-email -I,--iso-8601=? --rfc-3339= -d,--date= -v= -z= -r,--reference=guess -f,--file=guess !-s,--set=",
    operands: "text...",
    help: "--help --version",
    readOnly: onlyTellsTime,
    facts: (call) =>
      call.operands.every((word) => isKnown(word) && !/^\+\/|\.\./.test(word)) ? printsName(call) : {},
    byName: { date: { prints: printsDate } },
  },
  "mount ifconfig": { operands: "guess...", readOnly: (call) => call.args.length === 0 },
  man: {
    ...PATHLESS,
    options: "-P,--pager= -l,--local-file",
    operands: "guess...",
    facts: (call) => ({ runs: scriptsIn(call, "-P") }),
  },
  crontab: {
    options: "-u= -l !-r !-e",
    operands: "read",
    needs: "the user's crontab",
    readOnly: (call) => has(call, "-l"),
    facts: (call) => (has(call, "-r") ? dropsData("the crontab") : {}),
  },
  "mkfs mkfs.ext4 mkfs.xfs mkfs.vfat mkswap wipefs blkdiscard": {
    operands: "guess...",
    facts: (call) => dropsData(`the file system on ${display(call.operands.at(-1) ?? "a device")}`),
    byName: { "mkfs mkfs.ext4 mkfs.xfs mkfs.vfat": EXACT },
  },
  tmux: { ...EXACT, help: "-V", options: "[2u] -L= -S=guess !-f=read", subcommands: TMUX },
};
