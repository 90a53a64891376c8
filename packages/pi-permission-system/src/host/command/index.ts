/** `/permission-system`: the command line's commands, and those that need a running session. */

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { MODES } from "@pi-permissions/gate";
import { describeScore } from "@pi-permissions/judge";
import { Argument } from "commander";
import { namesTool } from "../../cli/commands/explain.ts";
import { addCommands } from "../../cli/commands/index.ts";
import { createProgram, type Program } from "../../cli/program.ts";
import { UsageError } from "../../cli/report.ts";
import type { PiSession } from "../session.ts";
import { complete } from "./complete.ts";
import { listGrants, revoke } from "./grants.ts";
import { COMMAND, type SessionIo, sessionIo } from "./io.ts";
import { mode } from "./mode.ts";
import { openToggles, setToggles, TOGGLES } from "./toggles.ts";
import { wordsOf } from "./words.ts";

/** `changed` is called whenever the policy may have changed. */
export async function runCommand(
  typed: string,
  context: ExtensionContext,
  session: PiSession,
  changed: () => void,
  isTyped: boolean,
): Promise<void> {
  const io = sessionIo(context, session, isTyped);
  try {
    const words = wordsOf(typed, (word) => namesTool(word, session.gate, session.config()));
    const isBare = words.every((word) => word === "--json");
    await sessionProgram(changed).run(isBare ? ["settings", ...words] : words, io);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    io.printError(error.message);
  }
  changed();
}

export function completeCommand(typed: string): AutocompleteItem[] | null {
  return complete(sessionProgram(() => {}).root, typed);
}

function sessionProgram(changed: () => void): Program<SessionIo> {
  const program = createProgram<SessionIo>(COMMAND);
  const { add, root } = program;
  addCommands(program);
  add("mode", "show or set this session's mode", (io, { processedArgs }) =>
    mode(io, processedArgs[0]),
  ).addArgument(new Argument("[mode]", "the new mode").choices(Object.keys(MODES)));
  add("grants", "list what has been granted", listGrants);
  add(
    "revoke [which...]",
    `take a grant back, by number or pattern; "all" for this session's`,
    (io, { args }) => revoke(io, args),
  );
  add("settings", "open the toggles (the default command)", (io) => openToggles(io, changed));
  add("set", "switch a toggle, in the global config", (io, { processedArgs: [name, value] }) =>
    setToggles(io, { [name]: value === "on" }),
  )
    .addArgument(new Argument("<name>", "the toggle").choices(TOGGLES))
    .addArgument(new Argument("<value>", "its value").choices(["on", "off"]));
  add("reset", "put the toggles back to their defaults", (io) =>
    setToggles(io, Object.fromEntries(TOGGLES.map((name) => [name, undefined]))),
  );
  add(
    "score [model]",
    "score a model (provider/id) on the built-in cases",
    async (io, { args }) => {
      const score = await (await io.session.judge()).score(args[0], io.progress);
      return { json: score, lines: describeScore(score).map((line) => [line]) };
    },
    root.commands.find((command) => command.name() === "judge"),
  );
  return program;
}
