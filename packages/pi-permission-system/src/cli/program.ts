import { Command, CommanderError } from "commander";
import { visible } from "../ask/visible.ts";
import type { Desk } from "./desk.ts";
import { EXIT, type Report, renderJson, renderLines, UsageError } from "./report.ts";

/** A set of commands, good for one command line. `Where` is what they need of the place they run in. */
export interface Program<Where extends Desk> {
  readonly root: Command;
  /** Adds a command, whose report is printed and gives the exit code. */
  add(
    usage: string,
    summary: string,
    action: (desk: Where, command: Command) => Report | Promise<Report>,
    parent?: Command,
  ): Command;
  /** Resolves to the exit code. It never rejects. */
  run(words: readonly string[], desk: Where): Promise<number>;
}

export function createProgram<Where extends Desk>(name: string): Program<Where> {
  let chosen: ((desk: Where) => Report | Promise<Report>) | undefined;
  const said: Record<"out" | "error", string[]> = { out: [], error: [] };
  const root = new Command(name)
    .description("Question, test and review the permission policy of the pi coding agent.")
    .option("--json", "print the result as JSON")
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => said.out.push(text),
      writeErr: (text) => said.error.push(text),
    });

  const fail = (error: unknown, desk: Where): number => {
    const isUsage = error instanceof UsageError || error instanceof CommanderError;
    const message = said.error.join("").trimEnd() || (error instanceof Error ? error.message : String(error));
    if (root.opts().json) desk.print(renderJson({ error: message }));
    else desk.complain(error instanceof CommanderError ? visibleLines(message) : visible(message));
    return isUsage ? EXIT.usage : EXIT.failed;
  };

  return {
    root,
    add(usage, summary, action, parent = root) {
      const command = parent.command(usage).description(summary);
      return command.action(() => {
        chosen = (desk) => action(desk, command);
      });
    },
    async run(words, desk) {
      try {
        root.parse(words, { from: "user" });
        const { json, lines, code } = (await chosen?.(desk)) ?? { json: {}, lines: [] };
        desk.print(root.opts().json ? renderJson(json) : renderLines(lines, desk.paint));
        return code ?? EXIT.ok;
      } catch (error) {
        // commander ends `--help` and `--version` by throwing, too.
        if (!(error instanceof CommanderError) || error.exitCode !== 0) return fail(error, desk);
        desk.print(visibleLines(said.out.join("").trimEnd()));
        return EXIT.ok;
      }
    },
  };
}

function visibleLines(text: string): string {
  return text.split("\n").map(visible).join("\n");
}
