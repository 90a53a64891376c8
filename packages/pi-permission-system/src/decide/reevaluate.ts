import { createPaths } from "@pi-permissions/path-canon";
import { decide, followLinks, type Grant, type Verdict } from "@pi-permissions/policy-core";
import type { Request } from "../common/request.ts";
import { type GateSession, grantsOf } from "./session.ts";

/** What this session's rules and grants say of a request right now, if it also had the grants in `more`. */
export function reevaluate(request: Request, session: GateSession, more: readonly Grant[] = []): Verdict {
  const { gate } = session;
  const { policy } = gate.config.current(request.requester.agentName);
  const paths = createPaths({ cwd: request.requester.cwd, home: gate.home });
  const accesses = [...new Set(request.findings.map(({ access }) => access))];
  const grants = new Set([...session.grants.list(), ...grantsOf(request, session).list(), ...more]);
  const verdict = decide(followLinks(policy, paths), accesses, [...grants]);
  if (request.route.length === 0 || verdict.action === "deny") return verdict;

  // What needs a human in the subagent's session needs one here too, whatever the rules here allow.
  const granted = new Set(
    verdict.findings.filter(({ rule }) => rule.origin === "session").map(({ access }) => access),
  );
  const forHuman = request.findings.filter(
    ({ clearedBy, access }) => clearedBy.startsWith("human") && !granted.has(access),
  );
  const replaced = new Set(forHuman.map(({ access }) => access));
  const others = verdict.findings.filter(({ access }) => !replaced.has(access));
  return forHuman.length === 0 ? verdict : { action: "ask", findings: [...forHuman, ...others] };
}
