/** A request, field by field, as it must be found in a file. Fields that are not listed are dropped. */
import { findingSchema } from "@pi-permissions/policy-core";
import * as v from "valibot";
import type { Request } from "../common/request.ts";

const text = v.string();
const maybeText = v.optional(text);
export const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const grants = v.array(v.object({ surface: text, pattern: text }));

const change = v.variant("kind", [
  v.object({ kind: v.literal("write"), real: text, content: text }),
  v.object({
    kind: v.literal("edit"),
    real: text,
    edits: v.array(v.object({ oldText: text, newText: text })),
  }),
]);

export const request: v.GenericSchema<unknown, Request> = v.object({
  id: text,
  source: v.picklist(["tool_call", "skill_input", "skill_read"]),
  requester: v.object({ sessionId: text, agentName: v.nullable(text), label: maybeText, cwd: text }),
  toolName: text,
  toolCallId: maybeText,
  subject: v.variant("kind", [
    v.object({ kind: v.literal("command"), command: text, cwd: maybeText, reason: maybeText }),
    v.object({ kind: v.literal("file"), path: text, change: v.optional(change) }),
    v.object({ kind: v.literal("skill"), name: text }),
    v.object({ kind: v.literal("other"), preview: text, whole: maybeText }),
  ]),
  containment: v.optional(v.picklist(["contained", "unsandboxed", "unavailable", "running"])),
  opens: v.optional(v.array(text)),
  checkpointed: v.optional(v.boolean()),
  findings: v.array(findingSchema()),
  grants,
  route: v.array(text),
});
