/** A shell tool's call, as accesses: its commands, its paths and whatever is unresolved. */
import {
  type Analysis,
  type Command,
  type PathUse,
  parseCommand,
  publishingOf,
  shellQuote,
  synonymsOf,
  type Unresolved,
} from "@pi-permissions/bash-access-intent";
import { type Paths, workingDirectory } from "@pi-permissions/path-canon";
import {
  type Access,
  type CommandAccess,
  type CommandText,
  catchAll,
  type Policy,
  pathName,
  type Word,
} from "@pi-permissions/policy-core";
import { withinDirectoryBudget, withoutUntrustedProofs } from "../git/trust.ts";
import type { Tool } from "../host/host.ts";
import { type CallAccesses, type ToolCall, textAt } from "./call.ts";
import { commandPaths } from "./command-paths.ts";
import type { CallContext } from "./context.ts";
import { trackedContentAccesses } from "./git-content.ts";
import { lossAccesses } from "./losses.ts";
import { modeFlagAccesses } from "./mode-flag.ts";
import { pathUseAccesses } from "./shell-paths.ts";
import { withSandbox } from "./shell-sandbox.ts";

/** Returns undefined if the call gives the shell no command. */
export function shellAccesses(
  { toolName, input }: ToolCall,
  tool: Extract<Tool, { kind: "shell" }>,
  context: CallContext,
): CallAccesses | undefined {
  const command = commandText(input[tool.commandArgument]);
  if (command === undefined) return undefined;

  const { paths, policy, host, env } = context;
  const { commandEffects, bashCwd } = context.config.settings;
  const takesCwd = toolName === "bash" && input.cwd !== undefined && (host.bashTakesCwd?.() ?? bashCwd);
  const workdirArgument = takesCwd ? "cwd" : tool.workdirArgument;
  const givenCwd = textAt(input, workdirArgument);
  const cwd = givenCwd && workingDirectory(paths, givenCwd).path;
  const { path: shell, commandPrefix } = host.shellOf?.(toolName) ?? {};
  const { largeGlobs } = context;
  const analysed = context.analyse(command, {
    paths,
    cwd,
    env,
    commandEffects,
    shell,
    commandPrefix,
    largeGlobs,
  });
  const analysis = withoutUntrustedProofs(withinDirectoryBudget(analysed), paths);
  const tracked = trackedContentAccesses(analysis.commands, context);
  const { items, searched } = pathUseAccesses(command, analysis, context);
  const { commands, accesses, placement, checkouts, reason } = withSandbox(
    { text: command, cwd, analysis, commands: commandsOf(command, analysis, paths), argument: input.access },
    context,
  );
  const losses = lossAccesses(
    { kind: "command", cwd: paths.realCwd, analysis },
    [command, cwd],
    ({ command: index = -1, span }) => {
      // The redirect of a group belongs to no command, so the rules are matched against its own text.
      const typed = command.slice(span?.start, span?.end);
      return { command: commands[index] ?? { kind: "command", typed, words: [typed] } };
    },
    context,
  );

  const before: Access[] = [];
  if (isDeniedByName(policy, toolName)) before.push({ kind: "tool", tool: toolName });
  if (givenCwd && cwd)
    before.push({ kind: "path", direction: "read", path: { ...pathName(paths, cwd), written: givenCwd } });
  // A subagent's own directory may be outside the project, and any command may read the directory that it runs in.
  else if (paths.projects && pathName(paths, paths.cwd).outside)
    before.push({ kind: "path", direction: "read", path: pathName(paths, paths.cwd) });
  return {
    subject: { kind: "command", command, cwd, givenCwd, ...(reason && { reason }) },
    inputKeys: [tool.commandArgument, workdirArgument ?? "cwd", ...(context.sandbox ? ["access"] : [])],
    items: [
      ...before,
      ...commands,
      ...items,
      ...tracked.items,
      ...losses,
      ...accesses,
      ...modeFlagAccesses(analysis),
      ...analysis.unresolved.map(unresolvedAccess),
    ],
    placement,
    checkouts,
    patches: tracked.patches,
    search: searched.length > 0 ? { directories: searched, sharesOutput: analysis.sharesOutput } : undefined,
  };
}

