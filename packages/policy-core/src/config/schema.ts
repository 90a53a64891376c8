/** The config file. typebox is slow to load, so other modules import only the types from here. */
import Type, { type Static } from "typebox";

const CLOSED = { additionalProperties: false } as const;

const flag = (description: string, value: boolean): Type.TOptional<Type.TBoolean> =>
  Type.Optional(Type.Boolean({ description, default: value }));

const count = (description: string, value?: number): Type.TOptional<Type.TInteger> =>
  Type.Optional(Type.Integer({ description, minimum: 1, default: value }));

const text = (description: string): Type.TOptional<Type.TString> =>
  Type.Optional(Type.String({ description, minLength: 1 }));

const names = (description: string): Type.TOptional<Type.TArray<Type.TString>> =>
  Type.Optional(Type.Array(Type.String({ minLength: 1 }), { description, default: [] }));

/** The default key pattern, `^.*$`, would leave a key that holds a newline unchecked. */
const mapOf = <Value extends Type.TSchema>(value: Value, description: string): Type.TRecord<"^.*$", Value> =>
  Type.Record(Type.String(), value, { description, additionalProperties: value });

const Action = Type.Enum(["allow", "ask", "deny"]);

const Ruling = Type.Union([
  Action,
  Type.Object(
    {
      action: Type.Enum(["deny"]),
      reason: Type.Optional(Type.String({ maxLength: 500, description: "Shown to the agent." })),
    },
    CLOSED,
  ),
  Type.Object(
    {
      action: Type.Enum(["allow"]),
      unlessDenied: Type.Literal(true, {
        description: "Clears an ask wherever it stands, but never a deny.",
      }),
    },
    CLOSED,
  ),
]);

const Permission = mapOf(
  Type.Union([Action, mapOf(Ruling, "Patterns and their actions. The last match wins.")]),
  "For each surface, an action or a map of patterns. The surface * is the default.",
);

const Effect = Type.Enum(["read", "write"]);
const Effects = Type.Union([Effect, Type.Array(Effect)]);

const CommandEffect = Type.Cyclic(
  {
    CommandEffect: Type.Object(
      {
        effects: Type.Optional(Effects),
        unlessOption: names("Any of these options cancels the claim."),
        subcommands: Type.Optional(
          mapOf(Type.Union([Effects, Type.Ref("CommandEffect")]), "Claims by the exact next word."),
        ),
      },
      CLOSED,
    ),
  },
  "CommandEffect",
);

const ShellTool = Type.Object(
  {
    commandArgument: Type.String({ minLength: 1, description: "The argument that holds the command." }),
    workdirArgument: text("The argument that holds the working directory."),
  },
  CLOSED,
);

const Judge = Type.Object(
  {
    mode: Type.Optional(Type.Enum(["shadow", "enforce"], { default: "shadow" })),
    model: text("provider/id. Defaults to the session's model."),
    timeoutMs: count("How long the model may take.", 15_000),
  },
  { ...CLOSED, description: "The link named judge in authorizerChain. Global config only." },
);

const expectation = { expect: Action, agent: text("The agent that makes the call.") };

const Example = Type.Union([
  Type.Object({ command: Type.String(), cwd: text("Where the command starts."), ...expectation }, CLOSED),
  Type.Object(
    {
      tool: Type.String({ minLength: 1 }),
      path: text("The tool's path argument."),
      input: Type.Optional(mapOf(Type.Unknown(), "The tool's other arguments.")),
      ...expectation,
    },
    CLOSED,
  ),
]);

const unsupported = Type.Optional(Type.Unknown({ deprecated: true, description: "Has no effect." }));

export const ConfigSchema = Type.Object(
  {
    $schema: Type.Optional(Type.String()),
    permission: Type.Optional(Permission),
    examples: Type.Optional(
      Type.Array(Example, { description: "Calls and the verdicts that they must get." }),
    ),
    yoloMode: flag("Allow what would ask. Denies hold.", false),
    debugLog: flag("Write the debug log.", false),
    permissionReviewLog: flag("Write the review log.", true),
    doublePressToConfirm: flag("A hotkey in the dialog needs two presses.", true),
    bashCwd: flag("Give the bash tool an optional cwd argument.", false),
    forwardingTimeoutMs: count("How long a subagent waits for its parent's answer.", 600_000),
    promptMaxRows: count("The most rows of detail that the dialog shows at once.", 24),
    promptFieldMaxWidth: count("The most characters of one field in the dialog.", 400),
    promptTimeoutMs: count("How long a dialog stays open before it denies."),
    promptNotifications: Type.Optional(
      Type.Array(Type.Enum(["bell", "osc9", "osc777"]), {
        description: "Signals for a new dialog.",
        default: [],
      }),
    ),
    reviewLogFieldMaxWidth: count("The most characters of one field in the review log.", 1000),
    piInfrastructureReadPaths: names("Directories or patterns that the read tools may always reach."),
    authorizerChain: names("The links that may answer an ask before the human, in order."),
    shellTools: Type.Optional(mapOf(ShellTool, "Other tools whose input is a Bash command.")),
    commandEffects: Type.Optional(mapOf(CommandEffect, "What a program does to its path arguments.")),
    judge: Type.Optional(Judge),
    toolInputPreviewMaxLength: unsupported,
    toolTextSummaryMaxLength: unsupported,
    permissionDialogKeys: unsupported,
    wrapperFloors: unsupported,
  },
  {
    ...CLOSED,
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "pi-permission-system config",
  },
);

export type Config = Static<typeof ConfigSchema>;
export type Permission = Static<typeof Permission>;
export type Ruling = Static<typeof Ruling>;
export type Example = Static<typeof Example>;
