import { createPaths } from "@pi-permissions/path-canon";
import {
  createPolicy,
  decide,
  type Finding,
  followLinks,
  type Grant,
  type Verdict,
} from "@pi-permissions/policy-core";
import type { Gate } from "../gate.ts";
import { isByMode } from "../modes/verdict.ts";

/** A call that waits for an answer. */
interface WaitingAsk {
  /** The findings that asked. */
  readonly findings: readonly Finding[];
  /** The project and the agent of the session that made the call. */
  readonly cwd: string;
  readonly agent?: string | null | undefined;
  /** Whether the findings come from a subagent's gate, and not from this one. */
  readonly isForwarded: boolean;
}

/** What the gate's rules and these grants say of a waiting ask now. The call is not analysed again. */
export function reevaluateAsk(gate: Gate, ask: WaitingAsk, grants: readonly Grant[]): Verdict {
  const { policy } = gate.config.current(ask.agent);
  const paths = createPaths({ cwd: ask.cwd, home: gate.home });
  // The accesses of a forwarded ask went through JSON, so equal ones are no longer the same object.
  const accesses = new Map(ask.findings.map(({ access }) => [JSON.stringify(access), access]));
  const verdict = decide(followLinks(policy, paths), [...accesses.values()], grants);
  const isByOwnRules = !ask.isForwarded && !ask.findings.some(isByMode);
  if (isByOwnRules || verdict.action === "deny") return verdict;

  // The cause may be a mode, or a subagent's rule that this session never read, so an allow here clears nothing.
  const theirs = ask.findings.map((finding) => withGrants(finding, grants, gate.home));
  const findings = new Map(theirs.map((finding) => [keyOf(finding), finding]));
  for (const own of verdict.findings.filter(({ action }) => action === "ask")) {
    const same = findings.get(keyOf(own));
    if (same?.action !== "ask" || (own.clearedBy === "human" && same.clearedBy !== "human-once"))
      findings.set(keyOf(own), own);
  }
  const all = [...findings.values()];
  return { action: all.some(({ action }) => action === "ask") ? "ask" : "allow", findings: all };
}

function keyOf({ surface, value, access }: Finding): string {
  return JSON.stringify([surface, value, access]);
}

/** The finding as an allow, if the grants would clear it under a policy that asks about everything. */
function withGrants(finding: Finding, grants: readonly Grant[], home: string): Finding {
  const { surface, value, clearedBy } = finding;
  if (grants.length === 0 || clearedBy === "human-once") return finding;
  const permission = {
    "*": "ask",
    path: "ask",
    external_directory: "ask",
    unresolved: "ask",
    network: "ask",
  } as const;
  const access =
    surface === "unresolved" ? ({ kind: "unresolved", source: value, why: "" } as const) : finding.access;
  const { findings } = decide(createPolicy([{ scope: "global", permission }], { home }), [access], grants);
  // A finding on `path` stands for those on `path_read` and `path_write`.
  const same = findings.filter(
    (other) => other.surface.startsWith(surface) || surface.startsWith(other.surface),
  );
  const [first] = same;
  if (first && same.every(({ rule }) => rule.origin === "session"))
    return { ...finding, action: "allow", rule: first.rule };
  // The subagent does not know this session's grants, so it could not say why one of them does not apply.
  const saysMore = surface === "bash" && first?.note?.startsWith(finding.note ?? "");
  return saysMore ? { ...finding, note: first?.note } : finding;
}
