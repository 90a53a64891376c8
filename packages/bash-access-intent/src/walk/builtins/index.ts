import { optionsOf } from "../../getopt.ts";
import { type Flow, joinFlows } from "../../state/state.ts";
import type { Call } from "../context.ts";
import {
  alias,
  command,
  evaluate,
  exec,
  exit,
  inert,
  jump,
  redefining,
  returnBuiltin,
  source,
  trap,
} from "./code.ts";
import { declare, unset } from "./declare.ts";
import { cd, dirs, popd, pushd } from "./directory.ts";
import { getopts, letBuiltin, mapfile, printf, read, test } from "./read.ts";
import { set, shift, shopt } from "./settings.ts";

/** With any option but these, a builtin may fail before it has changed anything. */
function accepting(letters: string, builtin: (call: Call) => Flow): (call: Call) => Flow {
  return (call) => {
    const isPlain = [...optionsOf(call.words).given.keys()].every((letter) => letters.includes(letter));
    return isPlain ? builtin(call) : joinFlows([builtin(call), { failed: call.state }]);
  };
}

const TABLE: Readonly<Record<string, (call: Call) => Flow>> = {
  cd,
  pushd,
  popd,
  dirs,
  "declare typeset local": accepting("aAfFgilnprtux", declare),
  export: accepting("fnp", declare),
  readonly: accepting("aAfp", declare),
  unset: accepting("fnv", unset),
  set,
  shopt,
  shift,
  read: accepting("adrp", read),
  "mapfile readarray": accepting("t", mapfile),
  getopts,
  printf,
  let: letBuiltin,
  "test [ wait": test,
  eval: evaluate,
  "source .": source,
  trap,
  alias,
  "unalias caller times": inert,
  hash: redefining("p"),
  "enable fc bind": redefining(""),
  "compgen complete": redefining("CFW"),
  jobs: redefining("x"),
  "command builtin": command,
  exec,
  exit,
  return: returnBuiltin,
  "break continue": jump,
};

/** The builtins that touch the state of the shell. Every other command is a row of `programs`. */
export const BUILTINS: ReadonlyMap<string, (call: Call) => Flow> = new Map(
  Object.entries(TABLE).flatMap(([names, builtin]) =>
    names.split(" ").map((name) => [name, builtin] as const),
  ),
);
