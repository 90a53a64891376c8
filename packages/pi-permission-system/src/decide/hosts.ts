import { randomUUID } from "node:crypto";
import type { Assessment, ContainOptions } from "@pi-permissions/gate";
import { EXTENSION_ID } from "../common/names.ts";
import type { IncomingCall } from "../common/request.ts";
import { assessConnection, type CallResult, decideConnection } from "./call.ts";
import type { GateSession } from "./session.ts";

const ADVICE = 'A rule on "network" can allow it.';

/**
 * Decides the connections of a contained call, once for each host and port. A background process keeps those answers
 * while the rules still ask. It opens no dialog, which would come out of nowhere and take the keys of somebody typing.
 */
export function answerHosts(
  call: IncomingCall,
  during: Assessment,
  session: GateSession,
): ContainOptions["allowHost"] {
  const answers = new Map<string, Promise<CallResult>>();
  return async ({ host, port }, ended) => {
    const [name, isLate] = [`${host}:${port}`, ended.aborted];
    const own = { ...call, id: randomUUID(), connection: { host, port }, during, callerEnded: ended };
    const answer = answers.get(name) ?? decideConnection(own, session);
    answers.set(name, answer);
    const first = await answer;
    if (!isLate) return "denial" in first ? first.denial.replace(`[${EXTENSION_ID}] `, "") : true;
    const { action } = assessConnection(own, session).verdict;
    const isAllowed = action === "ask" ? "assessment" in first : action === "allow";
    if (!isAllowed) session.warn(`A background process may not connect to ${name}. ${ADVICE}`);
    return isAllowed;
  };
}
