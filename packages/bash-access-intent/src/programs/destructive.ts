/** Whether a word that is only known at run time could make a call destructive. */
import type { PartialWord, Use, Word } from "../analysis.ts";
import type { Behaviour } from "./behaviour.ts";
import type { Grammar } from "./grammar.ts";
import { mayAddWords, mayHideOption } from "./options.ts";
import type { Row, RowCall } from "./row.ts";
import { isKnown } from "./words.ts";

type Effects = Pick<Behaviour, "hazards" | "uses" | "mayDestroy">;

/**
 * Each switch that is tried parses all the words again. Past this many words in all, the call counts as
 * destructive.
 */
const MAX_WORDS_READ = 4096;

/** Whether a call destroys something, whatever is on disk. An overwrite depends on the disk, so it is left out. */
export function destroys(
  { hazards, uses, mayDestroy }: Effects,
  row: Pick<Row, "regenerates"> = {},
): boolean {
  const loses = (use: Use): boolean =>
    use === "delete" || use === "move" || (use === "edit" && !row.regenerates);
  return mayDestroy === true || hazards.length > 0 || uses.some(({ use }) => loses(use));
}

/** Whether a word may be any option. A name, a number or a listed path cannot. */
export function mayBeAnything(word: Word): word is PartialWord {
  return !isKnown(word) && word.gap === "any" && mayHideOption(word);
}

export interface RowReader {
  readonly grammar: Grammar;
  parse(args: readonly Word[]): RowCall;
  describe(call: RowCall): Effects;
}

/** Tries each switch that the row tests for in place of each unknown word, to see whether the call then destroys. */
export function mayHideDestruction(row: Row, call: RowCall, reading: RowReader): boolean {
  const { args, operands } = call;
  const actions = operands.slice(0, row.subcommands ? 1 : row.operandsNameAction ? 2 : 0);
  if (actions.some(mayNameAction)) return true;
  if (row.subcommands || !call.mayHideOptions) return false;
  const unknown = args.flatMap((word, at) => (mayBeAnything(word) ? [{ word, at }] : []));
  const switches = unknown.length > 0 ? switchesTested(call, reading) : [];
  if (unknown.length * switches.length * args.length > MAX_WORDS_READ) return true;
  return unknown.some(({ word, at }) =>
    switches
      .flatMap((names) => expansions(word, names))
      .some((words) => destroys(reading.describe(reading.parse(args.toSpliced(at, 1, ...words))), row)),
  );
}

/** A word that starts as a path, a URL or an assignment names no action. */
function mayNameAction(word: Word): boolean {
  return !isKnown(word) && word.gap === "any" && !/[/=.]/.test(word.prefix);
}

/** The names of each absent switch that the row tests for. No other switch can change what the row says. */
function switchesTested(call: RowCall, { grammar, describe }: RowReader): (readonly string[])[] {
  const tested = new Set<readonly string[]>();
  const has = (name: string): boolean => {
    const option = grammar.options.get(name);
    const isGiven = call.names.has(name);
    if (!isGiven && option && (option.optional || option.values.length === 0)) tested.add(option.names);
    return isGiven;
  };
  describe({ ...call, names: Object.assign(new Set(call.names), { has }) });
  return [...tested];
}

/** The ways in which the word may expand to a switch, alone or among other words. */
function expansions(word: PartialWord, names: readonly string[]): Word[][] {
  const name = names.find((text) => text.startsWith(word.prefix) && text.endsWith(word.suffix));
  if (!mayAddWords(word)) return name === undefined ? [] : [[name]];
  const [any = ""] = names;
  const first: Word = { ...word, suffix: "", gap: "name", splits: false };
  const last: Word = { ...first, prefix: "", suffix: word.suffix };
  return [[first, any, last], ...(word.prefix === "" ? [[any, last]] : [])];
}
