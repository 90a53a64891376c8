/** The arguments, options and help of the commands that run both in a shell and in pi. */
import { PRESET_SUMMARIES } from "@pi-permissions/gate";
import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { DECIDERS } from "../history.ts";
import type { CommandIo } from "../io.ts";
import type { Program } from "../program.ts";
import { UsageError } from "../report.ts";
import { openView, type PolicyView } from "../view.ts";
import { check } from "./check.ts";
import { testExamples } from "./examples.ts";
import { explain } from "./explain.ts";
import { importClaude } from "./import.ts";
import { reportOnJudge } from "./judge.ts";
import { recentDecisions } from "./log.ts";
import { replay } from "./replay.ts";
import { sandboxReport } from "./sandbox.ts";
import { accept, init, upgrade } from "./setup.ts";
import { paths, show } from "./show.ts";
import { promptStats, type StatsOptions } from "./stats.ts";
import { listCheckpoints, type UndoOptions, undo } from "./undo.ts";

export function addCommands<Io extends CommandIo>({ add }: Program<Io>): void {
  const presets = Object.keys(PRESET_SUMMARIES);
  const summaries = Object.entries(PRESET_SUMMARIES).map((entry) => entry.join(": "));
  add("init", "write a preset as your config, or upgrade it", (io, command) => {
    const options = command.opts();
    const [preset, scope] = [
      command.args[0] ?? options.preset,
      options.project ? "project" : "global",
    ] as const;
    if (options.upgrade && preset) throw new UsageError("--upgrade finds the preset itself, so name none.");
    return options.upgrade ? upgrade(io, scope, options.yes) : init(io, preset, scope);
  })
    .addArgument(new Argument("[preset]", "the preset").choices(presets))
    .addOption(new Option("--preset <preset>", "the same as the argument").choices(presets))
    .option("--project", "write the project's config instead of the global one")
    .option("--upgrade", "add what the config's preset has gained since")
    .option("-y, --yes", "upgrade without asking", false)
    .addHelpText("after", notes(...summaries, "", "Exit code 1: the file exists, or was not upgraded."));

  add("import", "add the rules of another agent", (io, command) => importClaude(io, command.opts().yes))
    .addArgument(new Argument("<source>", "the agent").choices(["claude"]))
    .option("-y, --yes", "import without asking", false)
    .addHelpText("after", notes("An imported allow with a wildcard covers no destructive command."));

  const explaining = add(
    "explain [call...]",
    "say what the policy does with a call, and why",
    async (io, command) => explain(await viewOf(io, command), command.args, command.opts()),
  );
  aboutPolicy(explaining)
    .usage("[options] '<command>' | <tool> <path>")
    .option("--agent <name>", "as this agent")
    .option("--tool <name>", "the tool, if it is not one of pi's own")
    .option("--input <json>", "more of the tool's arguments")
    .option("--exit-code", "exit with 3 for ask and 4 for deny")
    .showHelpAfterError("(Put a command that has options in quotes: explain 'git push --force'.)")
    .addHelpText("after", notes("It runs nothing."));

  const checking = add(
    "check [file]",
    "find faults and doubtful rules in the policy files",
    async (io, command) => check(await viewOf(io, command, command.args[0]), command.opts()),
  );
  aboutPolicy(checking)
    .option("--strict", "fail on warnings too")
    .addHelpText("after", notes("Exit code 1: a fault."));

  const testing = add("test [file]", 'run the "examples" kept in the config', async (io, command) =>
    testExamples(await viewOf(io, command, command.args[0])),
  );
  aboutPolicy(testing).addHelpText("after", notes("Exit code 1: a failed example, a fault, or no examples."));

  const listing = add("log", "list recent decisions and who made them", async (io, command) => {
    const options = command.opts<StatsOptions & { stats?: boolean }>();
    return options.stats ? promptStats(io, await openView(io, {}), options) : recentDecisions(io, options);
  });
  aboutLog(listing)
    .option("--stats", "say what prompts most, and which rules would remove those prompts")
    .addOption(
      new Option("--apply", "show those rules, ask, and save them; with --here, for this project").implies({
        stats: true,
      }),
    )
    .addOption(new Option("-y, --yes", "save them without asking").implies({ stats: true, apply: true }));

  const replaying = add("replay [file]", "try a changed policy on the logged calls", async (io, command) =>
    replay(io, await viewOf(io, command, command.args[0]), command.opts<{ limit: number }>()),
  );
  aboutLog(aboutPolicy(replaying)).addHelpText("after", notes("Exit code 1: the policy has a fault."));

  add("judge", "report the Judge's health and its record", async (io) =>
    reportOnJudge(io, await openView(io, {})),
  ).addHelpText("after", notes("Exit code 1: its audit log is unhealthy."));

  add("sandbox", "try the sandbox, and say what this machine lacks for it", sandboxReport).addHelpText(
    "after",
    notes("Exit code 1: there is no sandbox."),
  );

  const showing = add("show", "list the settings and the rules in force", async (io, command) =>
    show(await viewOf(io, command)),
  );
  aboutPolicy(showing).option("--agent <name>", "as this agent");

  add(
    "undo [id]",
    "take back the file changes of the last call, or of the checkpoint with this id",
    (io, command) => {
      const options = { ...command.opts<UndoOptions>(), id: command.args[0] };
      return options.list ? listCheckpoints(io, options) : undo(io, options);
    },
  )
    .option("--turn", "take back every call since your last message")
    .addOption(
      new Option("--list", "list the checkpoints and their files").conflicts(["turn", "force", "yes"]),
    )
    .option("-n, --limit <count>", "the most checkpoints in the list", positive, 20)
    .option("--force", "also take back files that have changed since")
    .option("-y, --yes", "undo without asking")
    .addHelpText("after", notes("Exit code 1: nothing was undone, or a file was left alone."));

  add("path", "say where the config and the logs are", async (io) => paths(await io.gate()));

  add("accept", "review and accept changes to the project's policy files", (io, command) =>
    accept(io, command.opts().yes === true),
  )
    .option("-y, --yes", "accept without asking")
    .addHelpText("after", notes("Exit code 1: the changes were not accepted."));
}

/** `file` is a shorter way to say `--config`. */
function viewOf(io: CommandIo, command: Command, file?: string): Promise<PolicyView> {
  return openView(io, { ...command.opts(), ...(file !== undefined && { config: file }) });
}

function aboutPolicy(command: Command): Command {
  return command
    .option("--config <file>", "use this file in place of the global config")
    .option("--as-project", "use that file in place of the project's config instead")
    .option("--global-only", "leave out the project's files")
    .addOption(new Option("--project-only", "leave out the global and local files").conflicts("globalOnly"));
}

function aboutLog(command: Command): Command {
  return command
    .option("-n, --limit <count>", "the most lines in a list", positive, 20)
    .option("--since <when>", "only since an age (30m, 2h, 7d) or a date (YYYY-MM-DD)")
    .addOption(new Option("--allowed", "only calls that ran").conflicts("denied"))
    .option("--denied", "only calls that did not run")
    .addOption(new Option("--by <decider>", "only what this decided").choices(Object.keys(DECIDERS)))
    .option("--tool <name>", "only calls of this tool")
    .option("--grep <text>", "only calls that hold this text")
    .option("--here", "only calls made in this project")
    .option("--session <id>", "only calls of this session; the start of its id will do")
    .option("--from <agent>", "only calls of this agent")
    .option("--log <file>", "read this log instead");
}

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number of at least 1.");
  return Number(text);
}

function notes(...lines: string[]): string {
  return `\n${lines.join("\n")}`;
}
