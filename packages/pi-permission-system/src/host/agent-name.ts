import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

export interface AgentClues {
  /** The names in the latest `active_agent` entry on this branch and in the system prompt, and the first prompt. */
  current(): { entry: string | null; tag: string | null; task: string | undefined };
  notePrompt(systemPrompt: string, task?: string): void;
}

const TAG = /<active_agent\s+name=["']([^"']+)["']/i;

export function trackAgentClues(context: ExtensionContext): AgentClues {
  let tag: string | null = null;
  let task: string | undefined;
  // A session can hold thousands of entries, so only those added since the last call are read.
  let seen: { readonly leaf: string | null; readonly name: string | null } = { leaf: null, name: null };

  const latest = (leaf: string | null): string | null => {
    for (let id = leaf; id !== null; ) {
      if (id === seen.leaf) return seen.name;
      const entry = context.sessionManager.getEntry(id);
      if (entry?.type === "custom" && entry.customType === "active_agent") return nameIn(entry.data);
      id = entry?.parentId ?? null;
    }
    return null;
  };
  return {
    current() {
      const leaf = context.sessionManager.getLeafId();
      seen = { leaf, name: latest(leaf) };
      return { entry: seen.name, tag, task };
    },
    notePrompt(systemPrompt, prompt) {
      task ??= prompt;
      tag = TAG.exec(systemPrompt)?.[1]?.trim() || null;
    },
  };
}

function nameIn(data: unknown): string | null {
  const { name } = Object(data) as { name?: unknown };
  return (typeof name === "string" && name.trim()) || null;
}
