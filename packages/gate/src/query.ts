/** Answers a question about one surface, for a caller that has no tool call. */
import { createPaths, expandHome } from "@pi-permissions/path-canon";
import { type Finding, lookup, pathName, surfaceOf } from "@pi-permissions/policy-core";
import type { AssessOptions, Gate } from "./gate.ts";
import { isByMode, underMode } from "./modes/verdict.ts";

type QueryOptions = Pick<AssessOptions, "agent" | "grants">;

/** What the rules, the grants and the gate's mode say of a value on one surface. Without a value, `*` is looked up. */
export function findingFor(gate: Gate, surface: string, value?: string, options: QueryOptions = {}): Finding {
  const onLine = surface === "bash" && value ? strictestCommand(value, gate, options) : undefined;
  return onLine ?? withMode(onSurface(surface, value, gate, options), gate);
}

function withMode(finding: Finding, { mode, host }: Gate): Finding {
  const { findings } = underMode(
    { action: finding.action, findings: [finding] },
    [finding.access],
    mode(),
    host,
  );
  return findings.find(isByMode) ?? finding;
}

const isByContainment = ({ action, rule }: Finding) => action === "allow" && rule.pattern === "@contained";

/** The strictest finding on any command of the line. Its paths belong to other surfaces. */
function strictestCommand(command: string, gate: Gate, options: QueryOptions): Finding | undefined {
  const { verdict } = gate.assessSync({ toolName: "bash", input: { command } }, options);
  const findings = verdict.findings
    .filter((found) => isByMode(found) || !["path", "partial-path"].includes(found.access.kind))
    // The caller may run the command itself, where nothing contains it.
    .map((found): Finding => (isByContainment(found) ? { ...found, action: "ask" } : found));
  return ["deny", "ask", "allow"].flatMap((action) => findings.filter((found) => found.action === action))[0];
}

function onSurface(
  surface: string,
  value: string | undefined,
  gate: Gate,
  { agent, grants }: QueryOptions,
): Finding {
  const { policy } = gate.config.current(agent);
  const { kind, direction } = surfaceOf(surface);
  if (!value || !direction)
    return lookup(policy, surface, value || (kind === "mcp" ? "mcp_status" : "*"), grants);
  const paths = { ...createPaths({ cwd: gate.cwd, home: gate.home }), projects: gate.projects };
  return lookup(policy, surface, pathName(paths, expandHome(value, gate.home), { from: paths.cwd }), grants);
}