/** The rules of `bash` apply to every shell tool. A rule under the tool's own name can only deny the tool. */
export function isDeniedByName(policy: Policy, tool: string): boolean {
  if (tool === "bash") return false;
  const { surface, action } = catchAll(policy, tool);
  return surface !== "*" && action === "deny";
}

/** Some shell tools take a list of arguments in place of a command line. */
function commandText(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  // The first word of a list is always a program, so a `=` in it is escaped to keep it from being an assignment.
  return Array.isArray(value)
    ? value
        .map(String)
        .map(shellQuote)
        .join(" ")
        .replace(/^\w+\+?(?==)/, "$&\\")
    : undefined;
}

function commandsOf(text: string, { commands, paths, unresolved }: Analysis, disk: Paths): CommandAccess[] {
  if (commands.length === 0) {
    // The rules of `bash` still apply to a line that only assigns variables, or that could not be parsed.
    const exceedsLimit = unresolved.some(({ kind }) => kind === "limit");
    return exceedsLimit
      ? []
      : [{ kind: "command", typed: text, words: [text], readOnly: unresolved.length === 0 }];
  }
  const uses = Map.groupBy(paths, (use) => use.command);
  return commands.map((command, index) => {
    const own = uses.get(index) ?? [];
    const { span, typed, words, aliases, readOnly, hijack, role, context, destructive = false } = command;
    const [absolute, wrappers] = [absoluteWords(words, own), wrappersOf(command, commands)];
    const { shortened, runner, ...parsed } = parseCommand(words);
    return {
      kind: "command",
      span,
      typed,
      words,
      aliases,
      simplest: command.simplest,
      absolute,
      parsed: [parsed, ...[...aliases, ...(absolute ? [absolute] : [])].map(parseCommand)],
      shortened,
      synonyms: synonymsIn(command, disk),
      publishing: [words, ...aliases].map(publishingOf).find((found) => found !== undefined),
      runner,
      paths: commandPaths(command, own, disk),
      readOnly,
      destructive,
      hijack,
      role,
      wrappers,
      context,
    };
  });
}

/** A destructive command has none, because its grant is for those very words. */
function synonymsIn({ words, cwd, destructive }: Command, disk: Paths): Word[][] | undefined {
  if (destructive) return undefined;
  const synonyms = synonymsOf(words, (directory) => {
    const found = cwd === undefined ? undefined : disk.resolve(directory, cwd);
    if (found?.kind !== "resolved" || pathName(disk, found.path).outside) return "elsewhere";
    return found.path === disk.resolve(".", cwd).path ? "here" : "project";
  });
  return synonyms.length > 0 ? synonyms : undefined;
}

function wrappersOf(command: Command, commands: readonly Command[]): CommandText[] | undefined {
  if (command.wrapper === undefined) return undefined;
  const wrappers: CommandText[] = [];
  for (let outer = commands[command.wrapper]; outer; outer = commands[outer.wrapper ?? -1]) {
    wrappers.push({ typed: outer.typed, words: outer.words });
  }
  return wrappers;
}

/** Replaces path arguments with real paths, so that the rule `rm /srv/data/*` matches `cd /srv && rm data/x`. */
function absoluteWords(words: Command["words"], uses: readonly PathUse[]): Command["words"] | undefined {
  const real = new Map<Word, string>();
  for (const { target } of uses) {
    if (target.kind === "known" && target.written !== target.real) real.set(target.written, target.real);
  }
  return real.size === 0 ? undefined : words.map((word, index) => (index > 0 && real.get(word)) || word);
}

function unresolvedAccess({ kind, span, source, why, skipped, unguarded }: Unresolved): Access {
  if (unguarded) return { kind: "caution", caution: "protected", span, value: source, why };
  if (kind === "code" && !skipped) return { kind: "unresolved", span, source, why };
  return { kind: "caution", caution: kind === "limit" ? "refused" : "syntax", span, value: source, why };
}
