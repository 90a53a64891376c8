/** The config file. Its types, its defaults, its validation and its JSON Schema all come from this schema. */
import * as v from "valibot";

type Any = v.GenericSchema;
type Setting<S extends Any> = v.ExactOptionalSchema<S, v.InferInput<S>>;

function optional<S extends Any>(schema: S, description: string): v.ExactOptionalSchema<S, undefined> {
  return v.exactOptional(v.pipe(schema, v.description(description)) as Any as S);
}

function setting<S extends Any>(schema: S, byDefault: v.InferInput<S>, description: string): Setting<S> {
  return v.exactOptional(optional(schema, description).wrapped, byDefault);
}

function mapOf<S extends Any>(value: S): v.RecordSchema<v.StringSchema<undefined>, S, undefined> {
  return v.record(v.string(), value);
}

const Flag = v.boolean();
const Count = v.pipe(v.number("a whole number of at least 1"), v.integer(), v.minValue(1));
const Name = v.pipe(v.string(), v.minLength(1, "must not be empty"));
const Names = v.array(Name);
const Action = v.picklist(["allow", "ask", "deny"]);
const Reason = v.pipe(v.string(), v.maxCodePoints(500, "is longer than 500 characters"));

const RuleValue = v.union([
  Action,
  v.strictObject({ action: v.picklist(["deny"]), reason: optional(Reason, "Shown to the agent.") }),
  v.strictObject({
    action: v.picklist(["allow"]),
    unlessDenied: v.pipe(v.literal(true), v.description("Clears an ask in any position, but never a deny.")),
  }),
  v.strictObject({
    action: Action,
    unordered: v.pipe(v.literal(true), v.description("In any position, deny beats ask and ask beats allow.")),
  }),
]);

const Rules = v.pipe(mapOf(RuleValue), v.description("Patterns and their actions. The last match wins."));
const Permission = mapOf(v.union([Action, Rules]));

const Effect = v.picklist(["read", "write"]);
const Effects = v.union([Effect, v.array(Effect)]);

/** Written out because TypeScript cannot infer a recursive type. */
type CommandEffect = {
  effects?: v.InferOutput<typeof Effects>;
  unlessOption?: string[];
  subcommands?: Record<string, v.InferOutput<typeof Effects> | CommandEffect>;
};

const CommandEffect: v.GenericSchema<CommandEffect> = v.strictObject({
  effects: v.exactOptional(Effects),
  unlessOption: optional(Names, "The effects do not apply if the command has one of these options."),
  subcommands: optional(mapOf(v.union([Effects, v.lazy(() => CommandEffect)])), "Effects by the next word."),
});

const ShellTool = v.strictObject({
  commandArgument: v.pipe(Name, v.description("The argument that holds the command.")),
  workdirArgument: optional(Name, "The argument that holds the working directory."),
});

export const JudgeSchema = v.strictObject({
  mode: setting(v.picklist(["shadow", "enforce"]), "shadow", "In shadow mode the Judge decides nothing."),
  model: optional(Name, "provider/id. Defaults to the session's model."),
  timeoutMs: setting(Count, 15_000, "How long the model may take."),
});

const expectation = { expect: Action, agent: optional(Name, "The agent that makes the call.") };

const Example = v.union([
  v.strictObject({ command: v.string(), cwd: optional(Name, "Where the command starts."), ...expectation }),
  v.strictObject({
    tool: Name,
    path: optional(Name, "The tool's path argument."),
    input: optional(mapOf(v.unknown()), "The tool's other arguments."),
    ...expectation,
  }),
]);

const Signals = v.array(v.picklist(["bell", "osc9", "osc777"]));

export const SettingsSchema = v.strictObject({
  yoloMode: setting(Flag, false, "Allow what would ask. Denies still apply."),
  debugLog: setting(Flag, false, "Write the debug log."),
  permissionReviewLog: setting(Flag, true, "Write the review log."),
  doublePressToConfirm: setting(Flag, true, "A hotkey in the dialog needs two presses."),
  bashCwd: setting(Flag, false, "Give the bash tool an optional cwd argument."),
  checkpoints: setting(Flag, false, "Save uncommitted work before each call that may write, for undo."),
  sandbox: setting(
    v.picklist(["off", "auto", "required"]),
    "off",
    "Run shell commands in a sandbox. Where there is none, auto falls back to prompts and required refuses.",
  ),
  maskSecrets: setting(
    Flag,
    false,
    "Mask inherited secrets and the credentials of git remotes in tool results.",
  ),
  forwardingTimeoutMs: setting(Count, 600_000, "How long a subagent waits for its parent's answer."),
  promptMaxRows: setting(Count, 24, "The most rows of detail that the dialog shows at once."),
  promptFieldMaxWidth: setting(Count, 400, "The most characters of one field in the dialog."),
  promptTimeoutMs: optional(Count, "How long a dialog stays open before it denies."),
  promptNotifications: setting(Signals, [], "Signals for a new dialog."),
  reviewLogFieldMaxWidth: setting(Count, 1000, "The most characters of one field in the review log."),
  piInfrastructureReadPaths: setting(Names, [], "Directories or patterns that read tools may always reach."),
  authorizerChain: setting(Names, [], "The authorizers that may answer an ask before the human, in order."),
  shellTools: setting(mapOf(ShellTool), {}, "Other tools whose input is a Bash command."),
  commandEffects: setting(mapOf(CommandEffect), {}, "What a program does to its path arguments."),
  judge: v.exactOptional(v.pipe(JudgeSchema, v.description("The Judge's settings. Global config only."))),
});

const ignored = optional(v.pipe(v.unknown(), v.metadata({ deprecated: true })), "Has no effect.");

export const ConfigSchema = v.strictObject({
  $schema: v.exactOptional(v.string()),
  permission: optional(Permission, "For each surface, an action or a map of patterns. * is the default."),
  examples: optional(v.array(Example), "Calls and the verdicts that they must get."),
  ...SettingsSchema.entries,
  toolInputPreviewMaxLength: ignored,
  toolTextSummaryMaxLength: ignored,
  permissionDialogKeys: ignored,
  wrapperFloors: ignored,
});

export type Config = v.InferInput<typeof ConfigSchema>;
export type Permission = v.InferInput<typeof Permission>;
export type RuleValue = v.InferInput<typeof RuleValue>;
export type Example = v.InferInput<typeof Example>;
