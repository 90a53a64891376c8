import { reevaluateAsk } from "@pi-permissions/gate";
import type { Grant, Verdict } from "@pi-permissions/policy-core";
import type { Request } from "../common/request.ts";
import { type GateSession, grantsOf } from "./session.ts";

/** What this session's rules and grants say of a request right now, if it also had the grants in `more`. */
export function reevaluate(request: Request, session: GateSession, more: readonly Grant[] = []): Verdict {
  const { findings, requester, route } = request;
  const ask = { findings, cwd: requester.cwd, agent: requester.agentName, isForwarded: route.length > 0 };
  const grants = new Set([...session.grants.list(), ...grantsOf(request, session).list(), ...more]);
  return reevaluateAsk(session.gate, ask, [...grants]);
}
