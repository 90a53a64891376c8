/** Works out what a human asked for in a conversation whose messages do not say who wrote them. */
import { readFileSync, realpathSync } from "node:fs";
import { contains } from "@pi-permissions/path-canon";

/** Text that was submitted to the agent. It is recorded as it comes in, when its source is still known. */
export interface Input {
  /** In milliseconds since 1970. */
  readonly time: number;
  /** Absent unless a human typed it. */
  readonly text?: string | undefined;
}

export interface Conversation {
  readonly inputs: readonly Input[];
  /** When each user message on the current branch was made, oldest first. */
  readonly messageTimes: readonly number[];
  /** Whether some input is still waiting to become a message. */
  readonly hasQueued: boolean;
}

/**
 * What the human typed, oldest first. Each message stands for the last input before it. An input with no message was
 * taken back, or belongs to another branch. Only inputs are quoted, so no message's own text is ever trusted.
 */
export function userMessagesIn({ inputs, messageTimes, hasQueued }: Conversation): string[] {
  const inOrder = inputs.toSorted((a, b) => a.time - b.time);
  const sent = new Set<Input | undefined>();
  for (const made of messageTimes)
    sent.add(inOrder.findLast((input) => input.time <= made && !sent.has(input)));
  // A queued "leave the database alone" counts before the agent has read it.
  const queuedSince = hasQueued ? (messageTimes.at(-1) ?? 0) : Infinity;
  return inOrder
    .filter((input) => sent.has(input) || input.time > queuedSince)
    .flatMap(({ text }) => (typeof text === "string" ? [text] : []));
}

const FRONTMATTER = /^\uFEFF?---\r?\n(?:.*?\n)??---/s;
const WORD = /"([^"]*)"|'([^']*)'|\S+/g;
const PLACEHOLDER = /\$(?:(\d+)|@|ARGUMENTS)/g;

/**
 * A typed command such as `/ship v2`, followed by its Markdown template with `$1` and `$@` filled in. A template that
 * lies in the project is left out, because the agent or the project's authors may have written it.
 */
export function withTemplate(typed: string, templateFile: string, project: string): string {
  const [, ...words] = [...typed.matchAll(WORD)].map(([word, double, single]) => double ?? single ?? word);
  try {
    if (contains(realpathSync.native(project), realpathSync.native(templateFile))) return typed;
    const template = readFileSync(templateFile, "utf8").replace(FRONTMATTER, "").trim();
    const filled = template.replace(PLACEHOLDER, (_, n) => (n ? (words[n - 1] ?? "") : words.join(" ")));
    return `${typed}\n\n${filled}`;
  } catch {
    return typed;
  }
}
