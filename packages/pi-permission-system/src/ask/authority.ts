/** Who settles an ask: yolo mode, then the links, then the human or a parent session. */
import { createPaths } from "@pi-permissions/path-canon";
import { decide, type Finding, followLinks, type Grant, type Verdict } from "@pi-permissions/policy-core";
import type { Assessment } from "../access/index.ts";
import { type Desk, grantsOf } from "./desk.ts";
import { forwardingOf } from "./details.ts";
import { type Matter, putToHuman } from "./human.ts";
import { lazy } from "./lazy.ts";
import { isYoloClearable, outcomeByPolicy, unavailable } from "./provenance.ts";
import { type Arrival, announce, loggedCall, sourceOf, stopsOf } from "./record.ts";
import type { Outcome, Request } from "./request.ts";
import { subjectOf } from "./subject.ts";

const chain = lazy(() => import("@pi-permissions/judge"));

/** Settles one of this session's own calls. */
export async function settleCall(
  arrival: Arrival,
  assessment: Assessment,
  grants: readonly Grant[],
  desk: Desk,
): Promise<Outcome> {
  const { sessionId, place } = desk;
  const findings = stopsOf(assessment.verdict);
  const yolo = byYolo(findings, assessment.moment.config.settings.yoloMode);
  if (yolo) return yolo;

  const request: Request = {
    id: arrival.id,
    source: sourceOf(assessment.gist, findings),
    requester: { sessionId, agentName: arrival.agentName, cwd: place.cwd },
    toolName: arrival.toolName,
    toolCallId: arrival.toolCallId,
    subject: subjectOf(arrival, assessment.gist, desk),
    findings,
    grants,
    route: [],
  };
  desk.log.review({
    event: "permission_request.waiting",
    ...loggedCall(arrival, assessment),
    sessionId,
    cwd: place.cwd,
  });
  const parent = desk.parent();
  if (!parent) return settle(matterOf(request, arrival.signal, desk), desk);

  const outcome = await parent(request, arrival.signal);
  if (outcome.approved && outcome.grants) desk.grants.add(outcome.grants);
  return outcome;
}

/** Settles a subagent's request: by this session's rules first, and then as one of its own. */
export async function settleForwarded(request: Request, signal: AbortSignal, desk: Desk): Promise<Outcome> {
  const matter = matterOf(request, signal, desk);
  const { agentName } = request.requester;
  const verdict = matter.rejudge();
  const findings = stopsOf(verdict);
  const outcome =
    verdict.action === "ask"
      ? (byYolo(findings, desk.store.current(agentName).settings.yoloMode) ??
        (await settle({ ...matter, request: { ...request, findings } }, desk)))
      : outcomeByPolicy(verdict);
  announce(
    desk,
    { requestId: request.id, agentName, forwarding: forwardingOf(request) },
    verdict.findings,
    outcome,
  );
  return outcome;
}

function byYolo(findings: readonly Finding[], isOn: boolean): Outcome | undefined {
  if (!isOn || !findings.every(isYoloClearable)) return undefined;
  return { approved: true, decidedBy: { kind: "yolo", pattern: findings[0]?.rule.pattern ?? null } };
}

function matterOf(request: Request, signal: AbortSignal | undefined, desk: Desk): Matter {
  const accesses = [...new Set(request.findings.map(({ access }) => access))];
  const rejudge = (more: readonly Grant[] = []): Verdict => {
    const { policy } = desk.store.current(request.requester.agentName);
    const paths = createPaths({ cwd: request.requester.cwd, home: desk.place.home });
    const grants = new Set([...desk.grants.list(), ...grantsOf(request, desk).list(), ...more]);
    const verdict = decide(followLinks(policy, paths), accesses, [...grants]);
    if (request.route.length === 0 || verdict.action === "deny") return verdict;
    // What needs a human in the subagent's session needs one here, whatever the rules here allow.
    const granted = new Set(
      verdict.findings.filter(({ rule }) => rule.origin === "session").map(({ access }) => access),
    );
    const kept = request.findings.filter(
      (finding) => !isYoloClearable(finding) && !granted.has(finding.access),
    );
    const others = verdict.findings.filter(
      ({ access }) => !kept.some((finding) => finding.access === access),
    );
    return kept.length === 0 ? verdict : { action: "ask", findings: [...kept, ...others] };
  };
  return { request, signal, rejudge };
}

async function settle(matter: Matter, desk: Desk): Promise<Outcome> {
  const { request, signal } = matter;
  const { sessionId, log } = desk;
  const terminal = async (notes: readonly string[]): Promise<Outcome> =>
    desk.askHuman
      ? putToHuman(matter, notes, desk.askHuman, desk)
      : unavailable(["this session has no UI to ask through", ...notes].join("; "));
  const names = desk.store.current(request.requester.agentName).settings.authorizerChain;
  if (names.length === 0) return terminal([]);

  const { runChain } = await chain();
  log.review({ event: "authorizer_chain_resolved", requestId: request.id, sessionId, links: names });
  return runChain(request, {
    names,
    find: desk.findLink,
    parts: request.findings.map(({ value, clearedBy }) => ({
      unit: value,
      beyondLinks: clearedBy !== "link",
    })),
    terminal,
    signal,
    onSkip({ name, cause, message }) {
      const event =
        cause === "failed" ? "authorizer_chain_link_failed" : "authorizer_chain_unregistered_link";
      log.review({ event, requestId: request.id, sessionId, name, reason: message });
      desk.warn(message);
    },
  });
}
