import type { Use, Word } from "../../analysis.ts";
import { startOf, unknown } from "../../partial.ts";
import type { Inner, WordUse } from "../behaviour.ts";
import { MOST_WORDS, runsFor, sourceOf, usedAs } from "../facts.ts";
import { guessPath } from "../guess.ts";
import { mayHideOption, spills } from "../options.ts";
import { type Call, EXACT, type Facts, FIXED_EFFECTS, type Table } from "../row.ts";
import { beneath, globTail, inside, isKnown, parentOf, several, substitute } from "../words.ts";

/** What an entry that gets this far in an expression may be: how its name ends, or `ANY`, even a root. */
type Reach = readonly string[];

const ANY = "/";

/** A parenthesis that is still open, or the whole expression. */
interface Group {
  readonly entry: Reach;
  readonly negated: boolean;
  readonly alternatives: Set<string>;
}

interface Action {
  readonly name: string;
  readonly reach: Reach;
  readonly words: readonly Word[];
}

interface Expression {
  readonly open: Group[];
  readonly actions: Action[];
  readonly uses: WordUse[];
  reach: Reach;
  negated: boolean;
  /** The words that were not understood. Any may be an action, or the file of one. */
  readonly strays: Word[];
}

const SWITCHES =
  /^-(?:a|and|d|daystart|depth|empty|executable|false|follow|ignore_readdir_race|mount|nogroup|noleaf|nouser|nowarn|prune|quit|readable|true|warn|writable|xdev|ls|print0?|delete)$/;
const TAKES_TEXT =
  /^-(?:i?l?name|i?path|i?wholename|i?regex|regextype|x?type|m(?:ax|in)depth|[acmB](?:min|time)|size|perm|user|group|[ug]id|links|inum|fstype|flags|used|context|printf|newer[aBcm]t)$/;
const TAKES_FILE = /^-(?:[acmB]?newer|newer[aBcm]{2}|samefile|files0-from|fprint[0f]?|fls)$/;
const RUNS = /^-(?:exec|ok)(?:dir)?$/;
const MOST_ALTERNATIVES = 32;

function close(group: Group, reach: Reach): Reach {
  if (group.negated) return group.entry;
  const all = new Set([...group.alternatives, ...reach]);
  return all.size > MOST_ALTERNATIVES ? [ANY] : [...all];
}

/** Reads `(`, `)`, `!` and `-o`, and says whether the word was one of them. */
function readOperator(state: Expression, word: string): boolean {
  const group = state.open.at(-1);
  if (word === "!" || word === "-not") state.negated = !state.negated;
  else if (word === "(") {
    state.open.push({ entry: state.reach, negated: state.negated, alternatives: new Set() });
    state.negated = false;
  } else if (word === ")" && group && state.open.length > 1) {
    state.reach = close(group, state.reach);
    state.open.pop();
  } else if ((word === "-o" || word === "-or" || word === ",") && group) {
    for (const tail of state.reach) group.alternatives.add(tail);
    state.reach = group.entry;
  } else return false;
  return true;
}

function narrow(state: Expression, test: string, value: Word): void {
  if (state.negated) return;
  const tail = /^-(?:name|path|wholename)$/.test(test) ? globTail(value) : "";
  const skipsRoot =
    /^-i?name$/.test(test) || (test === "-type" && value === "f") || (test === "-mindepth" && value !== "0");
  if (tail !== "") state.reach = [tail.slice(tail.lastIndexOf("/") + 1)];
  else if (value !== "*" && skipsRoot) state.reach = state.reach.map((each) => (each === ANY ? "" : each));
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
  if (RUNS.test(name)) {
    const end = commandEnd(args, at + 1);
    state.actions.push({ name, reach: state.reach, words: args.slice(at + 1, end + 1) });
    return end + 1;
  }
  if (/^-(?:print[0f]?|ls|delete)$/.test(name)) state.actions.push({ name, reach: state.reach, words: [] });
  if (TAKES_TEXT.test(name)) {
    narrow(state, name, value);
    return at + 2;
  }
  if (TAKES_FILE.test(name)) {
    state.uses.push({ word: value, use: fileUse(name) });
    return at + (name === "-fprintf" ? 3 : 2);
  }
  if (!isKnown(args[at]) || !SWITCHES.test(name)) state.strays.push(args[at] ?? "");
  return at + 1;
}

