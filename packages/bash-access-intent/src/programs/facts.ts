import type { Use, Word } from "../analysis.ts";
import { display, someNumber, startOf, trim, unknown } from "../partial.ts";
import type { Inner, Stream, WordUse } from "./behaviour.ts";
import { valuesOf } from "./options.ts";
import type { Facts, RowCall } from "./row.ts";
import { endLine, inside, isKnown } from "./words.ts";

/** The most words and directory changes that one call may generate. Anything beyond them is unknown. */
export const MAX_WORDS = 64_000;
export const MAX_DIRECTORIES = 64;
const LONGEST_SOURCE = 500;

/** The command as text, which names the source of an unknown word. */
export function sourceOf(call: RowCall): string {
  let source = "";
  for (const word of call.words) {
    source += source === "" ? display(word) : ` ${display(word)}`;
    if (source.length > LONGEST_SOURCE) return `${source.slice(0, LONGEST_SOURCE)}…`;
  }
  return source;
}

/** Everything that arrives on standard input, as one word. */
export function inputOf({ stdin }: RowCall): Word | undefined {
  if (stdin === undefined) return undefined;
  if (stdin.kind === "text") return stdin.text;
  return unknown(stdin.kind === "unknown" ? stdin.source : stdin.lines.map(display).join(" "));
}

/** The lines of a stream without the empty ones, or undefined if its lines are not known. */
export function nonEmptyLines(stream: Stream | undefined): readonly Word[] | undefined {
  if (stream?.kind === "lines") return stream.lines;
  if (stream?.kind !== "text" || !isKnown(stream.text)) return undefined;
  return stream.text.split("\n").filter((line) => line !== "");
}

/** The output of a program that prints some of its input lines, in any order. */
export function someLines(call: RowCall): Stream | undefined {
  const lines = nonEmptyLines(call.stdin);
  return lines && { kind: "lines", lines };
}

/** For a program that prints one line that is not a path, such as a date or the name of a branch. */
export function printsName(call: RowCall): Facts {
  return { stdout: { kind: "text", text: endLine(unknown(sourceOf(call), "name")), mayFail: true } };
}

/** For a program that prints a count, a process id or a hash, none of which can be mistaken for an option. */
export function printsNumber(call: RowCall): Facts {
  return { stdout: { kind: "text", text: endLine(someNumber(sourceOf(call))), mayFail: true } };
}

/** For a program that reads files whose names it finds in a list or works out itself. */
export function readsListed(call: RowCall): { uses: WordUse[] } {
  return { uses: [{ word: unknown(sourceOf(call)), use: "read" }] };
}

/** Whether a file of this name may lie in the working directory or above it, other than in the home directory. */
export function mayFindProjectFile({ cwd, home, entryAt }: RowCall, name: string): boolean {
  if (cwd === undefined) return true;
  const parts = cwd.split("/");
  return parts.some((_, index) => {
    const directory = parts.slice(0, index + 1).join("/") || "/";
    return directory !== home && entryAt(inside(directory, name)) !== "missing";
  });
}

export function usedAs(words: readonly Word[], use: Use, more?: Partial<WordUse>): WordUse[] {
  return words.map((word) => ({ word, use, ...more }));
}

/** One inner command for each item. If there are too many, one command with an unknown item covers them. */
export function runsFor(
  call: RowCall,
  items: readonly Word[],
  fill: (item: Word) => readonly Word[],
): Inner[] {
  const each = items.length * call.words.length > MAX_WORDS ? [unknown(sourceOf(call))] : items;
  return each.map((item) => ({ kind: "command", words: fill(item), detached: true }));
}

export function script(text: Word, args: readonly Word[] = []): Inner {
  return { kind: "script", text, args };
}

/** Some programs give a single word to a shell, and run several words as a command. */
export function shellOrCommand(words: readonly Word[]): Inner {
  return words.length === 1 ? script(words[0] ?? "") : { kind: "command", words };
}

export function unknownCode(call: RowCall): Inner {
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
export function scriptsIn(call: RowCall, ...options: readonly string[]): Inner[] {
  return valuesOf(call, ...options).map((text) => script(text));
}
