import { Command, CommanderError } from "commander";
import { messageOf } from "../common/request.ts";
import { visible } from "../common/visible.ts";
import type { CommandIo } from "./io.ts";
import { EXIT, type Report, renderJson, renderLines, UsageError } from "./report.ts";

/** A set of commands that can run one command line. `Io` is what they need in order to run. */
export interface Program<Io extends CommandIo> {
  readonly root: Command;
  /** Adds a command, whose report is printed and gives the exit code. */
  add(
    usage: string,
    summary: string,
    action: (io: Io, command: Command) => Report | Promise<Report>,
    parent?: Command,
  ): Command;
  /** Resolves to the exit code. It never rejects. */
  run(words: readonly string[], io: Io): Promise<number>;
}

export function createProgram<Io extends CommandIo>(name: string): Program<Io> {
  let chosen: ((io: Io) => Report | Promise<Report>) | undefined;
  const output: Record<"out" | "error", string[]> = { out: [], error: [] };
  const root = new Command(name)
    .description("Question, test and review the permission policy of the pi coding agent.")
    .option("--json", "print the result as JSON")
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => output.out.push(text),
      writeErr: (text) => output.error.push(text),
    });

  const fail = (error: unknown, words: readonly string[], io: Io): number => {
    const isUsage = error instanceof UsageError || error instanceof CommanderError;
    const message = output.error.join("").trimEnd() || messageOf(error);
    // An option that fails stops the parser, perhaps before it has reached `--json`.
    const options = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
    if (options.includes("--json")) io.print(renderJson({ error: message }));
    else io.printError(error instanceof CommanderError ? visibleLines(message) : visible(message));
    return isUsage ? EXIT.usage : EXIT.failed;
  };

  return {
    root,
    add(usage, summary, action, parent = root) {
      const command = parent.command(usage).description(summary);
      return command.action(() => {
        chosen = (io) => action(io, command);
      });
    },
    async run(words, io) {
      try {
        root.parse(words, { from: "user" });
        const { json, lines, code } = (await chosen?.(io)) ?? { json: {}, lines: [] };
        io.print(root.opts().json ? renderJson(json) : renderLines(lines, io.paint));
        return code ?? EXIT.ok;
      } catch (error) {
        // commander ends `--help` and `--version` by throwing, too.
        if (!(error instanceof CommanderError) || error.exitCode !== 0) return fail(error, words, io);
        io.print(visibleLines(output.out.join("").trimEnd()));
        return EXIT.ok;
      }
    },
  };
}

function visibleLines(text: string): string {
  return text.split("\n").map(visible).join("\n");
}
