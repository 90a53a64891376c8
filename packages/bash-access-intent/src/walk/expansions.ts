import type { Span, Word } from "../analysis.ts";
import type { Expander } from "../expand/expander.ts";
import { expandPieces, expandText } from "../expand/words.ts";
import { BUDGETS } from "../limits.ts";
import { distinct, endOf, generalise, trim, unknown, unknownWords } from "../partial.ts";
import type { Stream } from "../programs/behaviour.ts";
import { optionIs, type State, withOption } from "../state/state.ts";
import { parseTemplate } from "../syntax/parse.ts";
import type { Substitution, WordPart } from "../syntax/tree.ts";
import { assign } from "./assign.ts";
import type { Context } from "./context.ts";
import { capture, isOverBudget } from "./shell.ts";

interface Choice {
  index: number;
  readonly count: number;
}

interface Expansions {
  readonly context: Context;
  readonly span: Span;
  /** The choices of the current expansion, in order. `advance` steps through all their combinations. */
  readonly choices: Choice[];
  substituted: Map<Substitution, { readonly state: State; readonly words: readonly Word[] }> | undefined;
}

/** Calls `use` once for each way in which the expansions that it makes can turn out. */
export function eachExpansion<T>(
  context: Context,
  span: Span,
  state: State,
  use: (expander: Expander) => T,
): T[] {
  const expansions: Expansions = { context, span, choices: [], substituted: undefined };
  const results: T[] = [];
  let isLast = false;
  do {
    isLast = results.length >= BUDGETS.expansions || context.walk.budget.steps <= 0;
    results.push(use(createExpander(expansions, state, isLast)));
  } while (!isLast && advance(expansions.choices));
  return results;
}

function advance(choices: Choice[]): boolean {
  for (let last = choices.at(-1); last; last = choices.at(-1)) {
    if (++last.index < last.count) return true;
    choices.pop();
  }
  return false;
}

/** With `isLast`, no further expansion will be tried, so each choice gives one value that covers all its options. */
function createExpander(expansions: Expansions, state: State, isLast: boolean): Expander {
  const { context, span, choices } = expansions;
  const { walk } = context;
  let chosen: Map<readonly unknown[], number> | undefined;
  const expander: Expander = {
    options: walk.options,
    budget: walk.budget,
    sourced: walk.sourced,
    created: walk.created,
    mayGainAccess: walk.elevates || walk.changed.size > 0,
    text: walk.text,
    state,
    choose<T>(options: readonly T[], any: () => T): T {
      if (options.length === 1) return options[0] as T;
      if (isLast || options.length === 0) return any();
      chosen ??= new Map();
      const position = chosen.get(options) ?? chosen.size;
      chosen.set(options, position);
      choices[position] ??= { index: 0, count: options.length };
      return options[choices[position].index % options.length] as T;
    },
    substitute(part) {
      const words = valuesOf(expansions, part, expander.state);
      const word = expander.choose(words, () => ({ ...generalise(words, part.source), splits: true }));
      return part.quoted && typeof word !== "string" ? { ...word, splits: false } : word;
    },
    innerText: (parts) => expandText(expander, parts, "nowhere"),
    innerPieces: (parts) => expandPieces(expander, parts, "word"),
    reparse: (text) => reparse(expansions, text),
    assign(name, value, certainty) {
      assign({ context, span, expander }, name, value, { certainty });
    },
    mayAbort: () => context.shell.aborts.push(expander.state),
    unknownCode: (source, why) => walk.report.addUnknownCode(span, source, why),
    unknownArithmetic() {
      walk.report.unknownArithmetic ??= span;
    },
  };
  return expander;
}

function reparse({ context, span }: Expansions, text: string): readonly WordPart[] {
  if (isOverBudget(context)) return [];
  context.walk.budget.steps -= 100;
  const { tree, problems } = parseTemplate(context.walk.grammar, text, span);
  for (const problem of problems) context.walk.report.addUnresolved(problem);
  return tree;
}

function valuesOf(expansions: Expansions, part: Substitution, state: State): readonly Word[] {
  expansions.substituted ??= new Map();
  const earlier = expansions.substituted.get(part);
  if (earlier?.state === state) return earlier.words;
  const words = substitute(expansions.context, part, state);
  expansions.substituted.set(part, { state, words });
  return words;
}

function substitute(outer: Context, { kind, source, body }: Substitution, state: State): Word[] {
  const { walk } = outer;
  const input = source.startsWith(">")
    ? { stream: { kind: "unknown", source } as const, taken: outer.input.taken }
    : outer.input;
  const context: Context = { ...outer, input, construct: kind };
  // `set -e` does not reach into a substitution.
  const start = optionIs(state, "errexit", "some") ? withOption(state, "errexit", false) : state;
  const searches = walk.report.searches;
  const output = capture(context, start, (inner, silent) => walk.run(inner, body, silent));
  walk.report.markAltered(searches);
  if (kind === "command_substitution") return distinct(output.flatMap((stream) => wordsOf(stream, source)));
  if (source.startsWith("<")) walk.pipes.set(body, output);
  // A process substitution with no command in it may expand to nothing.
  return body.kind === "sequence" && body.nodes.length === 0 ? ["", "/dev/fd/63"] : ["/dev/fd/63"];
}

/**
 * The words that a substitution may yield. Their gaps name it as their source, so that `unresolved` rules can
 * match it.
 */
function wordsOf(stream: Stream, source: string): Word[] {
  if (stream.kind === "unknown") return [unknown(source)];
  const named = (word: Word): Word => (typeof word === "string" ? word : { ...word, sources: [source] });
  if (stream.kind === "text") return [named(withoutNewlines(stream.text)), ...(stream.mayFail ? [""] : [])];
  const { lines } = stream;
  const words = lines.map((line) =>
    typeof line === "string" ? line : { ...line, sources: [source], splits: true },
  );
  // Known lines in an unknown order could form any command, so the result is then unknown.
  const isOrdered = lines.length < 2 || lines.every((line) => typeof line !== "string");
  if (words.length > BUDGETS.alternatives) return [{ ...generalise(words, source), splits: true }, ""];
  if (isOrdered) return [...words, ""];
  // Lines that are plain names can only be arguments, so they are generalised instead.
  const areNames = lines.every((line) => /^\w[\w./-]*$/.test(typeof line === "string" ? line : " "));
  return [...words, areNames ? { ...generalise(words, source), splits: true } : unknownWords(source)];
}

function withoutNewlines(text: Word): Word {
  const end = endOf(text);
  let newlines = 0;
  while (end[end.length - 1 - newlines] === "\n") newlines++;
  const word = trim(text, 0, newlines);
  return typeof word === "string" ? word.replaceAll("\0", "") : word;
}
