import type { TreeFilter, Use, Word } from "../../analysis.ts";
import { startOf, unknown, withoutSelection } from "../../partial.ts";
import type { Inner, WordUse } from "../behaviour.ts";
import { mayBeAnything } from "../destructive.ts";
import { MAX_WORDS, runsFor, sourceOf, usedAs } from "../facts.ts";
import { guessPath } from "../guess.ts";
import { mayAddWords, mayHideOption } from "../options.ts";
import { EXACT, type Facts, FIXED_EFFECTS, type RowCall, type Table } from "../row.ts";
import {
  depthOf,
  globTail,
  inside,
  isKnown,
  parentOf,
  selectedUnder,
  several,
  substitute,
} from "../words.ts";
import { conditionsOf, type Primary, type Token } from "./find-conditions.ts";

/** The name endings that an entry can have at some point of an expression. `ANY` includes the roots. */
type NameEndings = readonly string[];

const ANY = "/";

/** A parenthesis that is still open, or the whole expression. */
interface Group {
  readonly entry: NameEndings;
  readonly negated: boolean;
  readonly alternatives: Set<string>;
}

interface Action {
  readonly name: string;
  /** Absent for the `-print` that find adds to an expression with no action. */
  readonly primary?: Primary;
  readonly endings: NameEndings;
  readonly words: readonly Word[];
  /** What every entry that reaches the action is known to be. */
  readonly only?: Only | undefined;
}

type Only = Pick<WordUse, "filter" | "onlyEmpty">;

interface Expression {
  readonly open: Group[];
  readonly tokens: Token[];
  readonly actions: Action[];
  readonly uses: WordUse[];
  endings: NameEndings;
  negated: boolean;
  /** Undefined after an operator, because the tests so far then need not all hold. */
  only: Only | undefined;
  /** The words that were not understood. Any may be an action, or the file of one. */
  readonly unknownArgs: Word[];
}

const SWITCHES =
  /^-(?:a|and|d|daystart|depth|empty|executable|false|follow|ignore_readdir_race|mount|nogroup|noleaf|nouser|nowarn|prune|quit|readable|true|warn|writable|xdev|ls|print0?|delete)$/;
const TAKES_TEXT =
  /^-(?:i?l?name|i?path|i?wholename|i?regex|regextype|x?type|m(?:ax|in)depth|[acmB](?:min|time)|size|perm|user|group|[ug]id|links|inum|fstype|flags|used|context|printf|newer[aBcm]t)$/;
const TAKES_FILE = /^-(?:[acmB]?newer|newer[aBcm]{2}|samefile|files0-from|fprint[0f]?|fls)$/;
const RUNS = /^-(?:exec|ok)(?:dir)?$/;
const PATH_TEST = /^-i?(?:path|wholename)$/;
const MAX_ALTERNATIVES = 32;

function close(group: Group, endings: NameEndings): NameEndings {
  if (group.negated) return group.entry;
  const all = new Set([...group.alternatives, ...endings]);
  return all.size > MAX_ALTERNATIVES ? [ANY] : [...all];
}

/** Reads `(`, `)`, `!` and `-o`, and says whether the word was one of them. */
function readOperator(state: Expression, word: string): boolean {
  const group = state.open.at(-1);
  if (word === "!" || word === "-not") state.negated = !state.negated;
  else if (word === "(") {
    state.open.push({ entry: state.endings, negated: state.negated, alternatives: new Set() });
    state.negated = false;
  } else if (word === ")" && group && state.open.length > 1) {
    state.endings = close(group, state.endings);
    state.open.pop();
  } else if ((word === "-o" || word === "-or" || word === ",") && group) {
    for (const tail of state.endings) group.alternatives.add(tail);
    state.endings = group.entry;
  } else return false;
  state.only = undefined;
  state.tokens.push(word);
  return true;
}

function narrow(state: Expression, test: string, value: Word): void {
  if (state.negated) return;
  const tail = /^-(?:name|path|wholename)$/.test(test) ? globTail(value) : "";
  const skipsRoot =
    /^-i?name$/.test(test) || (test === "-type" && value === "f") || (test === "-mindepth" && value !== "0");
  if (tail !== "") state.endings = [tail.slice(tail.lastIndexOf("/") + 1)];
  else if (value !== "*" && skipsRoot)
    state.endings = state.endings.map((each) => (each === ANY ? "" : each));
}

