/** Puts a request to the human, and makes the choice take effect. */

import { outcomeByPolicy } from "@pi-permissions/gate";
import type { Grant } from "@pi-permissions/policy-core";
import { messageOf, type Outcome, type Request } from "../common/request.ts";
import type { Choice, Question } from "../prompt/question.ts";
import { promptEventOf } from "../siblings/details.ts";
import { reevaluate } from "./reevaluate.ts";
import { type GateSession, grantsOf } from "./session.ts";

/** Returns undefined if the session has no UI. The human sees `asked`, but grants have to cover all of `received`. */
export function askHuman(
  asked: Pick<Question, "request" | "notes" | "signal">,
  received: Request,
  session: GateSession,
): Promise<Outcome> | undefined {
  const { request } = asked;
  return session.askHuman?.({
    ...asked,
    saveScopes: session.gate.config.current(request.requester.agentName).saveScopes,
    covers: (grants) => reevaluate(received, session, grants).action === "allow",
    outcomeByPolicy() {
      const verdict = reevaluate(received, session);
      return verdict.action === "ask" ? undefined : outcomeByPolicy(verdict);
    },
    onShown() {
      session.emit("permissions:ui_prompt", promptEventOf(request));
      if (request.route.length > 0) logForwarded("prompted", request, session);
    },
    onAttended() {
      if (request.route.length > 0) void session.keepSubagentWaiting(request.id);
    },
    apply: (choice) => applyChoice(choice, received, session),
  });
}

async function applyChoice(choice: Choice, request: Request, session: GateSession): Promise<Outcome> {
  const { option, grants, reason, via } = choice;
  const decidedBy = { kind: "user", via } as const;
  switch (option) {
    case "deny":
    case "all":
      return { approved: false, decidedBy, reason };
    case "once":
      return { approved: true, decidedBy };
    case "session":
      grantsOf(request, session).add(grants);
      return { approved: true, decidedBy, grants };
    case "serving":
      grantsOf(request, session).add(grants);
      session.grants.add(grants);
      logForwarded("session_recorded", request, session, grants);
      return { approved: true, decidedBy };
    case "project":
    case "global":
      return { approved: true, decidedBy, grants, savedTo: await save(option, grants, request, session) };
  }
}

/** Returns the file that the grants were saved to. If saving fails, they hold for the session. */
async function save(
  scope: Question["saveScopes"][number],
  grants: readonly Grant[],
  request: Request,
  session: GateSession,
): Promise<string | undefined> {
  try {
    const { file } = await session.gate.config.saveGrants(scope, grants);
    // A file that can only tighten at present does not lift the ask.
    if (reevaluate(request, session).action === "ask") session.grants.add(grants);
    if (scope === "project" && !session.gate.host.trustsProject())
      session.warn(
        `Saved in ${file}. A new pi reads it only once you trust this project: /trust, or --approve.`,
      );
    return file;
  } catch (error) {
    session.grants.add(grants);
    session.warn(
      `The approval holds for this session only, because it could not be saved: ${messageOf(error)}`,
    );
    return undefined;
  }
}

function logForwarded(
  what: "prompted" | "session_recorded",
  { id, requester }: Request,
  session: GateSession,
  grants?: readonly Grant[],
): void {
  session.log.review({
    event: `forwarded_permission.${what}`,
    requestId: id,
    sessionId: session.id,
    requesterSessionId: requester.sessionId,
    requesterAgentName: requester.agentName,
    grants,
  });
}
