/** Decides whether a program still counts as read-only, given the variables that the command line exports. */
import type { AnalyseOptions, NetworkHost, Word } from "../analysis.ts";
import { hostsAt } from "../programs/hosts.ts";
import { type State, variableOf } from "../state/state.ts";
import { ANY_NAME, holdsInertCommand } from "./hijack.ts";

/** Variables that only change how a program formats what it prints. */
const HARMLESS =
  /^(?:LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|COLORTERM|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|CLICOLOR(?:_FORCE)?|CI|IFS)$/;

/** The name of a locale, a terminal or a time zone is looked up as a file, so it must not be a path. */
const PATH_LIKE = /^:?[./~]|\.\./;

/** Beyond this many exported variables no program counts as read-only. That bounds the cost of each command. */
const MAX_EXPORTED = 64;

export function noteExported(state: State, name: string): State {
  const noted = state.exported.length < MAX_EXPORTED ? name : ANY_NAME;
  return state.exported.includes(noted) ? state : { ...state, exported: [...state.exported, noted] };
}

/** Whether every variable that the command line passes to a program is harmless, or is among `listed`. */
export function exportsOnlyHarmless(state: State, env: AnalyseOptions["env"], listed = ""): boolean {
  if (state.exported.length === 0) return true;
  const allowed = listed.split(/\s+/);
  return state.exported.every((name) => addsNothing(name, state, env, allowed));
}

function addsNothing(
  name: string,
  state: State,
  env: AnalyseOptions["env"],
  allowed: readonly string[],
): boolean {
  if (name === ANY_NAME) return false;
  const { attributes, values } = variableOf(state, name);
  if (!attributes.includes("x") && !Object.hasOwn(env ?? {}, name)) return true;
  // A variable that is unset, or that keeps the value which the shell inherited, adds nothing.
  return values.every(
    (list) => list?.[0] === undefined || list[0] === env?.[name] || isHarmless(name, list[0], allowed),
  );
}

/** The usual names of variables that hold a program, its options, or the place of its config or plugins. */
const NAMES_CODE =
  /CONFIG|PLUGIN|BROWSER|PYTHON$|(?:^|_)(?:HOME|PATH|DIRS?|FILE|COMMAND|CMD|EXEC|HELPER|PROGRAM|PROVIDER|OPTS|OPTIONS|ARGS)(?:_|$)/;

/** A variable that the command line exports and that may choose what a program runs, such as `KUBECONFIG`. */
export function variableNamingCode(state: State, env: AnalyseOptions["env"]): string | undefined {
  return state.exported.find(
    (name) => (name === ANY_NAME || NAMES_CODE.test(name)) && !addsNothing(name, state, env, []),
  );
}

/** The hosts in those of the `listed` variables that the command line exports, such as `https_proxy`. */
export function hostsInVariables(state: State, listed: string | undefined): NetworkHost[] {
  if (listed === undefined || state.exported.length === 0) return [];
  const names = listed.split(/\s+/).filter((name) => state.exported.includes(name));
  const values = names.flatMap((name) => variableOf(state, name).values.flatMap((list) => list?.[0] ?? []));
  // A path names a socket.
  return values.flatMap((value) =>
    typeof value === "string" && value.startsWith("/") ? [] : hostsAt(value),
  );
}

function isHarmless(name: string, value: Word, allowed: readonly string[]): boolean {
  if (allowed.includes(name) || holdsInertCommand(name, value)) return true;
  if (typeof value !== "string") return HARMLESS.test(name) && value.gap === "name" && value.prefix === "";
  return allowed.includes(`${name}=${value}`) || (HARMLESS.test(name) && !PATH_LIKE.test(value));
}
