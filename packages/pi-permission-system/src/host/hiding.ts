import type { BeforeAgentStartEvent, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { MergedConfig } from "@pi-permissions/gate";
import { lookup } from "@pi-permissions/policy-core";
import { EXTENSION_ID } from "../common/names.ts";
import type { PiSession } from "./session.ts";

/** pi remembers that a tool is off across a reload, a fork and a resume, so the reason is kept in the session too. */
const HIDDEN = `${EXTENSION_ID}.hidden-tools`;

/**
 * Hides the tools whose every call would be denied, which saves the model the attempt. The gate still assesses every
 * call. Only the tools that were hidden here are restored.
 */
export function hideTools(pi: ExtensionAPI, context: ExtensionContext, session: PiSession): void {
  const agent = session.agent.current();
  const isDenied = (tool: string): boolean => session.gate.isToolDenied(tool, agent);
  const hidden = new Set(hiddenIn(context));
  const active = pi.getActiveTools();
  const toHide = active.filter(isDenied);
  const toRestore = [...hidden].filter((tool) => !isDenied(tool));
  if (toHide.length + toRestore.length === 0) return;
  for (const tool of toHide) hidden.add(tool);
  for (const tool of toRestore) hidden.delete(tool);
  pi.setActiveTools([...new Set([...active, ...toRestore])].filter((tool) => !hidden.has(tool)));
  pi.appendEntry(HIDDEN, [...hidden]);
}

function hiddenIn({ sessionManager }: ExtensionContext): string[] {
  const entry = sessionManager.getBranch().findLast((it) => it.type === "custom" && it.customType === HIDDEN);
  return entry?.type === "custom" && Array.isArray(entry.data) ? entry.data.map(String) : [];
}

const LISTED_SKILL = / {2}<skill>\n {4}<name>([^<]*)<\/name>(?:\s*<\w+>[^<]*<\/\w+>)*\n {2}<\/skill>\n/g;

export function hideSkills(
  { systemPromptOptions: options }: BeforeAgentStartEvent,
  { policy }: MergedConfig,
): void {
  const isDenied = (name: string): boolean => lookup(policy, "skill", name).action === "deny";
  options.skills = options.skills.filter(({ name }) => !isDenied(name));
  // An earlier extension may have turned the prompt into fixed text.
  options.forceSystemPrompt &&= options.forceSystemPrompt.replace(LISTED_SKILL, (entry, name) =>
    isDenied(name) ? "" : entry,
  );
}
