/** Reports a command that starts an agent in such a way that the policy may not apply to it. */
import type { Behaviour } from "../programs/behaviour.ts";
import { variableOf } from "../state/state.ts";
import { INHERITED } from "../state/variable.ts";
import type { Call } from "./context.ts";
import { ANY_NAME } from "./hijack.ts";

export function reportAgent({ context, state, span, typed }: Call, { agent }: Behaviour): void {
  if (!agent) return;
  const changed = state.exported.includes(ANY_NAME)
    ? "any variable"
    : agent.variables.find((name) => variableOf(state, name) !== INHERITED);
  const cause = agent.unguardedBy ?? (changed && `it may change or remove ${changed}`);
  if (!cause) return;
  const why = `it starts an agent that may not be held to this policy, because ${cause}`;
  context.walk.report.addUnresolved({ kind: "code", span, source: typed, why, unguarded: true });
}
