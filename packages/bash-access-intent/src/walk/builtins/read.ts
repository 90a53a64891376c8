import type { Word } from "../../analysis.ts";
import { type BuiltinOptions, optionsOf } from "../../builtin-options.ts";
import { evaluateArithmetic } from "../../expand/arithmetic.ts";
import { DEFAULT_IFS, scalarOf } from "../../expand/variables.ts";
import { BUDGETS } from "../../limits.ts";
import { concat, generalise, unknown, unknownWords } from "../../partial.ts";
import type { Stream } from "../../programs/behaviour.ts";
import { behaviourOf } from "../../programs/index.ts";
import { linesOf, streamSource } from "../../state/output.ts";
import { type Flow, joinAll, okOrFailed } from "../../state/state.ts";
import type { Call } from "../context.ts";
import { readInput } from "../input.ts";
import { runProgram } from "../program.ts";
import { reportCall } from "../report-command.ts";
import { runText } from "../shell.ts";
import { assignTo } from "./declare.ts";

export function read(call: Call): Flow {
  const { expander } = call;
  const options = optionsOf(call.words, "adinNptu");
  const array = options.given.get("a");
  const names = options.operands.length > 0 ? options.operands : ["REPLY"];
  const { lines, isFirst } = inputLines(call, options.given);
  const candidates = isFirst ? lines.slice(0, 1) : lines;
  const line =
    candidates.length > BUDGETS.expansions
      ? generalise(candidates, call.typed)
      : expander.choose(candidates, () => generalise(candidates, call.typed));
  const fields = fieldsOf(call, options, line, array === undefined ? names.length : Number.POSITIVE_INFINITY);
  if (array !== undefined) assignTo(call, array, { list: fields, isSparse: false });
  else for (const [index, name] of names.entries()) assignTo(call, name, fields[index] ?? "");
  const ok = expander.state;
  // `read` may fail before it assigns anything, or on a last line without a newline.
  if (isFirst && lines.length > 0) return okOrFailed(ok);
  return { ok, failed: joinAll([ok, withEmptyValues(call, array === undefined ? names : [])]) };
}

function withEmptyValues(call: Call, names: readonly Word[]): Call["state"] {
  call.expander.state = call.state;
  for (const name of names) assignTo(call, name, "", "maybe");
  return call.expander.state;
}

/** The lines that may be read. `isFirst` is true if they are in order and no earlier command has read any of them. */
function inputLines(
  call: Call,
  given: BuiltinOptions["given"],
): { lines: readonly Word[]; isFirst: boolean } {
  const delimiter = given.get("d");
  const takesBytes = given.has("n") || given.has("N") || (delimiter !== undefined && delimiter !== "");
  const stream: Stream | undefined = given.has("u")
    ? undefined
    : readInput(call.context, takesBytes ? "bytes" : "lines");
  // With `-d ''`, a listing such as `find -print0` is still read name by name, but plain text is not.
  const isLineWise = stream && !takesBytes && (delimiter === undefined || stream.kind === "lines");
  const lines = isLineWise ? linesOf(stream) : undefined;
  if (lines && lines.length > 0) return { lines, isFirst: stream?.kind === "text" };
  return { lines: [unknown(stream ? streamSource(stream) : call.typed)], isFirst: false };
}

/** Splits a line into at most `count` fields. The last one takes the rest. */
function fieldsOf(call: Call, { given, operands }: BuiltinOptions, line: Word, count: number): Word[] {
  const { expander, typed } = call;
  const ifs = operands.length === 0 && !given.has("a") ? "" : (scalarOf(expander, "IFS") ?? DEFAULT_IFS);
  const unknownFields = (sources: readonly string[]): Word[] =>
    Number.isFinite(count)
      ? Array(count).fill({ ...unknown(typed), sources })
      : [{ ...unknownWords(typed), sources }];
  if (typeof line !== "string") {
    const isWhole = count === 1 && line.gap !== "any" && !/[\s\\]/.test(line.prefix + line.suffix);
    return isWhole ? [{ ...line, splits: false }] : unknownFields(line.sources);
  }
  if (typeof ifs !== "string" || (line.includes("\\") && !given.has("r")) || line.length > BUDGETS.characters)
    return unknownFields([typed]);
  return splitLine(line, ifs, count);
}

function splitLine(line: string, ifs: string, count: number): string[] {
  const isBlank = (at: number): boolean => /[ \t]/.test(line.charAt(at)) && ifs.includes(line.charAt(at));
  const isSeparator = (at: number): boolean => at < line.length && ifs.includes(line.charAt(at));
  const skip = (from: number, test: (at: number) => boolean): number => {
    let at = from;
    while (at < line.length && test(at)) at++;
    return at;
  };
  let end = line.length;
  while (end > 0 && isBlank(end - 1)) end--;
  const fields: string[] = [];
  for (let at = skip(0, isBlank); at < end; ) {
    const stop = skip(at, (position) => !isSeparator(position));
    const gap = skip(stop, isBlank);
    const next = isSeparator(gap) ? skip(gap + 1, isBlank) : gap;
    if (fields.length === count - 1 && next < end) return [...fields, line.slice(at, end)];
    fields.push(line.slice(at, stop));
    at = next;
  }
  return fields;
}

export function mapfile(call: Call): Flow {
  const { expander, context, span, typed } = call;
  const { given, operands } = optionsOf(call.words, "dnOsuCc");
  const { lines, isFirst } = inputLines(call, new Map([...given].filter(([letter]) => letter !== "n")));
  const isExact = isFirst && [...given.keys()].every((letter) => letter === "t");
  const list = lines.map((line) => (given.has("t") ? line : concat([line, "\n"])));
  const loose = list.map((line) => (typeof line === "string" ? line : { ...line, splits: true }));
  const value = { list: isExact ? list : loose, isSparse: !isExact };
  assignTo(call, operands[0] ?? "MAPFILE", value, given.has("O") ? "maybe" : "surely");
  const callback = given.get("C");
  if (callback === undefined) return okOrFailed(expander.state);
  expander.unknownCode(typed, "it calls a command with each line");
  return runText(context, span, callback, expander.state);
}

export function getopts(call: Call): Flow {
  assignTo(call, call.words[2] ?? "", unknown(call.typed, "name"));
  assignTo(call, "OPTARG", unknown("$OPTARG"));
  return okOrFailed(call.expander.state);
}

export function printf(call: Call): Flow {
  const { given, operands } = optionsOf(call.words, "v");
  const name = given.get("v");
  if (name === undefined) return runProgram(call, "builtin");
  const { expander, words } = call;
  reportCall(call, { readOnly: true });
  const { stdout } = behaviourOf({
    words: [words[0] ?? "", "--", ...operands],
    cwd: undefined,
    stdin: undefined,
    entryAt: () => "missing",
    commandEffects: undefined,
  });
  expander.state = call.state;
  assignTo(call, name, stdout?.kind === "text" ? stdout.text : unknown(call.typed));
  return okOrFailed(expander.state);
}

export function letBuiltin(call: Call): Flow {
  for (const expression of call.words.slice(1)) evaluateArithmetic(call.expander, expression);
  return okOrFailed(call.expander.state);
}

/** `test -v` and `wait -p` evaluate the subscript in the name that they are given. */
export function test(call: Call): Flow {
  for (const [index, word] of call.words.entries()) {
    if (call.words[index - 1] === (call.words[0] === "wait" ? "-p" : "-v"))
      evaluateArithmetic(call.expander, word);
  }
  return runProgram(call, "builtin");
}
