import { type Flow, okOrFailed } from "../../state/state.ts";
import type { Call } from "../context.ts";

export function exit(call: Call): Flow {
  call.context.shell.exits.push(call.state);
  return {};
}

export function returnBuiltin(call: Call): Flow {
  const { frame } = call.context;
  frame?.returns.push(call.state);
  return frame ? {} : { failed: call.state };
}

/** `break` and `continue`. If it is uncertain which loop they leave, every enclosing loop is assumed. */
export function breakOrContinue(call: Call): Flow {
  const { context, state, words } = call;
  const [name, count = "1"] = words;
  for (let loop = context.loop; loop; loop = count === "1" ? undefined : loop.outer) {
    (name === "break" ? loop.breaks : loop.continues).push(state);
    if (count !== "1") loop.breaks.push(state);
  }
  // With no loop in this shell, the jump may be in a subshell inside a loop, and may end that subshell.
  if (!context.loop) context.shell.exits.push(state);
  return context.loop && !context.frame ? {} : okOrFailed(state);
}
