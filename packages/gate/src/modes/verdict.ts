/** What plan and careful mode add to the policy's verdict. */
import type { Access, Finding, Rule, Verdict } from "@pi-permissions/policy-core";
import { mayChange } from "../access/changes.ts";
import type { Host } from "../host/host.ts";
import type { Mode } from "./mode.ts";

const surface = "mode";

const RULES: Readonly<Partial<Record<Mode, Rule>>> = {
  plan: {
    ...{ surface, pattern: "plan", action: "deny", origin: "builtin" },
    reason:
      "Plan mode is on, so nothing may be changed. Keep to reading and searching, and present a plan. " +
      "Only the user can end plan mode.",
  },
  careful: {
    ...{ surface, pattern: "careful", action: "ask", origin: "builtin" },
    reason: "careful mode asks before whatever may change something",
  },
};

/** Whether the finding comes from plan or careful mode, and not from the policy. */
export function isByMode({ rule }: Finding): boolean {
  return rule.surface === surface && rule.origin === "builtin" && rule.pattern !== "*";
}

/**
 * Adds a finding for whatever may change something. No grant, authorizer or `yoloMode` clears it: a user who chooses
 * careful mode wants to see the very changes that those would let through.
 */
export function underMode(verdict: Verdict, accesses: readonly Access[], mode: Mode, host: Host): Verdict {
  const rule = RULES[mode];
  if (!rule || verdict.action === "deny") return verdict;
  const changes = accesses.filter((access) => mayChange(access, host));
  const findings = withoutRepeats(changes).map(
    (access): Finding => ({
      ...{ action: rule.action, surface, value: nameOf(access) },
      ...{ access, rule, clearedBy: "human-once" },
    }),
  );
  // They come first, because the log and other extensions name the first finding as the cause.
  return findings.length > 0
    ? { action: rule.action, findings: [...findings, ...verdict.findings] }
    : verdict;
}

/** A command stands for all that it does, and a file for the tool that changes it. */
function withoutRepeats(changes: readonly Access[]): Access[] {
  const commands = changes.filter((access) => access.kind === "command");
  const starts = new Set(commands.map(({ span }) => span?.start));
  const others = changes.filter(({ kind, span }) => kind !== "command" && !(span && starts.has(span.start)));
  const byName = Map.groupBy([...commands, ...others], nameOf);
  return [...byName.values()].flatMap((same) => same.slice(0, 1));
}

function nameOf(access: Access): string {
  switch (access.kind) {
    case "command":
      return access.typed;
    case "path":
      return access.path.real;
    case "partial-path":
      return access.prefix + access.sources.join("") + access.suffix;
    case "tool":
      return access.path?.real ?? access.text ?? "*";
    case "mcp":
      return access.targets[0] ?? access.tool;
    case "skill":
      return access.name;
    case "unresolved":
      return access.source;
    case "irreversible":
      return access.path ? access.path.real : access.why;
    case "network":
      return typeof access.host === "string" ? access.host : access.host.sources.join("");
    case "unsandboxed":
      return access.command.typed;
    case "caution":
      return access.value;
  }
}
