/** Puts a request to the human, and makes the answer take effect. */
import type { Grant, Verdict } from "@pi-permissions/policy-core";
import { wouldPiTrust } from "../config/index.ts";
import { type Desk, grantsOf } from "./desk.ts";
import { promptEventOf } from "./details.ts";
import { outcomeByPolicy, unavailable } from "./provenance.ts";
import type { Answer, AskHuman, Choice } from "./question.ts";
import type { Outcome, Request } from "./request.ts";

/** A request that is being settled in this session. */
export interface Matter {
  readonly request: Request;
  readonly signal: AbortSignal | undefined;
  /** Its findings under the rules and grants of this moment, and under any further grants. */
  rejudge(more?: readonly Grant[]): Verdict;
}

export async function putToHuman(
  matter: Matter,
  notes: readonly string[],
  ask: AskHuman,
  desk: Desk,
): Promise<Outcome> {
  const { request, signal, rejudge } = matter;
  let savedTo: string | undefined;
  const answer = await ask({
    request,
    notes,
    signal,
    lasting: desk.store.current(request.requester.agentName).lasting,
    covers: (grants) => rejudge(grants).action === "allow",
    isSettled: () => rejudge().action !== "ask",
    onShown() {
      desk.emit("permissions:ui_prompt", promptEventOf(request));
      if (request.route.length > 0) logForwarded("prompted", request, desk);
    },
    async onChoice(choice) {
      savedTo = await remember(choice, matter, desk);
    },
  });
  if (answer.kind !== "settled") return outcomeOf(answer, savedTo);
  const verdict = rejudge();
  return verdict.action === "ask"
    ? unavailable("the grant that covered it was revoked")
    : outcomeByPolicy(verdict);
}

/** Returns the file that the grants were saved to, if they were. */
async function remember(
  choice: Choice,
  { request, rejudge }: Matter,
  desk: Desk,
): Promise<string | undefined> {
  if (choice.kind === "session") grantsOf(request, desk).add(choice.grants);
  if (choice.kind === "session" && choice.serving) {
    desk.grants.add(choice.grants);
    logForwarded("session_recorded", request, desk, choice.grants);
  }
  if (choice.kind !== "always") return undefined;
  try {
    const { file } = await desk.store.saveGrants(choice.scope, choice.grants);
    // A file that only tightens at present cannot lift an ask.
    if (rejudge().action === "ask") desk.grants.add(choice.grants);
    if (choice.scope === "project" && !wouldPiTrust(desk.place)) {
      desk.warn(
        `Saved in ${file}. A new pi reads it only once you trust this project: /trust, or --approve.`,
      );
    }
    return file;
  } catch (error) {
    desk.grants.add(choice.grants);
    desk.warn(
      `The approval holds for this session only, because it could not be saved: ${(error as Error).message}`,
    );
    return undefined;
  }
}

function outcomeOf(answer: Exclude<Answer, { kind: "settled" }>, savedTo: string | undefined): Outcome {
  if (answer.kind === "withdrawn") return unavailable(answer.reason);
  if (answer.kind === "unanswered") {
    return { approved: false, decidedBy: { kind: "unanswered", timeoutMs: answer.timeoutMs } };
  }
  const { choice, via } = answer;
  const decidedBy = { kind: "user", via } as const;
  if (choice.kind === "deny") return { approved: false, decidedBy, reason: choice.reason };
  const staysHere = choice.kind === "once" || (choice.kind === "session" && choice.serving);
  return staysHere
    ? { approved: true, decidedBy }
    : { approved: true, decidedBy, grants: choice.grants, savedTo };
}

function logForwarded(
  what: "prompted" | "session_recorded",
  request: Request,
  desk: Desk,
  grants?: readonly Grant[],
): void {
  desk.log.review({
    event: `forwarded_permission.${what}`,
    requestId: request.id,
    sessionId: desk.sessionId,
    requesterSessionId: request.requester.sessionId,
    requesterAgentName: request.requester.agentName,
    grants,
  });
}
