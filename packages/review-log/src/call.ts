/** The fields that describe a call in the log. The writer's types and the reader's checks both come from here. */
import * as v from "valibot";

export function isFields(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const Text = v.optional(v.string());
const TextOrNull = v.nullish(v.string());
const Grant = v.object({ surface: v.string(), pattern: v.string() });

const Finding = v.object({
  action: v.picklist(["allow", "ask", "deny"]),
  ...Grant.entries,
  value: v.string(),
  origin: v.string(),
  file: Text,
  line: v.optional(v.pipe(v.number(), v.integer())),
});

const Findings: v.GenericSchema<readonly LoggedFinding[]> = v.array(Finding);
const Grants: v.GenericSchema<readonly LoggedGrant[]> = v.array(Grant);

export const CallSchema = v.object({
  requestId: v.string(),
  source: Text,
  agentName: TextOrNull,
  toolCallId: Text,
  toolName: Text,
  invokedToolName: Text,
  skillName: Text,
  path: Text,
  command: Text,
  /** The shell tool's own working directory argument, as given. */
  commandCwd: Text,
  /** Whether a shell call runs in the sandbox, leaves it, or has none. It is absent if the sandbox is switched off. */
  containment: v.optional(v.picklist(["contained", "unsandboxed", "unavailable"])),
  /** The shell tool's `access` argument, as given. */
  access: v.optional(v.custom<Readonly<Record<string, unknown>>>(isFields)),
  /** Set if the entry is not about the command itself, but about a connection that it made while it ran. */
  connection: v.optional(v.object({ host: v.string(), port: v.number() })),
  target: Text,
  /** The input of a tool that a command or a path does not describe, such as an MCP call. */
  input: v.optional(v.custom<Readonly<Record<string, unknown>>>(isFields)),
  toolInputPreview: Text,
  surface: Text,
  matchedPattern: TextOrNull,
  executedUnit: Text,
  commandContext: Text,
  forwarded: v.optional(v.boolean()),
  requesterSessionId: Text,
  /** The findings that asked or denied. */
  findings: v.optional(Findings),
  /** Rules that would have allowed the call. */
  suggestedGrants: v.optional(Grants),
});

/** What was asked for. `toolName` with `command`, `commandCwd`, `access`, `connection`, `path` and `input` is enough to replay it. */
export interface Call extends Readonly<v.InferOutput<typeof CallSchema>> {}
export interface LoggedFinding extends Readonly<v.InferOutput<typeof Finding>> {}
export interface LoggedGrant extends Readonly<v.InferOutput<typeof Grant>> {}
