import type { Choice, Question } from "./question.ts";
import type { QueuePosition } from "./queue.ts";

/** The options `reason` and `edit` open a field first. */
export type Option = Choice["option"] | "reason" | "edit";

/** An option that outlasts the session or answers other calls has no hotkey, so it is not chosen by accident. */
export const HOTKEYS: Readonly<Partial<Record<Option, string>>> = {
  once: "y",
  session: "s",
  deny: "n",
  reason: "r",
  edit: "e",
};

/** What may be chosen: first the ways to allow, then the rest. */
export function optionsOf(
  { request, saveScopes }: Question,
  position: QueuePosition,
): { yes: Option[]; no: Option[] } {
  const canGrant = request.grants.length > 0;
  const serving: Option[] = request.route.length > 0 ? ["serving"] : [];
  const all: Option[] = position.total > position.index ? ["all"] : [];
  return {
    yes: canGrant ? ["once", "session", ...serving, ...saveScopes] : ["once"],
    no: canGrant ? ["deny", "reason", ...all, "edit"] : ["deny", "reason", ...all],
  };
}

export function labelOf(option: Option, { request }: Question, { index, total }: QueuePosition): string {
  const labels: Record<Option, string> = {
    once: "Yes",
    session: request.route.length > 0 ? "Yes, for this subagent" : "Yes, for this session",
    serving: "Yes, for the whole session",
    project: "Always, in this project",
    global: "Always, everywhere",
    deny: "No",
    reason: "No, provide reason",
    all: `No to all ${total - index + 1} waiting`,
    edit: "Edit the grant",
  };
  return labels[option];
}
