import type { Word } from "../analysis.ts";
import { unknown } from "../partial.ts";
import type { Behaviour, WordUse } from "./behaviour.ts";
import { MOST_DIRECTORIES } from "./facts.ts";
import { compile, type Grammar, isHarmless } from "./grammar.ts";
import { type Arguments, has, parse } from "./options.ts";
import { type Call, type Facts, type Row, rowIn, type Setting, type Table, UNKNOWN } from "./row.ts";
import { optionUses, strayUses, usesOf } from "./uses.ts";
import { inside, isKnown } from "./words.ts";

export type Applied = Behaviour & Pick<Facts, "launches">;

const NONE: readonly never[] = [];
const NO_FACTS: Facts = {};
const grammars = new WeakMap<Row, Grammar>();

/** What a row makes of the words that follow its name. */
export function apply(row: Row, given: readonly Word[], setting: Setting): Applied {
  const args = row.normalise?.(given) ?? given;
  const ordered = row.ordered === true || row.subcommands !== undefined;
  const parsed = parse(grammarOf(row), args, { ordered, singleDash: row.singleDash === true });
  const entered = directoriesOf(parsed);
  const { words, stdin, home, env, entryAt, cwd: here } = enter(setting, entered);
  const cwd = row.movesAway && has(parsed, ...row.movesAway) ? undefined : here;
  // `parsed` is extended in place, because a copy by spreading costs as much as all the rest of a call.
  const call: Call = Object.assign(parsed, { words, stdin, home, env, cwd, entryAt, args });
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
  return entered.length > MOST_DIRECTORIES ? [unknown("too many changes of directory")] : entered;
}

/** The setting as it is seen after entering some directories in turn. */
export function enter(setting: Setting, directories: readonly Word[]): Setting {
  if (directories.length === 0) return setting;
  if (!directories.every(isKnown)) return { ...setting, cwd: undefined, entryAt: () => "missing" };
  const { cwd, entryAt } = setting;
  const directory = directories.reduce(inside);
  return {
    ...setting,
    cwd: cwd && inside(cwd, directory),
    entryAt: (spelling) => entryAt(inside(directory, spelling)),
  };
}

function relocate(own: Applied, entered: readonly Word[]): Applied {
  const move = <T extends Pick<WordUse, "within">>(item: T): T => ({
    ...item,
    within: [...entered, ...(item.within ?? NONE)],
  });
  // Each directory is seen from the one before, so only the last says where the program is.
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

function describe(row: Row, call: Call): Applied {
  const facts = row.facts?.(call) ?? NO_FACTS;
  const { runs = NONE, aliases = NONE, hazards = NONE, role = runs.length > 0 ? "wrapper" : "plain" } = facts;
  const claimed = claimsReadOnly(row, call) && facts.readOnly !== false;
  const guessed = claimed ? "read" : "unknown";
  const listed = usesOf(row, call, guessed).concat(facts.uses ?? NONE);
  const uses = listed.concat(strayUses(row, call, listed, guessed));
  const readOnly = claimed && uses.every(({ use }) => isHarmless(use));
  return { ...facts, role, readOnly, uses, runs, aliases, hazards };
}

function claimsReadOnly(row: Row, call: Call): boolean {
  if (!(typeof row.readOnly === "function" ? row.readOnly(call) : row.readOnly)) return false;
  return !grammarOf(row).hasUnsafe || (isSafe(call) && (!call.unlisted || row.restHarmless === true));
}

function isSafe(call: Call): boolean {
  return !call.vague && !call.options.some(({ option }) => option.unsafe);
}

/** Hands the words to a subcommand's row. The options before it are the program's own. */
function delegate(row: Row, table: Table, call: Call): Applied {
  const [name] = call.operands;
  const named = isKnown(name) ? rowIn(table, name) : undefined;
  const args = named ? call.operands.slice(1) : call.operands;
  const inner = apply(named ?? rowIn(table, "*") ?? UNKNOWN, args, call);
  if (call.args.length === call.operands.length && !call.vague) return inner;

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
    uses: [...listed, ...strayUses(row, call, listed, guessed)],
    runs: [...runs, ...inner.runs],
    aliases:
      name !== undefined && plain.length < call.words.length ? [plain, ...inner.aliases] : inner.aliases,
    hazards: [...hazards, ...inner.hazards],
  };
}
