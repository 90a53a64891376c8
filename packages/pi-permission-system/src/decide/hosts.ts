import { randomUUID } from "node:crypto";
import type { Assessment, ContainOptions } from "@pi-permissions/gate";
import type { IncomingCall } from "../record/log-entry.ts";
import { assessConnection, decideConnection } from "./call.ts";
import type { GateSession } from "./session.ts";

/**
 * Decides the connections of a contained call, once for each host and port. A background process keeps those answers
 * while the rules still ask. It opens no dialog, which would come out of nowhere and take the keys of somebody typing.
 */
export function answerHosts(
  call: IncomingCall,
  during: Assessment,
  session: GateSession,
): ContainOptions["allowHost"] {
  const answers = new Map<string, Promise<boolean>>();
  return async ({ host, port }, ended) => {
    const [name, isLate] = [`${host}:${port}`, ended.aborted];
    const own = { ...call, id: randomUUID(), connection: { host, port }, during, callerEnded: ended };
    const answer = answers.get(name) ?? decideConnection(own, session);
    answers.set(name, answer);
    if (!isLate) return answer;
    const { action } = assessConnection(own, session).verdict;
    const isAllowed = action === "ask" ? await answer : action === "allow";
    if (!isAllowed)
      session.warn(
        `A background process was refused a connection to ${name}. A rule on "network" can allow it.`,
      );
    return isAllowed;
  };
}
