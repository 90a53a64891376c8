/** A request, field by field, as it must be found in a wire file. */
import type {
  Access,
  CommandText,
  Finding,
  Grant,
  PartialWord,
  PathName,
  Rule,
} from "@pi-permissions/policy-core";
import type { Change, Request, Requester, Subject } from "../ask/request.ts";
import {
  count,
  flag,
  listOf,
  nullable,
  oneOf,
  optional,
  record,
  type Shape,
  text,
  textOr,
  variants,
} from "./shape.ts";

const texts = listOf(text);
const action = oneOf("allow", "ask", "deny");
const direction = oneOf("read", "write", "both");
const span = optional(record<NonNullable<Access["span"]>>({ start: count, end: count }));

const pathName = record<PathName>({
  written: text,
  absolute: text,
  real: text,
  relative: texts,
  outside: flag,
  directory: flag,
  aboveProject: optional(flag),
});

const words = listOf(
  textOr(
    record<PartialWord>({
      sources: texts,
      prefix: text,
      suffix: text,
      gap: optional(oneOf("any", "name", "listing")),
      splits: optional(flag),
    }),
  ),
);

const access = variants<Access>({
  tool: { span, tool: text, path: optional(pathName), text: optional(text) },
  command: {
    span,
    typed: text,
    words,
    aliases: optional(listOf(words)),
    absolute: optional(words),
    readOnly: optional(flag),
    destructive: optional(flag),
    context: optional(text),
    hijack: optional(text),
    role: optional(oneOf("plain", "transparent", "wrapper", "elevating")),
    wrappers: optional(listOf(record<CommandText>({ typed: text, words }))),
  },
  path: { span, direction, path: pathName, infrastructure: optional(flag) },
  "partial-path": { span, direction, sources: texts, root: optional(pathName), prefix: text, suffix: text },
  mcp: { span, tool: text, targets: texts },
  skill: { span, name: text },
  unresolved: { span, source: text, why: text },
  caution: {
    span,
    caution: oneOf("syntax", "reaches-denied", "protected", "refused"),
    value: text,
    why: text,
  },
});

const rule = record<Rule>({
  surface: text,
  pattern: text,
  action,
  reason: optional(text),
  origin: oneOf(
    "global",
    "project",
    "agent",
    "project-agent",
    "builtin",
    "baseline",
    "session",
    "fail-closed",
  ),
  file: optional(text),
  line: optional(count),
  unlessDenied: optional(flag),
});

const finding = record<Finding>({
  action,
  surface: text,
  value: text,
  access,
  rule,
  note: optional(text),
  clearedBy: oneOf("link", "yolo", "human", "human-once"),
});

type Edit = Extract<Change, { kind: "edit" }>["edits"][number];

const change = variants<Change>({
  write: { real: text, content: text },
  edit: { real: text, edits: listOf(record<Edit>({ oldText: text, newText: text })) },
});

const subject = variants<Subject>({
  command: { command: text, cwd: optional(text) },
  file: { path: text, change: optional(change) },
  skill: { name: text },
  other: { preview: text, whole: optional(text) },
});

export const grantsShape: Shape<readonly Grant[]> = listOf(record<Grant>({ surface: text, pattern: text }));

export const requestShape: Shape<Request> = record<Request>({
  id: text,
  source: oneOf("tool_call", "skill_input", "skill_read"),
  requester: record<Requester>({
    sessionId: text,
    agentName: nullable(text),
    label: optional(text),
    cwd: text,
  }),
  toolName: text,
  toolCallId: optional(text),
  subject,
  findings: listOf(finding),
  grants: grantsShape,
  route: texts,
});
