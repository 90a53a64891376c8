import type { Use, Word } from "../../analysis.ts";
import type { Inner, WordUse } from "../behaviour.ts";
import { has, lastValue, mayHideOption, spills, valuesOf } from "../options.ts";
import type { Call, Facts, Table } from "../row.ts";
import { sourceOf } from "../streams.ts";
import { beneath, globTail, isKnown, startOf, substitute, unknownWord } from "../words.ts";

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
  /** A word was not understood, so it may be an action. */
  doubt: boolean;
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
  if (tail !== "") state.reach = [tail.slice(tail.lastIndexOf("/") + 1)];
  else if (
    value !== "*" &&
    (/^-i?name$/.test(test) || (test === "-type" && value === "f") || (test === "-mindepth" && value !== "0"))
  ) {
    state.reach = state.reach.map((each) => (each === ANY ? "" : each));
  }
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
    state.doubt ||= spills(value);
    return at + 2;
  }
  if (TAKES_FILE.test(name)) {
    state.uses.push({ word: value, use: fileUse(name) });
    return at + (name === "-fprintf" ? 3 : 2);
  }
  state.doubt ||= !isKnown(args[at]) || !SWITCHES.test(name);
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
    doubt: false,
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

function splitRoots(args: readonly Word[]): {
  roots: readonly Word[];
  rest: readonly Word[];
  follows: boolean;
} {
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

function several(word: Word): Word {
  return isKnown(word) ? word : { ...word, splits: true };
}

const MOST_RUNS = 64;

/** One run for each kind of entry. Past a bound they are taken together as unknown. */
export function runsFor(
  call: Call,
  entries: readonly Word[],
  fill: (entry: Word) => readonly Word[],
): Inner[] {
  const each = entries.length * call.args.length > MOST_RUNS * 1000 ? [unknownWord(sourceOf(call))] : entries;
  return each.map((entry) => ({ kind: "command", words: fill(entry), detached: true }));
}

function execute(call: Call, { name, words }: Action, entries: readonly Word[]): Inner[] {
  const batch = words.at(-1) === "+";
  const command = batch || words.at(-1) === ";" ? words.slice(0, -1) : words;
  if (command.length === 0) return [];
  const runs = batch
    ? runsFor(call, [""], () => [...command.slice(0, -1), ...entries.map(several)])
    : runsFor(call, entries, (entry) => command.map((word) => substitute(word, "{}", entry)));
  if (!name.endsWith("dir")) return runs;
  // It runs in the directory of each entry, so any other relative path may start from any of those.
  const elsewhere = entries.map((entry) => (isKnown(entry) ? entry : { ...entry, suffix: "" }));
  return [
    ...runs,
    ...runsFor(call, elsewhere, () => command.map((word) => substitute(word, "{}", "."))).map(
      (inner, index) => ({ ...inner, within: elsewhere.slice(index, index + 1) }),
    ),
  ];
}

function deletions(roots: readonly Word[], { reach }: Action, entries: readonly Word[]): WordUse[] {
  return reach.includes(ANY)
    ? roots.map((word) => ({ word, use: "delete", recursive: true, noFollow: true }))
    : entries.map((word) => ({ word, use: "delete", noFollow: true }));
}

function find(call: Call): Facts {
  const { roots, rest, follows } = splitRoots(call.args);
  const { actions, uses, doubt } = readExpression(rest);
  const anywhere =
    follows || rest.includes("-files0-from") || actions.length * roots.length > MOST_RUNS * MOST_RUNS;
  const entries = (reach: Reach): Word[] =>
    anywhere ? [unknownWord(sourceOf(call))] : entriesOf(call, roots, doubt ? [ANY] : reach);
  const named = (pattern: RegExp): Action[] => actions.filter(({ name }) => pattern.test(name));
  const runs = named(RUNS).flatMap((action) => execute(call, action, entries(action.reach)));
  const deleted = named(/^-delete$/).flatMap((action) => deletions(roots, action, entries(action.reach)));
  const prints = named(/^-print0?$/).length === actions.length;
  return {
    role: runs.length > 0 ? "wrapper" : "plain",
    readOnly: !doubt && !roots.some(mayHideOption) && !rest.some(spills),
    uses: [...roots.map((word) => ({ word, use: "inspect", recursive: true }) as const), ...uses, ...deleted],
    runs,
    stdout: prints ? { kind: "lines", lines: actions.flatMap(({ reach }) => entries(reach)) } : undefined,
  };
}

/** fd's command runs to a `;` or the end, so it is taken out before the options are read. */
function splitFd(args: readonly Word[]): { own: Word[]; commands: Word[][] } {
  const own: Word[] = [];
  const commands: Word[][] = [];
  let into = own;
  for (const word of args) {
    const start =
      into === own && isKnown(word)
        ? /^(?:(-[HIsigFalLpu01]*)[xX]=?|--exec(?:-batch)?(?:=|$))(.*)$/s.exec(word)
        : null;
    if (start) {
      if (start[1] && start[1] !== "-") own.push(start[1]);
      into = start[2] ? [start[2]] : [];
      commands.push(into);
    } else if (word === ";" && into !== own) into = own;
    else into.push(word);
  }
  return { own, commands };
}

function fillFd(command: readonly Word[], entry: Word): Word[] {
  const part: Word = { ...unknownWord("{/}", "name"), sources: isKnown(entry) ? [entry] : entry.sources };
  const stem: Word = isKnown(entry)
    ? part
    : { ...entry, suffix: "", gap: entry.gap === "any" ? "any" : "name" };
  const values = [
    ["{}", entry],
    ["{.}", stem],
    ["{//}", stem],
    ["{/}", part],
    ["{/.}", part],
  ] as const;
  const filled = command.map((word) =>
    values.reduce((each, [mark, value]) => substitute(each, mark, value), word),
  );
  return command.some((word) => isKnown(word) && /\{(?:|\.|\/\/?|\/\.)\}/.test(word))
    ? filled
    : [...command, several(entry)];
}

function fd(call: Call): Facts {
  const given = [...call.operands.slice(1), ...valuesOf(call, "--search-path")];
  const pattern = call.operands[0] ?? "";
  const extensions = valuesOf(call, "-e").map((extension) =>
    isKnown(extension) ? `.${extension.replace(/^\./, "")}` : "",
  );
  const tails = extensions.length > 0 ? extensions : [has(call, "-g") ? globTail(pattern) : ""];
  const { commands } = splitFd(call.words.slice(1));
  const roots = given.length > 0 ? given : [commands.length > 0 ? "." : ""];
  const entries = has(call, "-L")
    ? [unknownWord(sourceOf(call))]
    : roots.flatMap((root) => tails.map((tail) => beneath(root, tail, sourceOf(call))));
  const runs = commands.flatMap((command) => runsFor(call, entries, (entry) => fillFd(command, entry)));
  const plain = runs.length === 0 && !has(call, "-l") && lastValue(call, "--format") === undefined;
  return {
    role: runs.length > 0 ? "wrapper" : "plain",
    uses: roots.map((word) => ({ word: word || ".", use: "inspect", recursive: true })),
    runs,
    stdout: plain ? { kind: "lines", lines: entries } : undefined,
  };
}

/** Programs that find files by name, and may run a command on each. */
export const FIND: Table = {
  "find gfind": { restHarmless: true, readOnly: true, facts: find },
  "fd fdfind": {
    options: `[HIsiFapu01q] -g,--glob -L,--follow -l,--list-details -e,--extension= -t,--type= -E,--exclude= -d,--max-depth,--maxdepth=
      --min-depth= --exact-depth= -S,--size= -o,--owner= -c,--color= -j,--threads= --max-results= --format= --and=
      --changed-within= --changed-before= --ignore-file=read --search-path= --base-directory=enter --hidden --no-ignore
      --no-ignore-vcs --unrestricted --case-sensitive --ignore-case --regex --fixed-strings --absolute-path --full-path
      --print0 --prune --quiet --strip-cwd-prefix=? !-x,--exec !-X,--exec-batch`,
    normalise: (args) => splitFd(args).own,
    readOnly: true,
    facts: fd,
  },
};
