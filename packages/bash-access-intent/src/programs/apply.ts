import type { Word } from "../analysis.ts";
import { display, startOf, unknown } from "../partial.ts";
import type { Behaviour, WordUse } from "./behaviour.ts";
import { mayHideDestruction } from "./destructive.ts";
import { MAX_DIRECTORIES, marked } from "./facts.ts";
import { compileGrammar, type Grammar, isHarmless } from "./grammar.ts";
import { otherReadings } from "./indirect.ts";
import { needOf } from "./needs.ts";
import { type Arguments, has, parse } from "./options.ts";
import { accountsFor, holds, proofOf, proofsAfter, UNPROVEN } from "./proofs.ts";
import { type Facts, type Row, type RowCall, type RunContext, rowIn, type Table, UNKNOWN } from "./row.ts";
import { optionUses, unknownOptionUses, usesOf } from "./uses.ts";
import { eitherReading, variantOf } from "./variants.ts";
import { inside, isKnown } from "./words.ts";

/** What a row says about one call. */
export type AppliedRow = Behaviour & Pick<Facts, "launches">;

const NONE: readonly never[] = [];
const NO_FACTS: Facts = {};
const PRINTS_HELP: AppliedRow = {
  role: "plain",
  readOnly: true,
  uses: [],
  runs: [],
  aliases: [],
  hazards: [],
};
const grammars = new WeakMap<Row, Grammar>();

/** Describes a call by applying a row to the words after the program's name. */
export function apply(row: Row, given: readonly Word[], context: RunContext): AppliedRow {
  if (given.length === 1 && row.help?.match(/\S+/g)?.some((option) => option === given[0]))
    return PRINTS_HELP;
  const first = applyReading(row, given, context);
  const variant = given.some(mayBeOption) ? variantOf(row) : undefined;
  const found = variant ? eitherReading(first, applyReading(variant, given, context), context) : first;
  return row.argumentFiles ? withArgumentFiles(found, given) : found;
}

function mayBeOption(word: Word): boolean {
  return startOf(word).startsWith("-");
}

function withArgumentFiles(found: AppliedRow, args: readonly Word[]): AppliedRow {
  const files = marked(args, /^@/, "read");
  if (files.length === 0) return found;
  const others = found.uses.filter(({ word }) => !startOf(word).startsWith("@"));
  // The arguments in the file may name any other file.
  const named: WordUse = { word: unknown(`@${display(files[0]?.word ?? "")}`), use: "read" };
  return { ...found, ...UNPROVEN, uses: [...files, named, ...others] };
}

function applyReading(row: Row, given: readonly Word[], context: RunContext): AppliedRow {
  const { call, entered } = callOf(row, row.normalise?.(given) ?? given, context);
  const described = row.subcommands ? delegate(row, row.subcommands, call) : describe(row, call);
  const found = withReach(row, call, described);
  const mayDestroy =
    !found.readOnly &&
    mayHideDestruction(row, call, {
      grammar: grammarOf(row),
      parse: (args) => callOf(row, args, context).call,
      describe: (other) => describe(row, other),
    });
  const own = mayDestroy ? { ...found, mayDestroy } : found;
  return entered.length === 0 ? own : relocate(own, entered);
}

/** Adds what a call reaches besides its files: hosts, the user's machine and git's hooks. */
function withReach(row: Row, call: RowCall, found: AppliedRow): AppliedRow {
  if (!row.hosts && !row.needs && !row.repository && found.hazards.length === 0) return found;
  if (found === PRINTS_HELP) return found;
  // Any other result belongs to this call alone, and is extended in place because a copy is slow.
  return Object.assign(found, {
    hosts: row.hosts?.(call).concat(found.hosts ?? NONE) ?? found.hosts,
    needsMachine: needOf(row, call, found) ?? found.needsMachine,
    codeOption: row.codeOption?.(call) ?? found.codeOption,
    repository: row.repository ? Object.assign(row.repository(call), found.repository) : found.repository,
  });
}

