import type { Flow } from "../../state/state.ts";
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

const TABLE: Readonly<Record<string, (call: Call) => Flow>> = {
  cd,
  pushd,
  popd,
  dirs,
  "declare typeset local export readonly": declare,
  unset,
  set,
  shopt,
  shift,
  read,
  "mapfile readarray": mapfile,
  getopts,
  printf,
  let: letBuiltin,
  "test [": test,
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
