/** Reports how a program reads its words, so that a rule can be matched whatever their spelling. */
import type { Word } from "../analysis.ts";
import { grammarOf } from "./apply.ts";
import { compileGrammar, type Grammar, type Option } from "./grammar.ts";
import { rowOfProgram } from "./index.ts";
import { type Arguments, parse } from "./options.ts";
import { type Row, rowIn, UNKNOWN } from "./row.ts";
import { isKnown } from "./words.ts";

export interface CommandOption {
  /** Every spelling of the option, such as `-f` and `--force`. */
  readonly names: readonly string[];
  readonly values: readonly Word[];
  /** It takes a value only in the same word. */
  readonly optional?: boolean | undefined;
  /** It has this meaning after at least `from` and at most `to` of the words that are not options. */
  readonly from?: number | undefined;
  readonly to?: number | undefined;
}

export interface ParsedCommand {
  /** The options that the program's row lists, without those that a later option cancels. */
  readonly options: readonly CommandOption[];
  /** All other words in order: the program, its subcommands, its operands, `--` and unlisted options. */
  readonly rest: readonly Word[];
  /** How many words name the program and its subcommands. */
  readonly depth?: number | undefined;
  /** After this many words that are not options, the rest belongs to a script or to another command. */
  readonly handsOver?: number | undefined;
  /** One dash starts a whole name and never a cluster. */
  readonly singleDash?: boolean | undefined;
  /** The command without the options before its subcommand, if it has some and all are harmless. */
  readonly shortened?: readonly Word[] | undefined;
  /** Set if the command is a language's runner, such as `uv run`, with the tools of that language. */
  readonly runner?: { readonly name: string; readonly tools: readonly string[] } | undefined;
}

/** The program or one of its subcommands, with the words that it reads. */
interface Level {
  readonly name: Word;
  readonly row: Row;
  readonly grammar: Grammar;
  /** A subcommand has that of its program, unless its own row says otherwise. */
  readonly singleDash: boolean | undefined;
  readonly args: readonly Word[];
  readonly parsed: Arguments;
}

/** Splits a command's words into options and operands, as far as the program is known. It reads no file. */
export function parseCommand(words: readonly Word[]): ParsedCommand {
  const [program = "", ...args] = words;
  const row = isKnown(program) ? rowOfProgram(program) : undefined;
  if (!row) return { options: [], rest: words };
  const levels = levelsOf(program, row, args);
  const last = levels.at(-1) as Level;
  const tools = rowTools(row, levels[1]?.name);
  return {
    options: levels.flatMap((_, at) => optionsAt(levels, at)),
    rest: levels.flatMap((level) => [level.name, ...restOf(level, level === last)]),
    depth: levels.length,
    handsOver: last.row.ordered ? levels.length + 1 : undefined,
    singleDash: last.singleDash,
    shortened: shortenedWords(levels, words),
    runner: tools && { name: `${program} ${levels[1]?.name}`, tools },
  };
}

function rowTools({ languageRunner }: Row, subcommand: Word | undefined): readonly string[] | undefined {
  return languageRunner?.subcommand === subcommand ? languageRunner?.tools : undefined;
}

function levelsOf(name: Word, row: Row, given: readonly Word[], outer?: Level): Level[] {
  const { subcommands, singleDash = outer?.singleDash, valuesFollow = false } = row;
  const grammar = row.options === undefined && outer ? inheritedFrom(outer.grammar) : grammarOf(row);
  const ordered = row.ordered === true || subcommands !== undefined;
  const parsed = parse(grammar, row.normalise?.(given) ?? given, { ordered, singleDash, valuesFollow });
  const level = { name, row, grammar, singleDash, args: given, parsed };
  const [next, ...args] = parsed.operands;
  if (!subcommands || next === undefined) return [level];
  const named = isKnown(next) ? rowIn(subcommands, next) : undefined;
  const other = rowIn(subcommands, "*");
  // An `ordered` row for all other subcommands expects the subcommand itself as its first operand. That word is
  // not in `args`, so the row cannot be used here.
  const inner = named ?? (other?.ordered ? UNKNOWN : other) ?? UNKNOWN;
  return [level, ...levelsOf(next, inner, args, level)];
}

const inherited = new WeakMap<Grammar, Grammar>();

/** A subcommand whose options are not listed is taken to accept those of its program that have a long name. */
function inheritedFrom(outer: Grammar): Grammar {
  const grammar = inherited.get(outer) ?? {
    ...compileGrammar(""),
    options: new Map([...outer.options].filter(([, option]) => longName(option) !== undefined)),
  };
  inherited.set(outer, grammar);
  return grammar;
}

function longName({ names }: Option): string | undefined {
  return names.find((name) => name.startsWith("--"));
}

function optionsAt(levels: readonly Level[], at: number): CommandOption[] {
  const { options, names: given } = (levels[at] as Level).parsed;
  return options
    .filter(({ option }) => option.names.some((name) => given.has(name)))
    .map(({ option, values }) => {
      const isShared = ({ grammar }: Level, index: number): boolean =>
        index === at || grammar.options.has(longName(option) ?? "");
      const to = levels.findLastIndex(isShared) + 1;
      return {
        names: option.names,
        values,
        optional: option.optional || option.values.length === 0,
        from: levels.findIndex(isShared) + 1,
        to: to < levels.length ? to : undefined,
      };
    });
}

/** A level's unlisted options, and for the last level its operands too, each in its place. */
function restOf({ parsed }: Level, isLast: boolean): Word[] {
  const { operands, unlistedWords, dashes } = parsed;
  if (!isLast) return unlistedWords.map(({ word }) => word);
  const placed = [
    ...unlistedWords,
    ...(dashes === undefined ? [] : [{ word: "--", position: dashes }]),
    ...operands.map((word, position) => ({ word, position })),
  ];
  return placed.sort((a, b) => a.position - b.position).map(({ word }) => word);
}

function shortenedWords(levels: readonly Level[], words: readonly Word[]): Word[] | undefined {
  const before = levels.slice(0, -1);
  const last = levels.at(-1) as Level;
  if (!before.some(({ parsed }) => parsed.options.length > 0)) return undefined;
  if (!before.every((level) => hasOnlyHarmlessOptions(level, words))) return undefined;
  return [...levels.map(({ name }) => name), ...last.args];
}

function hasOnlyHarmlessOptions({ row, parsed, args }: Level, words: readonly Word[]): boolean {
  if (parsed.unlisted || parsed.mayHideOptions || parsed.dashes !== undefined) return false;
  // What `normalise` drops, such as the toolchain in `cargo +nightly`, is not known to be harmless.
  if (row.normalise && row.normalise(args).length !== args.length) return false;
  const isIn = (list: string | undefined, { names }: Option): boolean =>
    list?.split(" ").some((name) => names.includes(name)) === true;
  const isHarmless = (option: Option): boolean =>
    !option.unsafe &&
    (option.values.length === 0 ? !isIn(row.actsElsewhere, option) : isIn(row.harmlessValues, option));
  if (!parsed.options.every(({ option }) => isHarmless(option))) return false;
  const context = {
    words,
    args,
    cwd: undefined,
    home: "",
    env: undefined,
    entryAt: () => "missing" as const,
  };
  const facts = row.facts?.({ ...parsed, ...context, stdin: { kind: "unknown", source: "" } });
  return facts?.readOnly !== false && !facts?.runs?.length;
}
