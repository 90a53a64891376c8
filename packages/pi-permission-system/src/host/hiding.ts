import type { BeforeAgentStartEvent, ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { isFullyDenied, lookup } from "@pi-permissions/policy-core";
import type { Config } from "../config/index.ts";

/**
 * Keeps what could only be denied out of the model's sight. That saves it the attempt; the gate still
 * judges every call. `hidden` holds the tools that were taken away here, and only those are given back.
 */
export function hideTools(pi: ExtensionAPI, { policy, settings }: Config, hidden: Set<string>): void {
  const isDenied = (tool: string): boolean =>
    isFullyDenied(policy, Object.hasOwn(settings.shellTools, tool) ? "bash" : tool);
  const active = pi.getActiveTools();
  const leaving = active.filter(isDenied);
  const returning = [...hidden].filter((tool) => !isDenied(tool));
  if (leaving.length + returning.length === 0) return;
  for (const tool of leaving) hidden.add(tool);
  for (const tool of returning) hidden.delete(tool);
  pi.setActiveTools([...new Set([...active, ...returning])].filter((tool) => !hidden.has(tool)));
}

export function hideSkills(
  { systemPromptOptions: options }: BeforeAgentStartEvent,
  { policy }: Config,
): void {
  options.skills = options.skills.filter(({ name }) => lookup(policy, "skill", name).action !== "deny");
}
