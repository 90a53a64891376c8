import { optionsOf } from "../../builtin-options.ts";
import { type Flow, joinFlows } from "../../state/state.ts";
import type { Call } from "../context.ts";
import { reportCall } from "../report-command.ts";
import {
  alias,
  command,
  evalBuiltin,
  exec,
  mayRedefineCommands,
  readOnlyBuiltin,
  source,
  trap,
} from "./code.ts";
import { declare, unset } from "./declare.ts";
import { cd, dirs, popd, pushd } from "./directory.ts";
import { breakOrContinue, exit, returnBuiltin } from "./jumps.ts";
import { getopts, letBuiltin, mapfile, printf, read, test } from "./read.ts";
import { set, shift, shopt } from "./settings.ts";

type Builtin = (call: Call) => Flow;

/** With an option that is not in `letters`, a builtin may fail before it has changed anything. */
function accepting(letters: string, builtin: Builtin): Builtin {
  return (call) => {
    const isPlain = [...optionsOf(call.words).given.keys()].every((letter) => letters.includes(letter));
    return isPlain ? builtin(call) : joinFlows([builtin(call), { failed: call.state }]);
  };
}

/** Reports a builtin as a read-only command, because it changes only the shell, and then analyses its effect. */
function readOnly(builtin: Builtin): Builtin {
  return (call) => {
    reportCall(call, { readOnly: true });
    call.expander.state = call.state;
    return builtin(call);
  };
}

const TABLE: Readonly<Record<string, Builtin>> = {
  cd,
  pushd,
  popd,
  dirs: readOnly(dirs),
  "declare typeset local": accepting("aAfFgilnprtux", declare),
  export: accepting("fnp", declare),
  readonly: accepting("aAfp", declare),
  unset: accepting("fnv", readOnly(unset)),
  set,
  shopt: readOnly(shopt),
  shift: readOnly(shift),
  read: accepting("adrp", readOnly(read)),
  "mapfile readarray": accepting("t", readOnly(mapfile)),
  getopts: readOnly(getopts),
  printf,
  let: readOnly(letBuiltin),
  "test [ wait": test,
  eval: evalBuiltin,
  "source .": source,
  trap,
  alias: readOnly(alias),
  "unalias caller times": readOnlyBuiltin,
  hash: mayRedefineCommands("p"),
  "enable fc bind": mayRedefineCommands(""),
  "compgen complete": mayRedefineCommands("CFW"),
  jobs: mayRedefineCommands("x"),
  "command builtin": command,
  exec,
  exit: readOnly(exit),
  return: readOnly(returnBuiltin),
  "break continue": readOnly(breakOrContinue),
};

/** The builtins that touch the state of the shell. Every other command is a row of `programs`. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries(TABLE).flatMap(([names, builtin]) =>
    names.split(" ").map((name) => [name, builtin] as const),
  ),
);
