/** Finds what a call needs from the user's machine, which a sandbox would keep from it. */
import { display, startOf } from "../partial.ts";
import type { Behaviour } from "./behaviour.ts";
import type { Need, Row, RowCall } from "./row.ts";

export const SSH_KEYS = "the user's ssh keys";
export const SIGNING_KEY = "the user's signing key";
export const REGISTRY_LOGIN = "the user's login to a registry";
export const CONTAINER_DAEMON = "the container daemon";
export const CLOUD_LOGIN = "the user's cloud credentials";

/** Matches the arguments of a call that only asks for the usage or the version, such as `pr create --help`. */
const ASKS_FOR_HELP = /^(?:help(?: |$)|(?:[a-z][\w:-]* ){0,4}(?:--?help|-h|--?version)$)/;

export function needOf(
  row: Row,
  call: RowCall,
  { runs, mayRun = [], hazards }: Behaviour,
): string | undefined {
  const own = typeof row.needs === "function" ? row.needs(call) : row.needs;
  const need = own ?? (hazards.some(({ kind }) => kind === "publishes") ? REGISTRY_LOGIN : undefined);
  if (need === undefined) return undefined;
  // In `ssh host ls --help`, the option belongs to the inner command.
  const isOwn = runs.length === 0 && mayRun.length === 0;
  const isShort = call.args.length <= 5 || call.args[0] === "help";
  // A space inside an argument is replaced, so that the prompt in `pi "help me"` does not pass for `help`.
  const text = (): string => call.args.map((word) => display(word).replace(/\s/g, "_")).join(" ");
  return isOwn && isShort && ASKS_FOR_HELP.test(text()) ? undefined : need;
}

/** Finds one of the long options anywhere in a call, since each subcommand takes them too. */
export function anyOption(...names: string[]): (call: RowCall) => string | undefined {
  return ({ args }) => names.find((name) => args.some((word) => startOf(word).split("=", 1)[0] === name));
}

/** Whether the first operands are one of the `actions`, such as `"login|owner add"`. */
export function isAction(actions: string): (call: RowCall) => boolean {
  let pattern: RegExp | undefined;
  return ({ operands }) => {
    pattern ??= new RegExp(`^(?:${actions})(?: |$)`);
    return pattern.test(operands.slice(0, 4).map(display).join(" "));
  };
}

export function onlyFor(actions: string, what: string): Need {
  const applies = isAction(actions);
  return (call) => (applies(call) ? what : undefined);
}

export function exceptFor(actions: string, what: string): Need {
  const isExempt = isAction(actions);
  return (call) => (isExempt(call) ? undefined : what);
}
