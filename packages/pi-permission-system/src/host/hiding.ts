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
  const [agent, active, earlier] = [session.agent.current(), pi.getActiveTools(), hiddenIn(context)];
  const all = [...new Set([...active, ...earlier])];
  const hidden = all.filter((tool) => session.gate.isToolDenied(tool, agent));
  const isHidden = (tool: string): boolean => hidden.includes(tool);
  if (!active.some(isHidden) && earlier.every(isHidden)) return;
  pi.setActiveTools(all.filter((tool) => !isHidden(tool)));
  pi.appendEntry(HIDDEN, hidden);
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
