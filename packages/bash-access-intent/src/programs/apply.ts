import type { Use, Word } from "../analysis.ts";
import type { Behaviour, Invocation, WordUse } from "./behaviour.ts";
import { guessPath } from "./guess.ts";
import { compile, type Grammar, has, isHarmless, type Meaning, parse, spills } from "./options.ts";
import { type Call, type Facts, type Row, rowIn, UNKNOWN } from "./row.ts";
import { inside, isKnown } from "./words.ts";

export type Applied = Behaviour & Pick<Facts, "launches">;

type Place = Pick<Invocation, "cwd" | "entryAt">;

interface Slots {
  readonly meanings: readonly Meaning[];
  /** The index of the meaning that repeats. */
  readonly repeated: number;
}

const NONE: readonly never[] = [];
const grammars = new WeakMap<Row, Grammar>();
const slotsBySpec = new Map<string, Slots>();

/** What a row makes of the words that follow its name. */
export function apply(
  row: Row,
  given: readonly Word[],
  invocation: Omit<Invocation, "commandEffects">,
): Applied {
  const grammar = grammarOf(row);
  const args = row.normalise?.(given) ?? given;
  const parsed = parse(grammar, args, row.subcommands ? { ...row, ordered: true } : row);
  const entered = parsed.options.flatMap(({ option, values }) =>
    option.values[0] === "enter" ? values : NONE,
  );
  const place = entered.reduce(enter, invocation);
  const cwd = row.movesAway && has(parsed, ...row.movesAway) ? undefined : place.cwd;
  const { entryAt } = place;
  const { options, operands, strays, dashes, unlisted, vague } = parsed;
  const { words, stdin, home } = invocation;
  const call: Call = {
    options,
    operands,
    strays,
    dashes,
    unlisted,
    vague,
    words,
    stdin,
    home,
    cwd,
    entryAt,
    args,
  };
  const own = row.subcommands ? delegate(row, call) : describe(row, call);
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

export function enter(place: Place, directory: Word): Place {
  if (!isKnown(directory)) return { cwd: undefined, entryAt: () => "missing" };
  return {
    cwd: place.cwd === undefined ? undefined : inside(place.cwd, directory),
    entryAt: (spelling) => place.entryAt(inside(directory, spelling)),
  };
}

function relocate(own: Applied, entered: readonly Word[]): Applied {
  const use = own.readOnly ? "inspect" : "write";
  const move = <T extends Pick<WordUse, "within">>(item: T): T => ({
    ...item,
    within: [...entered, ...(item.within ?? NONE)],
  });
  // Each directory is seen from the one before, so only the last says where the program is.
  const directory: WordUse = { word: entered.at(-1) ?? ".", use, within: entered.slice(0, -1) };
  return {
    ...own,
    uses: [directory, ...own.uses.map(move)],
    runs: own.runs.map(move),
    launches: own.launches && move(own.launches),
    stdout: undefined,
  };
}

function describe(row: Row, call: Call): Applied {
  const facts = row.facts?.(call) ?? {};
  const claimed = typeof row.readOnly === "function" ? row.readOnly(call) : row.readOnly === true;
  const uses = [...optionUses(call, claimed), ...operandUses(row, call, claimed), ...(facts.uses ?? NONE)];
  if (call.unlisted && !row.restHarmless) addStrays(uses, call, claimed);
  return {
    role: facts.role ?? (facts.runs?.length ? "wrapper" : "plain"),
    readOnly:
      claimed &&
      facts.readOnly !== false &&
      optionsAreSafe(row, call) &&
      uses.every(({ use }) => isHarmless(use)),
    uses,
    runs: facts.runs ?? NONE,
    aliases: facts.aliases ?? NONE,
    hazards: facts.hazards ?? NONE,
    stdout: facts.stdout,
    passesLines: facts.passesLines,
    launches: facts.launches,
  };
}

function optionsAreSafe(row: Row, call: Call): boolean {
  if (!grammarOf(row).hasUnsafe) return true;
  if (call.vague || (call.unlisted && !row.restHarmless)) return false;
  return !call.options.some(({ option }) => option.unsafe);
}

/** Hands the words to a subcommand's row. The options before it are the program's own. */
function delegate(row: Row, call: Call): Applied {
  const [name, ...rest] = call.operands;
  const table = row.subcommands ?? {};
  const named = isKnown(name) ? rowIn(table, name) : undefined;
  const inner = named ? apply(named, rest, call) : apply(rowIn(table, "*") ?? UNKNOWN, call.operands, call);
  const own = describe({ ...HOST, facts: row.facts }, call);
  const safe = !call.unlisted && !call.vague && !call.options.some(({ option }) => option.unsafe);
  const skipped = call.args.length - call.operands.length;
  const plain = [...call.words.slice(0, -call.args.length), ...call.operands];
  return {
    ...inner,
    role: own.role === "plain" ? inner.role : own.role,
    readOnly: inner.readOnly && own.readOnly && safe,
    uses: [...own.uses.map((each) => widen(each, inner.readOnly)), ...inner.uses],
    runs: [...own.runs, ...inner.runs],
    aliases: skipped > 0 && name !== undefined ? [plain, ...inner.aliases] : inner.aliases,
    hazards: [...own.hazards, ...inner.hazards],
  };
}

const HOST: Row = { readOnly: true };

/** A guess at a word before the subcommand is only a read if the subcommand changes nothing. */
function widen(found: WordUse, readOnly: boolean): WordUse {
  return found.use === "read" && !readOnly ? { ...found, use: "unknown" } : found;
}

function optionUses(call: Call, reader: boolean): WordUse[] {
  const uses: WordUse[] = [];
  for (const { option, values } of call.options) {
    for (const [index, word] of values.entries()) {
      const found = useOf(word, option.values[index] ?? "text", call, reader);
      if (found) uses.push(found);
    }
  }
  return uses;
}

function operandUses(row: Row, call: Call, reader: boolean): WordUse[] {
  if (row.operands === undefined) return [];
  const slots = slotsOf(typeof row.operands === "string" ? row.operands : row.operands(call));
  const recursive = row.recursive === true || (row.recursive !== undefined && has(call, ...row.recursive));
  const main = slots.meanings.findLast((meaning) => meaning !== "text") ?? "text";
  // An unknown option may do the work of a text operand, as -e does for grep, and so shift the rest.
  const shifted = call.unlisted && !row.restHarmless && main !== "text";
  const meanings = call.operands.map((word, index): [Word, Meaning] => {
    const meaning = meaningAt(slots, index, call.operands.length);
    if (meaning !== "text") return [word, meaning];
    return [word, mayBeSeveral(word) ? main : shifted ? "guess" : "text"];
  });
  for (const { option, values } of call.vague ? call.options : NONE) {
    if (option.values[0] === "text")
      meanings.push(...values.filter(spills).map((word): [Word, Meaning] => [word, main]));
  }
  return meanings.flatMap(([word, meaning]) => {
    const found = useOf(word, meaning, call, reader);
    if (!found) return NONE;
    return recursive || row.noFollow ? { ...found, recursive, noFollow: row.noFollow === true } : found;
  });
}

function mayBeSeveral(word: Word): boolean {
  return !isKnown(word) && word.splits && word.gap !== "name";
}

function slotsOf(spec: string): Slots {
  let slots = slotsBySpec.get(spec);
  if (!slots) {
    const names = spec.split(" ");
    const meanings = names.map((name) => name.replace("...", "") as Meaning);
    slots = { meanings, repeated: names.findIndex((name) => name.endsWith("...")) };
    slotsBySpec.set(spec, slots);
  }
  return slots;
}

function meaningAt({ meanings, repeated }: Slots, index: number, count: number): Meaning {
  if (repeated < 0 || index < repeated) return meanings[index] ?? "guess";
  return meanings[Math.max(repeated, meanings.length - (count - index))] ?? "guess";
}

function useOf(word: Word, meaning: Meaning, call: Call, reader: boolean): WordUse | undefined {
  if (meaning === "text" || meaning === "enter" || word === "") return undefined;
  if (word === "-" && STREAMS.has(meaning)) return undefined;
  if (meaning !== "guess") return { word, use: meaning };
  const path = guessPath(word, call.entryAt);
  const use: Use = reader ? "read" : "unknown";
  return path === undefined ? undefined : { word: path, use };
}

/** Where a lone dash stands for standard input or output. */
const STREAMS = new Set<Meaning>(["read", "overwrite", "guess"]);

function addStrays(uses: WordUse[], call: Call, reader: boolean): void {
  const seen = new Set(uses.map(({ word }) => word));
  for (const word of call.strays) {
    const found = seen.has(word) ? undefined : useOf(word, "guess", call, reader);
    if (found && !seen.has(found.word)) uses.push(found);
  }
}