/** The parsed call, and the directories that its options enter. */
function callOf(
  row: Row,
  args: readonly Word[],
  context: RunContext,
): { call: RowCall; entered: readonly Word[] } {
  const ordered = row.ordered === true || row.subcommands !== undefined;
  const { singleDash = false, valuesFollow = false } = row;
  const parsed = parse(grammarOf(row), args, { ordered, singleDash, valuesFollow });
  const entered = directoriesOf(parsed);
  const { words, stdin, home, env, entryAt, cwd: here } = contextInside(context, entered);
  const cwd = row.unknownCwdAfter && has(parsed, ...row.unknownCwdAfter) ? undefined : here;
  // `parsed` is extended in place, because a copy by spreading costs as much as all the rest of a call.
  return { call: Object.assign(parsed, { words, stdin, home, env, cwd, entryAt, args }), entered };
}

export function grammarOf(row: Row): Grammar {
  let grammar = grammars.get(row);
  if (!grammar) {
    grammar = compileGrammar(row.options ?? "", row.modes);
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

function relocate(own: AppliedRow, entered: readonly Word[]): AppliedRow {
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
    entered,
  };
}

function describe(row: Row, call: RowCall): AppliedRow {
  const facts = row.facts?.(call) ?? NO_FACTS;
  const { runs = NONE, aliases = NONE, hazards = NONE, role = runs.length > 0 ? "wrapper" : "plain" } = facts;
  const claims = holds(row.readOnly, call);
  const claimed = claims && accountsFor("unsafe", row, call) && facts.readOnly !== false;
  const guessed = claimed ? "read" : "unknown";
  const listed = usesOf(row, call, guessed).concat(facts.uses ?? NONE);
  const uses = listed.concat(unknownOptionUses(row, call, listed, guessed));
  const readOnly = claimed && uses.every(({ use }) => isHarmless(use));
  const isOpen = !readOnly && facts.readOnly !== false;
  const proof = isOpen
    ? proofOf(row, call, { uses, hazards, mayDestroy: facts.mayDestroy }, claims)
    : undefined;
  const isQuery = claims && !call.options.some(({ option }) => option.opaque);
  return { ...facts, role, readOnly, proof, isQuery, uses, runs, aliases, hazards };
}

/** Hands the words to a subcommand's row. The options before it are the program's own. */
function delegate(row: Row, table: Table, call: RowCall): AppliedRow {
  const [name] = call.operands;
  const named = isKnown(name) ? rowIn(table, name) : undefined;
  const args = named ? call.operands.slice(1) : call.operands;
  const inner = apply(named ?? rowIn(table, "*") ?? UNKNOWN, args, call);
  if (call.args.length === call.operands.length && !call.mayHideOptions) return inner;

  const facts = row.facts?.(call) ?? NO_FACTS;
  const { uses = NONE, runs = NONE, hazards = NONE } = facts;
  const { readOnly, proof } = proofsAfter(row, call, facts, inner);
  const guessed = readOnly ? "read" : "unknown";
  const listed = [...optionUses(call, guessed), ...uses, ...inner.uses];
  const plain = [...call.words.slice(0, -call.args.length), ...call.operands];
  return {
    ...inner,
    role: runs.length > 0 ? "wrapper" : inner.role,
    readOnly,
    proof,
    uses: [...listed, ...unknownOptionUses(row, call, listed, guessed)],
    runs: [...runs, ...inner.runs],
    aliases:
      name !== undefined && plain.length < call.words.length ? [plain, ...inner.aliases] : inner.aliases,
    hazards: [...hazards, ...inner.hazards],
    repository: facts.repository ? { ...inner.repository, ...facts.repository } : inner.repository,
    mayRun: call.unlisted ? [...(inner.mayRun ?? NONE), ...otherReadings(call)] : inner.mayRun,
  };
}
