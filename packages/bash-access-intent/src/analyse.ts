import { absoluteDirectory } from "@pi-permissions/path-canon";
import type { Parser } from "web-tree-sitter";
import type { AnalyseOptions, Analysis, Unresolved } from "./analysis.ts";
import { BUDGETS, LIMITS, LimitExceeded } from "./limits.ts";
import { unknown } from "./partial.ts";
import { isBash, shellName } from "./shell-name.ts";
import type { Directory } from "./state/directories.ts";
import { NO_OUTPUT } from "./state/output.ts";
import { type State, stateAfter } from "./state/state.ts";
import { loadGrammar } from "./syntax/grammar.ts";
import { parseScript } from "./syntax/parse.ts";
import { BUILTINS } from "./walk/builtins/index.ts";
import { type Context, emptyMachineRecords, type Frame, type Walk } from "./walk/context.ts";
import { invoke } from "./walk/invoke.ts";
import { run } from "./walk/node.ts";
import { reportOtherShell } from "./walk/other-shell.ts";
import { Report } from "./walk/report.ts";
import { runShell, runText } from "./walk/shell.ts";

/** Tells what a command line may do. It runs nothing and never throws. */
export type Analyse = (command: string, options: AnalyseOptions) => Analysis;

export async function loadAnalyser(): Promise<Analyse> {
  const parser = await loadGrammar();
  return (command, options) => {
    const report = new Report();
    try {
      checkArguments(command, options);
      walkScript(createWalk(parser, command, options, report));
    } catch (error) {
      const text = typeof command === "string" ? command : "";
      const span = { start: 0, end: text.length };
      const failure: Unresolved = { ...causeOf(error), span, source: text.slice(0, 100) };
      if (failure.kind === "limit") return { commands: [], paths: [], unresolved: [failure] };
      report.addUnresolved(failure);
    }
    return report.finish();
  };
}

function checkArguments(command: string, options: AnalyseOptions): void {
  if (typeof command !== "string") throw new TypeError("The command must be a string.");
  if (typeof options?.paths?.resolve !== "function")
    throw new TypeError('"paths" must be what createPaths returns.');
  // A relative directory starts from the project, so only its form is checked.
  if (options.cwd !== undefined && options.cwd !== "") absoluteDirectory(options.cwd, "cwd");
}

function causeOf(error: unknown): Pick<Unresolved, "kind" | "why"> {
  const isOverflow = error instanceof RangeError && error.message.includes("call stack");
  const limit = isOverflow ? new LimitExceeded("nesting") : error;
  if (limit instanceof LimitExceeded) return { kind: "limit", why: limit.message };
  return { kind: "syntax", why: `the analysis failed: ${String(error)}` };
}

function createWalk(parser: Parser, text: string, options: AnalyseOptions, report: Report): Walk {
  if (text.length > LIMITS.bytes / 3 && Buffer.byteLength(text) > LIMITS.bytes)
    throw new LimitExceeded("bytes");
  return {
    // Node passes a lone surrogate to the shell as U+FFFD. Left as it is, the analysis would read it as a raw
    // byte.
    text: text.toWellFormed(),
    options,
    grammar: { parser, words: LIMITS.words, tokens: LIMITS.tokens },
    report,
    run,
    invoke,
    builtins: BUILTINS,
    budget: { steps: BUDGETS.steps + text.length / 8, entries: BUDGETS.entries },
    ...emptyMachineRecords(),
    keepsLastWord: text.includes("$_") || text.includes("${_"),
    version: 0,
    depth: 0,
    calls: 0,
    elevates: false,
  };
}

function walkScript(walk: Walk): void {
  const { tree, problems } = parseScript(walk.grammar, walk.text);
  for (const problem of problems) walk.report.addUnresolved(problem);
  const { shell, paths } = walk.options;
  if (shell !== undefined && !isBash(shell, paths))
    reportOtherShell(walk, { start: 0, end: walk.text.length }, shell, walk.text);
  const state = startState(walk);
  runShell(outermost(walk), state, (context) => run(context, tree, state));
  // Uncalled functions are analysed too: bash calls some by itself, and a script may call an exported one.
  for (const [body, definition] of walk.functions) {
    if (definition === "called") continue;
    const { context, state: entry } = definition;
    const depth = context.scopes + 1;
    const frame: Frame = { body, entry, depth, locals: new Set(), returns: [], outer: undefined };
    runShell({ ...context, frame }, entry, (inner) => run(inner, body, entry));
  }
}

function startState({ options, grammar }: Walk): State {
  const state: State = {
    directories: [startDirectory(options)],
    variables: undefined,
    functions: undefined,
    hijackers: [],
    exported: [],
    output: NO_OUTPUT,
  };
  if (!options.commandPrefix) return state;
  const walk = createWalk(grammar.parser, options.commandPrefix, options, new Report());
  const end = stateAfter(runText(outermost(walk), { start: 0, end: 0 }, walk.text, state)) ?? state;
  // The variables that the user has set, such as `PATH`, are trusted like inherited ones.
  return { ...end, hijackers: [], exported: [] };
}

function startDirectory({ paths, cwd = paths.cwd }: AnalyseOptions): Directory {
  const resolution = paths.resolve(".", cwd);
  if (resolution.kind === "unresolved") return { logical: unknown(cwd), real: undefined, exists: true };
  // A new shell takes its `$PWD` from the kernel, so the path contains no symbolic link.
  return { logical: resolution.path, real: resolution.path, exists: true };
}

function outermost(walk: Walk): Context {
  return {
    walk,
    shell: { exits: [], aborts: [], traps: [] },
    input: { stream: undefined, taken: "nothing" },
    loop: undefined,
    frame: undefined,
    scopes: 0,
    unrolled: 0,
    captured: false,
    isStatusTested: false,
    writes: false,
    connections: [],
    stdoutFile: undefined,
    mayBePosix: /^(?:da|a)?sh$/.test(shellName(walk.options.shell ?? "bash")),
    wrapper: undefined,
    construct: undefined,
    expanding: [],
  };
}
