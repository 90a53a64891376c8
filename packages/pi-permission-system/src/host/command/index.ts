/** `/permission-system`: the command line's commands, and those that need a running session. */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { Argument } from "commander";
import { namesTool } from "../../cli/commands/explain.ts";
import { addCommands } from "../../cli/commands/index.ts";
import { createProgram, type Program } from "../../cli/program.ts";
import { UsageError } from "../../cli/report.ts";
import { complete } from "./complete.ts";
import { COMMAND, type SessionDesk, sessionDesk } from "./desk.ts";
import { listGrants, revoke } from "./grants.ts";
import type { Live } from "./live.ts";
import { openToggles, setToggles, TOGGLES } from "./toggles.ts";
import { wordsOf } from "./words.ts";

export async function runCommand(typed: string, context: ExtensionContext, live: Live): Promise<void> {
  const desk = sessionDesk(context, live);
  try {
    const words = wordsOf(typed, (word) => namesTool(word, live.store.current()));
    const isBare = words.every((word) => word === "--json");
    await sessionProgram().run(isBare ? ["settings", ...words] : words, desk);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    desk.complain(error.message);
  }
  live.changed();
}

export function completeCommand(typed: string): AutocompleteItem[] | null {
  return complete(sessionProgram().root, typed);
}

function sessionProgram(): Program<SessionDesk> {
  const program = createProgram<SessionDesk>(COMMAND);
  const { add, root } = program;
  addCommands(program);
  add("grants", "list what has been granted", (desk) => listGrants(desk, desk.live));
  add(
    "revoke [which...]",
    `take a grant back, by number or pattern; "all" for this session's`,
    (desk, { args }) => revoke(desk, desk.live, args),
  );
  add("settings", "open the toggles, as no argument does", (desk) => openToggles(desk, desk.live.changed));
  add("set", "switch a toggle, in the global config", (desk, { processedArgs: [name, value] }) =>
    setToggles(desk, { [name]: value === "on" }),
  )
    .addArgument(new Argument("<name>", "the toggle").choices(TOGGLES))
    .addArgument(new Argument("<value>", "its value").choices(["on", "off"]));
  add("reset", "put the toggles back to their defaults", (desk) =>
    setToggles(desk, Object.fromEntries(TOGGLES.map((name) => [name, undefined]))),
  );
  add(
    "score [model]",
    "score a model (provider/id) on the built-in cases, at one request for each",
    async (desk, { args }) => (await import("./score.ts")).score(desk, desk.context, args[0]),
    root.commands.find((command) => command.name() === "judge"),
  );
  return program;
}
