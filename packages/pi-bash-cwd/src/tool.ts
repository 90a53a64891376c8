import {
  type BashOperations,
  createBashToolDefinition,
  type ExtensionAPI,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { Container, Text } from "@earendil-works/pi-tui";
import { createPaths, expandHome, workingDirectory } from "@pi-permissions/path-canon";
import { Type } from "typebox";

const CWD =
  "Directory to run the command in, absolute or relative to the current working directory. " +
  "It must exist, and applies to this call only.";

/** What another extension adds to the tool. */
export interface BashAdditions {
  /** More optional arguments, each as a JSON Schema. */
  readonly arguments?: Readonly<Record<string, object>> | undefined;
  /**
   * Says how one call is run. `input` is the object that the `tool_call` event had, and `shellPath` is pi's setting.
   * Without a result, the call runs as in pi's own bash. If this throws, nothing runs.
   */
  operationsFor?(input: object, shellPath: string | undefined): BashOperations | undefined;
}

/** pi's own bash tool, with a `cwd` argument. */
export function bashWithCwd(
  pi: ExtensionAPI,
  sessionCwd: string,
  additions: BashAdditions = {},
): ToolDefinition {
  const stock = createBashToolDefinition(sessionCwd);
  const added = Object.entries(additions.arguments ?? {});
  const parameters = Type.Object({
    ...stock.parameters.properties,
    cwd: Type.Optional(Type.String({ description: CWD })),
    ...(Object.fromEntries(added.map(([name, schema]) => [name, Type.Optional(schema)])) as object),
  });
  type Rendering = Parameters<NonNullable<typeof stock.renderCall>>[2];

  const tool: ToolDefinition<typeof parameters, unknown, Rendering["state"]> = {
    ...(stock as unknown as ToolDefinition<typeof parameters>),
    description: `${stock.description} To run it in another directory, set cwd instead of starting with cd.`,
    parameters,
    // Otherwise registering would switch on a bash that the user has switched off.
    defaultActive: false,

    async execute(id, input, signal, onUpdate, ctx) {
      const { cwd } = input;
      const paths = createPaths({ cwd: ctx.cwd });
      const directory = cwd ? workingDirectory(paths, cwd) : undefined;
      if (directory?.kind === "invalid") {
        throw new Error(`Cannot use ${visible(directory.path)} as cwd: ${directory.why}. Nothing was run.`);
      }
      const { shellCommandPrefix, shellPath: given } = pi.getSettings();
      const shellPath = given && paths.flavour.native(expandHome(given, paths.home));
      return createBashToolDefinition(ctx.cwd, {
        commandPrefix: shellCommandPrefix,
        shellPath,
        operations: additions.operationsFor?.(input, shellPath),
        // pi runs the command in `ctx.cwd` whatever directory the tool was created with. Only this hook changes it.
        spawnHook: (spawn) => ({ ...spawn, cwd: directory?.path ?? spawn.cwd }),
      }).execute(id, input, signal, onUpdate, ctx);
    },

    renderCall(args, theme, context) {
      const call = new Container();
      const command = stock.renderCall?.(args, theme, { ...context, lastComponent: undefined });
      if (command) call.addChild(command);
      // Arguments are drawn while they stream in, before pi has validated them.
      if (typeof args?.cwd === "string" && args.cwd !== "") {
        call.addChild(new Text(theme.fg("muted", `in ${visible(args.cwd)}`), 0, 0));
      }
      return call;
    },
  };
  return tool as ToolDefinition;
}

/** Escapes control characters, because the directory's name comes from the model and goes to a terminal. */
function visible(text: string): string {
  const hidden = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
  return text.replace(hidden, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
