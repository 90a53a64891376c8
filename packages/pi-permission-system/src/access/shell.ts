/** A shell tool's call, as accesses: its commands, its paths and whatever is unresolved. */
import type { Analysis, Command, PathUse, Unresolved } from "@pi-permissions/bash-access-intent";
import { workingDirectory } from "@pi-permissions/path-canon";
import {
  type Access,
  type CommandAccess,
  type CommandText,
  catchAll,
  type Policy,
  pathName,
  type Word,
} from "@pi-permissions/policy-core";
import { type Reading, type ToolCall, textAt } from "./call.ts";
import type { Moment } from "./scene.ts";
import { readPathUses } from "./shell-paths.ts";

interface ShellTool {
  readonly commandArgument: string;
  readonly workdirArgument?: string | undefined;
}

/** Undefined if the call gives no shell a command. */
export function readShellCall(call: ToolCall, moment: Moment): Reading | undefined {
  const tool = shellTool(call, moment);
  const command = tool && commandText(call.input[tool.commandArgument]);
  if (!tool || command === undefined) return undefined;

  const { paths, policy, config } = moment;
  const given = textAt(call.input, tool.workdirArgument);
  const cwd = given === undefined ? undefined : { given, real: workingDirectory(paths, given).path };
  const { commandEffects } = config.settings;
  const analysis = moment.analyse(command, { paths, cwd: cwd?.real, env: process.env, commandEffects });
  const { accesses, searches } = readPathUses(analysis.paths, moment);

  const before: Access[] = [];
  const { toolName } = call;
  if (toolName !== "bash" && isDeniedByName(policy, toolName)) before.push({ kind: "tool", tool: toolName });
  if (cwd)
    before.push({
      kind: "path",
      direction: "read",
      path: { ...pathName(paths, cwd.real), written: cwd.given },
    });
  return {
    gist: { kind: "command", command, cwd },
    accesses: [
      ...before,
      ...commandsOf(command, analysis),
      ...accesses,
      ...analysis.unresolved.map(unresolvedAccess),
    ],
    keys: [tool.commandArgument, tool.workdirArgument ?? "cwd"],
    searches,
    sharesOutput: searches.length > 0 && sharesOutput(analysis),
  };
}

function sharesOutput({ commands, paths }: Analysis): boolean {
  const search = paths.findLast(({ namesFiles }) => namesFiles)?.command ?? 0;
  const isFilter = (name: Word | undefined): boolean => name === "head" || name === "tail" || name === "grep";
  return commands.some(
    ({ words: [name] }, index) => name !== "cd" && (index < search || (index > search && !isFilter(name))),
  );
}

/** The rules of `bash` govern a shell tool of another name. A key of its own can only switch it off. */
export function isDeniedByName(policy: Policy, tool: string): boolean {
  const { surface, action } = catchAll(policy, tool);
  return surface !== "*" && action === "deny";
}

function shellTool({ toolName, input }: ToolCall, { config, host }: Moment): ShellTool | undefined {
  const { shellTools, bashCwd } = config.settings;
  if (toolName !== "bash") return Object.hasOwn(shellTools, toolName) ? shellTools[toolName] : undefined;
  const takesCwd = input.cwd !== undefined && (host ? host.bashTakesCwd() : bashCwd);
  return { commandArgument: "command", workdirArgument: takesCwd ? "cwd" : shellTools.bash?.workdirArgument };
}

/** Some shell tools take a list of arguments in place of a command line. */
function commandText(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  const quoted = (word: string): string =>
    /^[\w./:@%+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return Array.isArray(value) ? value.map(String).map(quoted).join(" ") : undefined;
}

function commandsOf(text: string, { commands, paths, unresolved }: Analysis): CommandAccess[] {
  if (commands.length === 0) {
    // The rules of `bash` still have their say on a line that only assigns, or that could not be read.
    const isCut = unresolved.some(({ kind }) => kind === "limit");
    return isCut ? [] : [{ kind: "command", typed: text, words: [text], readOnly: unresolved.length === 0 }];
  }
  const uses = Map.groupBy(paths, (use) => use.command);
  return commands.map((command, index) => {
    const own = uses.get(index) ?? [];
    const { span, typed, words, aliases, readOnly, hijack, role, context, hazards } = command;
    const destructive = hazards.length > 0 || own.some(({ use }) => use === "delete" || use === "move");
    const [absolute, wrappers] = [absoluteWords(words, own), wrappersOf(command, commands)];
    return {
      kind: "command",
      span,
      typed,
      words,
      aliases,
      absolute,
      readOnly,
      destructive,
      hijack,
      role,
      wrappers,
      context,
    };
  });
}

function wrappersOf(command: Command, commands: readonly Command[]): CommandText[] | undefined {
  if (command.wrapper === undefined) return undefined;
  const wrappers: CommandText[] = [];
  for (let outer = commands[command.wrapper]; outer; outer = commands[outer.wrapper ?? -1]) {
    wrappers.push({ typed: outer.typed, words: outer.words });
  }
  return wrappers;
}

/** So that a rule such as `rm /srv/data/*` also meets `cd /srv && rm data/x`. */
function absoluteWords(words: readonly Word[], uses: readonly PathUse[]): Word[] | undefined {
  const real = new Map<Word, string>();
  for (const { target } of uses) {
    if (target.kind === "known" && target.written !== target.real) real.set(target.written, target.real);
  }
  return real.size === 0 ? undefined : words.map((word, index) => (index > 0 && real.get(word)) || word);
}

function unresolvedAccess({ kind, span, source, why }: Unresolved): Access {
  if (kind === "code") return { kind: "unresolved", span, source, why };
  return { kind: "caution", caution: kind === "limit" ? "refused" : "syntax", span, value: source, why };
}
