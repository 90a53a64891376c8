import type { Word } from "../analysis.ts";
import { unknown } from "../partial.ts";
import type { Behaviour, WordUse } from "./behaviour.ts";
import { MAX_DIRECTORIES } from "./facts.ts";
import { compile, type Grammar, isHarmless } from "./grammar.ts";
import { type Arguments, has, parse } from "./options.ts";
import { type Facts, type Row, type RowCall, type RunContext, rowIn, type Table, UNKNOWN } from "./row.ts";
import { optionUses, unknownOptionUses, usesOf } from "./uses.ts";
import { inside, isKnown } from "./words.ts";

export type Applied = Behaviour & Pick<Facts, "launches">;

const NONE: readonly never[] = [];
const NO_FACTS: Facts = {};
const grammars = new WeakMap<Row, Grammar>();

/** Describes a call by applying a row to the words after the program's name. */
export function apply(row: Row, given: readonly Word[], context: RunContext): Applied {
  const args = row.normalise?.(given) ?? given;
  const ordered = row.ordered === true || row.subcommands !== undefined;
  const parsed = parse(grammarOf(row), args, { ordered, singleDash: row.singleDash === true });
  const entered = directoriesOf(parsed);
  const { words, stdin, home, env, entryAt, cwd: here } = contextInside(context, entered);
  const cwd = row.unknownCwdAfter && has(parsed, ...row.unknownCwdAfter) ? undefined : here;
  // `parsed` is extended in place, because a copy by spreading costs as much as all the rest of a call.
  const call: RowCall = Object.assign(parsed, { words, stdin, home, env, cwd, entryAt, args });
  const own = row.subcommands ? delegate(row, row.subcommands, call) : describe(row, call);
  return entered.length === 0 ? own : relocate(own, entered);
}

function grammarOf(row: Row): Grammar {
  let grammar = grammars.get(row);
  if (!grammar) {
    grammar = compile(row.options ?? "");
    grammars.set(row, grammar);
  }
  return grammar;
}

function directoriesOf({ options }: Arguments): readonly Word[] {
  const entered: Word[] = [];
  for (const { option, values } of options) if (option.values[0] === "enter") entered.push(...values);
  return entered.length > MAX_DIRECTORIES ? [unknown("too many changes of directory")] : entered;
}

/** The context after the program has changed into each of these directories in turn. */
export function contextInside(context: RunContext, directories: readonly Word[]): RunContext {
  if (directories.length === 0) return context;
  if (!directories.every(isKnown)) return { ...context, cwd: undefined, entryAt: () => "missing" };
  const { cwd, entryAt } = context;
  const directory = directories.reduce(inside);
  return {
    ...context,
    cwd: cwd && inside(cwd, directory),
    entryAt: (spelling) => entryAt(inside(directory, spelling)),
  };
}

function relocate(own: Applied, entered: readonly Word[]): Applied {
  const move = <T extends Pick<WordUse, "within">>(item: T): T => ({
    ...item,
    within: [...entered, ...(item.within ?? NONE)],
  });
  // Each directory is relative to the one before, so only the last is reported as the program's own.
  const directory: WordUse = {
    word: entered.at(-1) ?? ".",
    use: own.readOnly ? "inspect" : "write",
    within: entered.slice(0, -1),
  };
  return {
    ...own,
    uses: [directory, ...own.uses.map(move)],
    runs: own.runs.map(move),
    launches: own.launches && move(own.launches),
    stdout: undefined,
  };
}

function describe(row: Row, call: RowCall): Applied {
  const facts = row.facts?.(call) ?? NO_FACTS;
  const { runs = NONE, aliases = NONE, hazards = NONE, role = runs.length > 0 ? "wrapper" : "plain" } = facts;
  const claimed = claimsReadOnly(row, call) && facts.readOnly !== false;
  const guessed = claimed ? "read" : "unknown";
  const listed = usesOf(row, call, guessed).concat(facts.uses ?? NONE);
  const uses = listed.concat(unknownOptionUses(row, call, listed, guessed));
  const readOnly = claimed && uses.every(({ use }) => isHarmless(use));
  return { ...facts, role, readOnly, uses, runs, aliases, hazards };
}

function claimsReadOnly(row: Row, call: RowCall): boolean {
  if (!(typeof row.readOnly === "function" ? row.readOnly(call) : row.readOnly)) return false;
  return !grammarOf(row).hasUnsafe || (isSafe(call) && (!call.unlisted || row.restHarmless === true));
}

function isSafe(call: RowCall): boolean {
  return !call.mayHideOptions && !call.options.some(({ option }) => option.unsafe);
}

/** Hands the words to a subcommand's row. The options before it are the program's own. */
function delegate(row: Row, table: Table, call: RowCall): Applied {
  const [name] = call.operands;
  const named = isKnown(name) ? rowIn(table, name) : undefined;
  const args = named ? call.operands.slice(1) : call.operands;
  const inner = apply(named ?? rowIn(table, "*") ?? UNKNOWN, args, call);
  if (call.args.length === call.operands.length && !call.mayHideOptions) return inner;

  const { uses = NONE, runs = NONE, hazards = NONE } = row.facts?.(call) ?? NO_FACTS;
  // An unknown option may have taken the word that looks like the subcommand.
  const readOnly = inner.readOnly && isSafe(call) && !call.unlisted;
  const guessed = readOnly ? "read" : "unknown";
  const listed = [...optionUses(call, guessed), ...uses, ...inner.uses];
  const plain = [...call.words.slice(0, -call.args.length), ...call.operands];
  return {
    ...inner,
    role: runs.length > 0 ? "wrapper" : inner.role,
    readOnly,
    uses: [...listed, ...unknownOptionUses(row, call, listed, guessed)],
    runs: [...runs, ...inner.runs],
    aliases:
      name !== undefined && plain.length < call.words.length ? [plain, ...inner.aliases] : inner.aliases,
    hazards: [...hazards, ...inner.hazards],
  };
}