function commandEnd(args: readonly Word[], start: number): number {
  let end = start;
  while (end < args.length && args[end] !== ";" && !(args[end] === "+" && args[end - 1] === "{}")) end++;
  return end;
}

/** Reads one test or action, and returns the index of the word after it. */
function readPrimary(state: Expression, args: readonly Word[], at: number): number {
  const name = startOf(args[at] ?? "");
  const value = args[at + 1] ?? "";
  const primary = { name, value };
  if (name !== "-a" && name !== "-and") state.tokens.push(primary);
  if (RUNS.test(name)) {
    const end = commandEnd(args, at + 1);
    state.actions.push({ name, primary, endings: state.endings, words: args.slice(at + 1, end + 1) });
    return end + 1;
  }
  if (/^-(?:f?print[0f]?|f?ls|delete)$/.test(name))
    state.actions.push({ name, primary, endings: state.endings, words: [], only: state.only });
  state.only &&= { ...state.only, ...onlyAfter(name, value) };
  if (TAKES_TEXT.test(name)) {
    narrow(state, name, value);
    return at + 2;
  }
  if (TAKES_FILE.test(name)) {
    state.uses.push({ word: value, use: fileUse(name) });
    return at + (name === "-fprintf" ? 3 : 2);
  }
  if (!isKnown(args[at]) || !SWITCHES.test(name)) state.unknownArgs.push(args[at] ?? "");
  return at + 1;
}

function onlyAfter(test: string, value: Word): Only {
  if (test === "-empty") return { onlyEmpty: true };
  return test === "-name" && isKnown(value) ? { filter: { include: [value] } } : {};
}

function fileUse(test: string): Use {
  if (test === "-files0-from") return "read";
  return test.startsWith("-f") ? "overwrite" : "inspect";
}

function readExpression(args: readonly Word[]): Expression {
  const whole: Group = { entry: [ANY], negated: false, alternatives: new Set() };
  const state: Expression = {
    open: [whole],
    tokens: [],
    actions: [],
    uses: [],
    endings: [ANY],
    negated: false,
    only: {},
    unknownArgs: [],
  };
  for (let at = 0; at < args.length; ) {
    const word = args[at];
    if (isKnown(word) && readOperator(state, word)) at++;
    else {
      at = readPrimary(state, args, at);
      state.negated = false;
    }
  }
  if (state.actions.length === 0)
    state.actions.push({ name: "-print", endings: close(whole, state.endings), words: [] });
  return state;
}

