/** Small facts that many rows share. */
import type { Use, Word } from "../analysis.ts";
import { someNumber, spell, startOf, trim, unknown } from "../partial.ts";
import type { Inner, Stream, WordUse } from "./behaviour.ts";
import { valuesOf } from "./options.ts";
import { type Call, type Facts, PATHLESS, type Row } from "./row.ts";
import { endLine, isKnown } from "./words.ts";

/** How many words one command may make by repeating itself. Past these bounds the rest is unknown. */
export const MOST_WORDS = 64_000;
export const MOST_DIRECTORIES = 64;
const LONGEST_SOURCE = 500;

/** The command as people would read it, to say where an unknown word comes from. */
export function sourceOf(call: Call): string {
  let source = "";
  for (const word of call.words) {
    source += source === "" ? spell(word) : ` ${spell(word)}`;
    if (source.length > LONGEST_SOURCE) return `${source.slice(0, LONGEST_SOURCE)}…`;
  }
  return source;
}

/** Everything that arrives on standard input, as one word. */
export function inputOf({ stdin }: Call): Word | undefined {
  if (stdin === undefined) return undefined;
  if (stdin.kind === "text") return stdin.text;
  return unknown(stdin.kind === "unknown" ? stdin.source : stdin.lines.map(spell).join(" "));
}

/** The lines of a stream, if each is at least partly known. */
export function linesOf(stream: Stream | undefined): readonly Word[] | undefined {
  if (stream?.kind === "lines") return stream.lines;
  if (stream?.kind !== "text" || !isKnown(stream.text)) return undefined;
  return stream.text.split("\n").filter((line) => line !== "");
}

/** The output of a program that prints some of its input lines, in any order. */
export function someLines(call: Call): Stream | undefined {
  const lines = linesOf(call.stdin);
  return lines && { kind: "lines", lines };
}

/** For a program that prints one line which is no path, such as a date or the name of a branch. */
export function printsName(call: Call): Facts {
  return { stdout: { kind: "text", text: endLine(unknown(sourceOf(call), "name")), mayFail: true } };
}

/** For a program that prints a count, a process id or a hash, none of which can pass for an option. */
export function printsNumber(call: Call): Facts {
  return { stdout: { kind: "text", text: endLine(someNumber(sourceOf(call))), mayFail: true } };
}

/** For a program that reads files whose names it finds in a list or works out itself. */
export function readsListed(call: Call): { uses: WordUse[] } {
  return { uses: [{ word: unknown(sourceOf(call)), use: "read" }] };
}

export function dropsData(what: string): Facts {
  return { hazards: [{ kind: "drops-data", what }] };
}

/** The row of a program or subcommand that always drops data. */
export function alwaysDrops(what: string): Row {
  return { ...PATHLESS, facts: () => dropsData(what) };
}

/** The same use of each of some words. */
export function usedAs(words: readonly Word[], use: Use, more?: Partial<WordUse>): WordUse[] {
  return words.map((word) => ({ word, use, ...more }));
}

/** One run for each kind of item. Past a bound they are taken together as unknown. */
export function runsFor(call: Call, items: readonly Word[], fill: (item: Word) => readonly Word[]): Inner[] {
  const each = items.length * call.words.length > MOST_WORDS ? [unknown(sourceOf(call))] : items;
  return each.map((item) => ({ kind: "command", words: fill(item), detached: true }));
}

export function script(text: Word, args: readonly Word[] = []): Inner {
  return { kind: "script", text, args };
}

/** Some programs give a single word to a shell, and run several words as a command. */
export function shellOrCommand(words: readonly Word[]): Inner {
  return words.length === 1 ? script(words[0] ?? "") : { kind: "command", words };
}

/** Stands for code that cannot be known. */
export function unknownCode(call: Call): Inner {
  return script(unknown(sourceOf(call)));
}

/** The paths that follow a marker, such as the `@` in `-d @file`. */
export function marked(words: readonly Word[], marker: RegExp, use: Use): WordUse[] {
  return words.flatMap((each) => {
    const lead = marker.exec(startOf(each))?.[0];
    const word = lead === undefined ? "" : trim(each, lead.length);
    return word === "" || word === "-" ? [] : { word, use };
  });
}

/** Runs the value of each of these options as shell text. */
export function scriptsIn(call: Call, ...options: readonly string[]): Inner[] {
  return valuesOf(call, ...options).map((text) => script(text));
}
