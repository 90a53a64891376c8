import type { Word } from "../../analysis.ts";
import { joinWords } from "../../partial.ts";
import { inputOf, script } from "../facts.ts";
import { has, valuesOf } from "../options.ts";
import { EXACT, type Facts, type Row, type RowCall, type Table } from "../row.ts";
import { runs, withAssignments, wrapper } from "./wrappers.ts";

function launcher(options: string, skip = 0): Row {
  return wrapper("wrapper", options, skip);
}

function flock(call: RowCall): Facts {
  const [lock, next, text] = call.operands;
  const uses = lock === undefined || next === undefined ? [] : [{ word: lock, use: "write" } as const];
  if ((next === "-c" || next === "--command") && text !== undefined)
    return { role: "wrapper", uses, runs: [script(text)] };
  return { ...runs(call, "wrapper", 1), uses };
}

function scripts(texts: readonly Word[]): Facts {
  return texts.length > 0 ? { role: "wrapper", runs: texts.map((text) => script(text)) } : {};
}

/** Programs that run a command traced, confined, locked, repeated or later. */
export const LAUNCHERS: Table = {
  ionice: launcher("-c,--class= -n,--classdata= -t,--ignore -p,--pid="),
  "taskset chrt": launcher("[abcfiopr] --cpu-list", 1),
  caffeinate: launcher("[dimsu] -t= -w="),
  "busybox toybox unbuffer chronic": { ...launcher("[pev]"), byName: { busybox: EXACT } },
  "strace ltrace": launcher("[cCdDfFiknqrtTvwxyzZ] -e= -s= -p= -a= -P= -u= -E= -o,--output=overwrite"),
  valgrind: launcher(
    "[qsv] --tool=? --leak-check=? --show-leak-kinds=? --track-origins=? --error-exitcode=? --log-file=?overwrite",
  ),
  "xvfb-run": launcher("-a,--auto-servernum -n,--server-num= -s,--server-args="),
  "fakeroot proxychains proxychains4 torsocks eatmydata setpriv numactl systemd-run bwrap firejail":
    launcher("[lq] --user --scope --nnp"),
  "unshare nsenter": launcher("[aCfimnprUu] -t,--target="),
  prlimit: launcher("-p,--pid= --as=? --core=? --cpu=? --fsize=? --nofile=? --nproc=? --stack=?"),
  "ssh-agent": launcher("[cdDks] -t= -a=write"),
  entr: launcher("[acdnprz]"),
  "chroot setarch": { ...launcher("-R", 1), operands: "guess text..." },
  arch: { ...launcher("-arm64 -arm64e -x86_64 -arch="), singleDash: true, readOnly: true },
  "cross-env": { ordered: true, facts: (call) => withAssignments(call, "wrapper") },
  "at batch": { options: "-f=read", restPathless: true, facts: (call) => scripts([inputOf(call) ?? ""]) },
  "nix-shell": {
    options: "--run,--command=",
    operands: "guess...",
    facts: (call) => scripts(valuesOf(call, "--run")),
  },
  watch: {
    ...EXACT,
    options: "[bcCegprtw] -d,--differences=? -n,--interval= -q,--equexit= -x,--exec",
    ordered: true,
    facts: (call) => (has(call, "-x") ? runs(call, "wrapper") : scripts([joinWords(call.operands, " ")])),
  },
  flock: {
    ...EXACT,
    options: "[sxeunoF] --shared --exclusive --nonblock,--nb --close -w,--timeout,--wait= -E=",
    ordered: true,
    facts: flock,
  },
  script: {
    options: "[aefqFk] -c,--command=",
    operands: "overwrite text...",
    facts: (call) => (has(call, "-c") ? scripts(valuesOf(call, "-c")) : runs(call, "wrapper", 1)),
  },
  hyperfine: {
    options: `-w,--warmup= -r,--runs= -m,--min-runs= -M,--max-runs= -n,--command-name= -S,--shell= -p,--prepare=
      -s,--setup= -c,--cleanup= -L,--parameter-list=text+text -P,--parameter-scan=text+text+text [Ni]
      --export-json,--export-csv,--export-markdown=overwrite`,
    facts: (call) => scripts([...valuesOf(call, "-p", "-s", "-c"), ...call.operands]),
  },
};