function splitRoots(args: readonly Word[]): { roots: Word[]; rest: Word[]; follows: boolean } {
  let start = 0;
  while (/^(?:-[HLPEXdsxf]+|-O\d|-D|--)$/.test(startOf(args[start] ?? "")))
    start += args[start] === "-D" ? 2 : 1;
  let end = start;
  while (end < args.length && !/^(?:-.|[(!]$)/.test(startOf(args[end] ?? ""))) end++;
  const follows =
    args.slice(0, start).some((word) => startOf(word).includes("L")) || args.includes("-follow");
  return { roots: end > start ? args.slice(start, end) : ["."], rest: args.slice(end), follows };
}

/** With these, find visits a directory after its contents, so `-prune` has no effect. */
const CONTENTS_FIRST = /^-(?:[HLPEXsxf]*d[HLPEXdsxf]*|depth|delete)$/;

/** Returns a function that gives the filter for the entries that reach an action. */
function filtersOf(call: RowCall, tokens: readonly Token[]): (action: Action) => TreeFilter | undefined {
  const conditions = conditionsOf(tokens);
  if (!conditions) return () => undefined;
  const { before, whole } = conditions;
  const named = (name: string): Primary[] => [...before.keys()].filter((primary) => primary.name === name);
  const maxDepth = depthOf(named("-maxdepth").at(-1)?.value);
  // No test is applied above the least depth, so nothing is pruned there.
  const mayPrune =
    named("-mindepth").every(({ value }) => value === "0" || value === "1") &&
    !call.args.some((word) => CONTENTS_FIRST.test(startOf(word)));
  const tests = mayPrune ? named("-prune").flatMap((primary) => before.get(primary) ?? []) : [];
  return ({ primary }) => ({
    selects: primary ? before.get(primary) : whole,
    ...(tests.length > 0 && { prunes: { kind: "any", tests } }),
    ...(maxDepth !== undefined && { maxDepth }),
  });
}

function entriesOf(call: RowCall, roots: readonly Word[], endings: NameEndings, given?: TreeFilter): Word[] {
  return roots.flatMap((root) => {
    if (isKnown(root) && call.entryAt(root) === "file") return [root];
    const named = endings.some((tail) => tail === ANY || (tail !== "" && startOf(root).endsWith(tail)));
    const below = [...new Set(endings.map((tail) => (tail === ANY ? "" : tail)))];
    // Implementations differ on how they spell a path beneath a root that ends in a slash.
    const isPlain = !startOf(root).endsWith("/") || !call.args.some((word) => PATH_TEST.test(startOf(word)));
    const filter = given && isPlain ? { ...given, pathPrefix: `${startOf(root)}/` } : undefined;
    const under = (tail: string): Word =>
      selectedUnder(root, tail, sourceOf(call), { cwd: call.cwd, filter });
    return [...(named ? [root] : []), ...below.map(under)];
  });
}

function execute(call: RowCall, { name, words }: Action, entries: readonly Word[]): Inner[] {
  const batch = words.at(-1) === "+";
  const command = batch || words.at(-1) === ";" ? words.slice(0, -1) : words;
  if (command.length === 0) return [];
  const fill = (entry: Word): Word[] => command.map((word) => substitute(word, "{}", entry));
  if (name.endsWith("dir")) return entries.flatMap((entry) => besideEntry(call, entry, fill));
  return batch
    ? runsFor(call, [""], () => [...command.slice(0, -1), ...entries.map(several)])
    : runsFor(call, entries, fill);
}

/** `-execdir` runs its command in the entry's directory, so the entry is given as an absolute path. */
function besideEntry(call: RowCall, entry: Word, fill: (entry: Word) => Word[]): Inner[] {
  const start = inside(call.cwd ?? "", startOf(entry));
  const whole = isKnown(entry) ? start : { ...entry, prefix: start };
  const directory = isKnown(entry) ? parentOf(entry) : { ...withoutSelection(entry), suffix: "" };
  return runsFor(call, [whole], fill).map((inner) => ({ ...inner, within: [directory] }));
}

function deletions(roots: readonly Word[], { endings, only }: Action, entries: readonly Word[]): WordUse[] {
  return endings.includes(ANY)
    ? usedAs(roots, "delete", { recursive: true, noFollow: true, onlyEmpty: only?.onlyEmpty })
    : usedAs(entries, "delete", { noFollow: true, ...only });
}

function find(call: RowCall): Facts {
  const { roots, rest, follows } = splitRoots(call.args);
  const { actions, uses, unknownArgs, tokens } = readExpression(rest);
  const uncertain = unknownArgs.length > 0 || rest.some(mayAddWords);
  for (const word of unknownArgs.flatMap((word) => guessPath(word, call.entryAt) ?? []))
    uses.push({ word, use: "unknown" });
  const anywhere = follows || rest.includes("-files0-from") || call.args.length * roots.length > MAX_WORDS;
  const filterFor = filtersOf(call, tokens);
  const entries = (action: Action): Word[] => {
    if (anywhere) return [unknown(sourceOf(call))];
    return uncertain
      ? entriesOf(call, roots, [ANY])
      : entriesOf(call, roots, action.endings, filterFor(action));
  };
  const named = (pattern: RegExp): Action[] => actions.filter(({ name }) => pattern.test(name));
  const runs = named(RUNS).flatMap((action) => execute(call, action, entries(action)));
  const deleted = named(/^-delete$/).flatMap((action) => deletions(roots, action, entries(action)));
  const prints = named(/^-print0?$/).length === actions.length;
  const readOnly = !uncertain && !roots.some(mayHideOption);
  return {
    readOnly,
    mayDestroy: !readOnly && call.args.some(mayBeAnything),
    uses: [...usedAs(roots, "inspect", { recursive: true }), ...uses, ...deleted],
    runs,
    stdout: prints ? { kind: "lines", lines: actions.flatMap(entries) } : undefined,
  };
}

export const FIND: Table = {
  "find gfind": {
    // The expression is no list of options, so `find` above decides whether every word is known.
    anyWords: true,
    restPathless: true,
    readOnly: true,
    facts: find,
    byName: { find: { ...FIXED_EFFECTS, ...EXACT } },
  },
};
