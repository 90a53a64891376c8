import type { Grant } from "@pi-permissions/policy-core";
import type { Choice, Question } from "../question.ts";
import type { Place } from "../queue.ts";

/** The options that allow more than this call. */
export type Granting = "session" | "serving" | "project" | "global";

export type Option = "once" | Granting | "deny" | "reason" | "all" | "edit";

/** What outlasts the session or reaches other calls has no hotkey. */
export const HOTKEYS: Readonly<Partial<Record<Option, string>>> = {
  once: "y",
  session: "s",
  deny: "n",
  reason: "r",
  edit: "e",
};

/** What may be chosen: first the ways to allow, then the rest. */
export function optionsOf({ request, lasting }: Question, place: Place): { yes: Option[]; no: Option[] } {
  const canGrant = request.grants.length > 0;
  const serving: Option[] = request.route.length > 0 ? ["serving"] : [];
  const all: Option[] = place.total > place.index ? ["all"] : [];
  return {
    yes: canGrant ? ["once", "session", ...serving, ...lasting] : ["once"],
    no: canGrant ? ["deny", "reason", ...all, "edit"] : ["deny", "reason", ...all],
  };
}

export function labelOf(option: Option, { request }: Question, { index, total }: Place): string {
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

export function granted(option: Granting, grants: readonly Grant[]): Choice {
  if (option === "session") return { kind: "session", grants };
  if (option === "serving") return { kind: "session", grants, serving: true };
  return { kind: "always", grants, scope: option };
}

export function denied(reason: string = ""): Choice {
  return reason.trim() === "" ? { kind: "deny" } : { kind: "deny", reason: reason.trim() };
}
