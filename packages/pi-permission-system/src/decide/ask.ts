/** Finds who decides an ask: yolo mode, then the authorizers, then the human or a parent session. */

import {
  type Assessment,
  blockingFindings,
  isClearedByYolo,
  loggedCall,
  outcomeByPolicy,
} from "@pi-permissions/gate";
import type { Verdict } from "@pi-permissions/policy-core";
import { lazy } from "../common/lazy.ts";
import {
  type IncomingCall,
  type InputPreview,
  type Outcome,
  type Request,
  unavailable,
} from "../common/request.ts";
import { forwardingOf } from "../siblings/details.ts";
import { announceDecision } from "../siblings/events.ts";
import { formatInput } from "../siblings/service.ts";
import { askHuman } from "./human.ts";
import { reevaluate } from "./reevaluate.ts";
import type { GateSession } from "./session.ts";

const chain = lazy(() => import("@pi-permissions/judge"));

export async function resolveOwnAsk(
  call: IncomingCall,
  assessment: Assessment,
  { grants, withoutCheckpoint }: Pick<Request, "grants"> & { readonly withoutCheckpoint: boolean },
  session: GateSession,
): Promise<Outcome> {
  const { verdict, subject, config, mode } = assessment;
  if (isClearedByYolo(verdict, config.settings, mode)) return approvedByYolo(verdict);

  const [sessionId, cwd, findings] = [session.id, session.gate.cwd, blockingFindings(verdict)];
  const isContained = assessment.containment?.kind === "contained";
  const tellsOfCheckpoint = !withoutCheckpoint && config.settings.authorizerChain.includes("judge");
  const logged = loggedCall(call, assessment);
  const request: Request = {
    id: call.id,
    source: logged.source,
    requester: { sessionId, agentName: call.agentName, cwd },
    toolName: subject.kind === "skill" ? "skill" : call.toolName,
    toolCallId: call.toolCallId,
    subject: subject.kind === "other" ? { ...subject, ...previewOf(call, session) } : subject,
    containment: call.connection ? "running" : assessment.containment?.kind,
    opens: isContained ? session.gate.sandbox.openedDirectories(assessment) : undefined,
    checkpointed:
      tellsOfCheckpoint && (await session.gate.checkpoints.wouldCover(assessment, { agent: call.agentName })),
    findings,
    grants,
    route: [],
  };
  session.log.review({ event: "permission_request.waiting", ...logged, sessionId, cwd });
  const signal = AbortSignal.any([call.signal, call.callerEnded].filter((one) => one !== undefined));
  const parent = session.parent();
  if (!parent) return resolveAsk(request, signal, session);

  const outcome = await parent(request, signal);
  if (outcome.approved && outcome.grants) session.grants.add(outcome.grants);
  return outcome;
}

/** Applies this session's rules to a subagent's request. If it still asks, it is handled like the session's own. */
export async function resolveForwardedAsk(
  request: Request,
  signal: AbortSignal,
  session: GateSession,
): Promise<Outcome> {
  const { agentName } = request.requester;
  const verdict = reevaluate(request, session);
  let outcome: Outcome;
  if (verdict.action !== "ask") outcome = outcomeByPolicy(verdict);
  else if (isClearedByYolo(verdict, session.gate.config.current(agentName).settings, session.gate.mode()))
    outcome = approvedByYolo(verdict);
  else
    outcome = await resolveAsk({ ...request, findings: blockingFindings(verdict) }, signal, session, request);
  session.tellJudge(request.id, outcome);
  const about = { requestId: request.id, agentName, forwarding: forwardingOf(request) };
  announceDecision(session.emit, about, verdict.findings, outcome);
  return outcome;
}

function approvedByYolo(verdict: Verdict): Outcome {
  return {
    approved: true,
    decidedBy: { kind: "yolo", pattern: blockingFindings(verdict)[0]?.rule.pattern ?? null },
  };
}

function previewOf(call: IncomingCall, session: GateSession): InputPreview {
  const [preview, whole] = [formatInput(call, session), JSON.stringify(call.input, null, 2)];
  return preview === undefined ? { preview: whole } : { preview, whole };
}

/** `received` is the request as a subagent sent it, before this session's rules cleared any of its findings. */
async function resolveAsk(
  request: Request,
  signal: AbortSignal | undefined,
  session: GateSession,
  received: Request = request,
): Promise<Outcome> {
  const terminal = async (notes: readonly string[]): Promise<Outcome> =>
    (await askHuman({ request, notes, signal }, received, session)) ??
    unavailable(["this session has no UI to ask through", ...notes].join("; "));
  const names = session.gate.config.current(request.requester.agentName).settings.authorizerChain;
  if (names.length === 0) return terminal([]);
  const { runLoggedChain } = await chain();
  return runLoggedChain(request, { names, find: session.findAuthorizer, terminal, signal }, session);
}