function fileUse(test: string): Use {
  if (test === "-files0-from") return "read";
  return test.startsWith("-f") ? "overwrite" : "inspect";
}

function readExpression(args: readonly Word[]): Expression {
  const whole: Group = { entry: [ANY], negated: false, alternatives: new Set() };
  const state: Expression = {
    open: [whole],
    actions: [],
    uses: [],
    reach: [ANY],
    negated: false,
    strays: [],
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
    state.actions.push({ name: "-print", reach: close(whole, state.reach), words: [] });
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

function entriesOf(call: Call, roots: readonly Word[], reach: Reach): Word[] {
  return roots.flatMap((root) => {
    if (isKnown(root) && call.entryAt(root) === "file") return [root];
    const named = reach.some((tail) => tail === ANY || (tail !== "" && startOf(root).endsWith(tail)));
    const below = [...new Set(reach.map((tail) => (tail === ANY ? "" : tail)))];
    return [...(named ? [root] : []), ...below.map((tail) => beneath(root, tail, sourceOf(call)))];
  });
}

function execute(call: Call, { name, words }: Action, entries: readonly Word[]): Inner[] {
  const batch = words.at(-1) === "+";
  const command = batch || words.at(-1) === ";" ? words.slice(0, -1) : words;
  if (command.length === 0) return [];
  const fill = (entry: Word): Word[] => command.map((word) => substitute(word, "{}", entry));
  if (name.endsWith("dir")) return entries.flatMap((entry) => besideEntry(call, entry, fill));
  return batch
    ? runsFor(call, [""], () => [...command.slice(0, -1), ...entries.map(several)])
    : runsFor(call, entries, fill);
}

/** `-execdir` runs in the directory of its entry, which is therefore given here by its whole path. */
function besideEntry(call: Call, entry: Word, fill: (entry: Word) => Word[]): Inner[] {
  const start = inside(call.cwd ?? "", startOf(entry));
  const whole = isKnown(entry) ? start : { ...entry, prefix: start };
  const directory = isKnown(entry) ? parentOf(entry) : { ...entry, suffix: "" };
  return runsFor(call, [whole], fill).map((inner) => ({ ...inner, within: [directory] }));
}

function deletions(roots: readonly Word[], { reach }: Action, entries: readonly Word[]): WordUse[] {
  return reach.includes(ANY)
    ? usedAs(roots, "delete", { recursive: true, noFollow: true })
    : usedAs(entries, "delete", { noFollow: true });
}

function find(call: Call): Facts {
  const { roots, rest, follows } = splitRoots(call.args);
  const { actions, uses, strays } = readExpression(rest);
  const doubt = strays.length > 0 || rest.some(spills);
  for (const word of strays.flatMap((stray) => guessPath(stray, call.entryAt) ?? []))
    uses.push({ word, use: "unknown" });
  const anywhere = follows || rest.includes("-files0-from") || call.args.length * roots.length > MOST_WORDS;
  const entries = (reach: Reach): Word[] =>
    anywhere ? [unknown(sourceOf(call))] : entriesOf(call, roots, doubt ? [ANY] : reach);
  const named = (pattern: RegExp): Action[] => actions.filter(({ name }) => pattern.test(name));
  const runs = named(RUNS).flatMap((action) => execute(call, action, entries(action.reach)));
  const deleted = named(/^-delete$/).flatMap((action) => deletions(roots, action, entries(action.reach)));
  const prints = named(/^-print0?$/).length === actions.length;
  return {
    readOnly: !doubt && !roots.some(mayHideOption),
    uses: [...usedAs(roots, "inspect", { recursive: true }), ...uses, ...deleted],
    runs,
    stdout: prints ? { kind: "lines", lines: actions.flatMap(({ reach }) => entries(reach)) } : undefined,
  };
}

export const FIND: Table = {
  "find gfind": {
    restHarmless: true,
    readOnly: true,
    facts: find,
    byName: { find: { ...FIXED_EFFECTS, ...EXACT } },
  },
};
