import { apply } from "../apply.ts";
import { afterDashes, afterTarget, asCommand, asLogin, asScripts, possibleOperands } from "../indirect.ts";
import { ACTION, dropsData, withLoss } from "../losses.ts";
import { has, mayAddWords, valuesOf } from "../options.ts";
import {
  type Facts,
  PATHLESS,
  type Row,
  type RowCall,
  rowIn,
  type Table,
  UNKNOWN,
  withDefaults,
} from "../row.ts";
import { NETWORK } from "./network.ts";

type Reader = typeof asCommand;

/** A row whose first operand is a machine or a container, and whose other operands run there. */
export function onTarget(options: string, read: Reader = asCommand): Row {
  return { ...PATHLESS, options, ordered: true, facts: afterTarget(read) };
}

/** A row whose operands all run on a machine that is chosen in another way. */
function onDefault(options: string, read: Reader = asLogin): Row {
  return {
    ...PATHLESS,
    options,
    ordered: true,
    facts: (call) => ({ mayRun: possibleOperands(call).flatMap((words) => read(call, words)) }),
  };
}

/** A row that sends shell text as the value of `option`. Without it, the shell gets the words after `--`, or the input. */
export function sendsText(option: string, others = ""): Row {
  return {
    ...PATHLESS,
    options: `${others} ${option}=`,
    facts: (call) => {
      const texts = valuesOf(call, ...option.split(","));
      return texts.length > 0 ? { mayRun: asScripts(call, texts) } : passesToSsh(call);
    },
  };
}

/** The words after `--` are arguments of ssh, so its own options may come first. */
export function passesToSsh(call: RowCall): Facts {
  const ssh = rowIn(NETWORK, "ssh") ?? UNKNOWN;
  return { mayRun: apply(ssh, ["host", ...(afterDashes(call) ?? [])], call).mayRun };
}

/** A row that takes a command after `--`, or else after its first operand. Its options may stand anywhere before it. */
export function execs(options: string): Row {
  return {
    ...PATHLESS,
    options,
    facts: (call) => ({ mayRun: asCommand(call, afterDashes(call) ?? call.args.slice(commandStart(call))) }),
  };
}

function commandStart({ args, operands: [target, program] }: RowCall): number {
  if (target === undefined) return args.length;
  if (program === undefined) return mayAddWords(target) ? args.indexOf(target) : args.length;
  return args.indexOf(program, args.indexOf(target) + 1);
}

const NOMAD_EXEC: Row = { ...onTarget("-i=? -t=? -job -task= -namespace="), singleDash: true };

/** Programs that run a command in a virtual machine, in a container or on other hosts. */
export const REMOTE: Table = withDefaults(
  { needs: "another machine or a container", grant: "exact" },
  {
    vagrant: {
      grant: 2,
      subcommands: {
        ssh: sendsText("-c,--command", "-t,--tty -p,--plain --no-tty"),
        destroy: withLoss(ACTION, dropsData("a virtual machine")),
      },
    },
    "lxc incus": {
      options: "--project= -q,--quiet -v,--verbose",
      subcommands: { exec: execs("[ntT] --env= --cwd= --user= --group= --mode= --project=") },
    },
    "lxc-attach lxc-execute": onDefault(
      "-n,--name= -u,--uid= -g,--gid= -v,--set-var= --clear-env",
      asCommand,
    ),
    multipass: { subcommands: { exec: execs("-d,--working-directory=") } },
    "distrobox toolbox": {
      subcommands: {
        enter: execs("-n,--name= -r,--root"),
        run: onDefault("-c,--container= -d,--distro= -r,--release=", asCommand),
      },
    },
    limactl: { subcommands: { shell: onTarget("--workdir= --shell=") } },
    lima: onDefault("", asCommand),
    "colima minikube": {
      options: "-p,--profile=",
      subcommands: { ssh: onDefault("-p,--profile= -n,--node=") },
    },
    devcontainer: {
      subcommands: {
        exec: onDefault("--workspace-folder=inspect --config=read --container-id= --remote-env=", asCommand),
      },
    },
    "ddev railway": {
      subcommands: { "exec ssh run": onDefault("-s,--service= -d,--dir= -e,--environment=") },
    },
    crictl: { subcommands: { exec: onTarget("[it] -s,--sync --timeout=") } },
    "singularity apptainer": {
      subcommands: { exec: { ...onTarget("--nv -B,--bind=guess"), operands: "guess text..." } },
    },
    machinectl: { subcommands: { shell: onTarget("--uid= -E,--setenv= -q,--quiet") } },
    nomad: {
      subcommands: {
        exec: NOMAD_EXEC,
        alloc: { subcommands: { exec: NOMAD_EXEC } },
      },
    },
    "tsh tailscale": { subcommands: { ssh: onTarget("[At] -l,--login= -p,--port=", asLogin) } },
    "pdsh pssh parallel-ssh": onDefault(
      "[AiPv] -w= -x= -H,--host= -l,--user= -t,--timeout= -p,--par= -h,--hosts=read",
    ),
    ansible: {
      ...UNKNOWN,
      options: "-a,--args= -m,--module-name=",
      facts: (call) => ({ mayRun: asScripts(call, valuesOf(call, "-a")) }),
    },
    adb: {
      options: "[ade] -s= -t= -H= -P= -L=",
      actsElsewhere: "-a -d -e",
      subcommands: { "shell exec-out": onDefault("[ntTx] -e=") },
    },
    wsl: {
      ...onDefault("-d,--distribution= -u,--user= --cd= --shell-type= --system -e,--exec", (call, words) =>
        has(call, "-e") ? asCommand(call, words) : [...asLogin(call, words), ...asCommand(call, words)],
      ),
      operands: (call) => (call.unlisted ? "guess..." : "text..."),
    },
  },
);
