/** Tracks the scripts that a line writes and then runs. No other script file is analysed. */
import type { Span, Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { concat, endOf, keyOf, startOf } from "../partial.ts";
import type { Behaviour, Inner, WordUse } from "../programs/behaviour.ts";
import { type Flow, okOrFailed, type State } from "../state/state.ts";
import { targetOf } from "../state/targets.ts";
import type { Call, Context } from "./context.ts";
import { runKnownText } from "./shell.ts";

/** Keeps the known text that a command prints into a file, by a redirect or through `tee`. */
export function noteWritten({ context, directory }: Call, { stdout, uses, traits }: Behaviour): void {
  if (stdout?.kind !== "text") return;
  const { walk, stdoutFile, captured } = context;
  const files: readonly WordUse[] = traits?.copiesOutput ? uses : stdoutFile && !captured ? [stdoutFile] : [];
  for (const { word, use } of files) {
    const target = targetOf(walk.options.paths, word, directory);
    if (target.kind !== "known") continue;
    const texts = walk.written.get(target.real) ?? [];
    // The commands of a group share one redirect, which empties the file only once.
    const appends = use === "write" || (stdoutFile !== undefined && stdoutFile === walk.lastStdoutFile);
    texts.push(concat([(appends && texts.pop()) || "", stdout.text]));
    walk.written.set(target.real, texts);
  }
  walk.lastStdoutFile = stdoutFile ?? walk.lastStdoutFile;
}

/** The latest texts that the line has put in a file. */
export function textsWrittenTo(
  { context: { walk }, directory, span }: Call,
  file: Word | undefined,
): readonly Word[] {
  if (file === undefined || walk.written.size === 0) return [];
  const target = targetOf(walk.options.paths, file, directory);
  const texts = (target.kind === "known" && walk.written.get(target.real)) || [];
  if (texts.length > BUDGETS.alternatives)
    walk.report.addUnknownCode(
      span,
      file,
      "the line writes too many versions of this script to analyse them all",
    );
  return texts.slice(-BUDGETS.alternatives);
}

const OTHER_LANGUAGE = /^#!(?!.{0,200}\b(?:ba|da|k|z)?sh\b)/;

/** The written scripts that a call runs, either directly or as a shell's script file. */
export function writtenScripts(call: Call, { script }: Behaviour): Inner[] {
  const args = script ?? call.words;
  const [file = ""] = args;
  if (!script && !startOf(file).includes("/")) return [];
  // For a script that is run directly, an ending such as `.bash` or `.zsh` names its shell.
  const dialect = script
    ? undefined
    : (["bash", "zsh"] as const).find((shell) => endOf(file).endsWith(shell));
  return textsWrittenTo(call, file)
    .filter((text) => script || !OTHER_LANGUAGE.test(startOf(text)))
    .map((text) => ({ kind: "script", text, args, isFile: true, dialect }));
}

/** Analyses a script that the line has written. If the script calls itself, that inner call is not analysed again. */
export function runWrittenScript(context: Context, span: Span, text: Word, state: State): Flow {
  const key = ` script ${keyOf(text)}`;
  if (context.expanding.includes(key)) return okOrFailed(state);
  return runKnownText({ ...context, expanding: [...context.expanding, key] }, span, text, state);
}
