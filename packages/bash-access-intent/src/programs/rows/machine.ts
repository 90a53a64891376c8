import type { Word } from "../../analysis.ts";
import { display, startOf } from "../../partial.ts";
import { dropsData, printsName, printsNumber, scriptsIn, shellOrCommand } from "../facts.ts";
import { has, valuesOf } from "../options.ts";
import { EXACT, type Facts, INERT, PATHLESS, type RowCall, type Table } from "../row.ts";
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

const TMUX: Table = {
  "ls list-sessions list-windows lsw list-panes lsp list-clients has has-session show-options show": {
    ...INERT,
    readOnly: isOneQuery,
  },
  "capture-pane capturep display-message display": {
    ...INERT,
    options: "-p -t= -S= -E= -F= -b= -c= -d= !-I",
    readOnly: (call) => has(call, "-p") && isOneQuery(call),
  },
  "new new-session new-window neww split-window splitw respawn-pane run run-shell": {
    ...PATHLESS,
    options: "-c=inspect -e= -F= -l= -n= -p= -s= -t= -x= -y=",
    ordered: true,
    facts: startsPane,
  },
  "send send-keys kill-session kill-window kill-pane kill-server select-window select-pane rename-window set-buffer":
    PATHLESS,
};

export const MACHINE: Table = {
  "ps pstree id groups uname uptime free vm_stat sw_vers printenv getconf tty who w logname lscpu lsblk netstat":
    INERT,
  whoami: { ...INERT, prints: printsUser },
  "which whereis type times help umask ulimit": INERT,
  "pgrep pidof": {
    ...INERT,
    options: "-a,-l,--list-name,--list-full",
    facts: (call) => (has(call, "-l") ? {} : printsNumber(call)),
  },
  "kill pkill killall": { ...PATHLESS, ...EXACT },
  "disown clear reset sync pbcopy pbpaste": PATHLESS,
  lsof: { ...INERT, options: "-i=? -p= -c= -u= -s=? -t !-D=", operands: "guess..." },
  ss: { ...INERT, options: "!-K,--kill -D,--diag=overwrite -F,--filter=read" },
  hostname: {
    options: "[adfiIsA] --fqdn --short !-F,--file=read !-b,--boot",
    readOnly: (call) => call.operands.length === 0,
  },
  "date gdate": {
    options:
      "[jnRu] --utc --rfc-email -I,--iso-8601=? --rfc-3339= -d,--date= -v= -z= -r,--reference=guess -f,--file=guess !-s,--set=",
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
    readOnly: (call) => has(call, "-l"),
    facts: (call) => (has(call, "-r") ? dropsData("the crontab") : {}),
  },
  "mkfs mkfs.ext4 mkfs.xfs mkfs.vfat mkswap wipefs blkdiscard": {
    operands: "guess...",
    facts: (call) => dropsData(`the file system on ${display(call.operands.at(-1) ?? "a device")}`),
    byName: { "mkfs mkfs.ext4 mkfs.xfs mkfs.vfat": EXACT },
  },
  tmux: { options: "[2u] -L= -S=guess !-f=read", subcommands: TMUX },
};
