import type { Use } from "../analysis.ts";

/** What a word is to a program: a path used in some way, or one of these. */
export type Meaning =
  | Use
  | "text"
  /** A file that the program reads without showing it, such as a file of variables. */
  | "load"
  /** A path that is inspected by name only: the program looks at the entry, and lists no directory. */
  | "name"
  /** A path if it looks like one or exists. */
  | "guess"
  /** The same, but a plain name is that of a task, also if a directory such as `build` has that name. */
  | "task"
  /** A directory that the program enters before it does anything else. */
  | "enter";

export interface Option {
  readonly names: readonly string[];
  readonly values: readonly Meaning[];
  /** The option takes a value only in the same word, as in `--color=auto`. */
  readonly optional: boolean;
  /** The option makes the program write or run something. */
  readonly unsafe: boolean;
  /** The option has an effect that the row does not describe, so it cancels every proof. */
  readonly opaque: boolean;
}

export interface Grammar {
  readonly options: ReadonlyMap<string, Option>;
  /** For each option, the earlier options that it cancels. */
  readonly cancels: ReadonlyMap<Option, readonly Option[]>;
}

/** The name under which a row lists a bare number as an option, as in `head -5`. */
export const NUMBER = "-NUM";

const HARMLESS = new Set<Meaning>(["text", "name", "guess", "enter", "inspect", "read", "load", "mention"]);

/**
 * Reads a row's options, which are separated by white space. If a name is listed twice, the later entry wins.
 *
 *     [abc]               the switches -a, -b and -c
 *     -r,--recursive      one switch with two names
 *     -NUM                any number, as in -5
 *     -n,--lines=         takes a value that is text
 *     -f,--file=read      takes a value with that meaning
 *     --rawfile=text+read takes two values
 *     --color=?           takes a value only in the same word, as in --color=auto or -T4
 *     -a,--[no-]text      also has the switch --no-text, and the later of the two counts
 *     !--pre=             writes, runs or reveals something, even if a later option cancels it
 *     +-i,--in-place      is not read-only, but changes only what the row reports
 *
 * Each of `modes` is a group of options, of which the last one given counts.
 */
export function compileGrammar(spec: string, modes: readonly string[] = []): Grammar {
  const options = new Map<string, Option>();
  const groups = modes.map((group) => group.split(/\s+/));
  for (const token of spec.match(/\S+/g) ?? []) {
    const entries = token.startsWith("[") ? [...token.slice(1, -1)].map((letter) => `-${letter}`) : [token];
    const negatable = /--\[no-\]([\w-]+)/.exec(token)?.[1];
    if (negatable !== undefined) {
      entries.push(`--no-${negatable}`);
      groups.push([`--${negatable}`, `--no-${negatable}`]);
    }
    for (const option of entries.map((entry) => compileOption(entry.replace("[no-]", "")))) {
      for (const name of option.names) options.set(name, option);
    }
  }
  return { options, cancels: cancellations(options, groups) };
}

function cancellations(options: Grammar["options"], groups: readonly string[][]): Grammar["cancels"] {
  const cancels = new Map<Option, Option[]>();
  for (const group of groups) {
    const members = group.flatMap((name) => options.get(name) ?? []);
    for (const option of members) {
      cancels.set(option, [...(cancels.get(option) ?? []), ...members.filter((other) => other !== option)]);
    }
  }
  return cancels;
}

function compileOption(entry: string): Option {
  const opaque = entry.startsWith("!");
  const marked = opaque || entry.startsWith("+");
  const [names = "", value] = entry.slice(marked ? 1 : 0).split("=");
  const optional = value?.startsWith("?") ?? false;
  const values = (value?.slice(optional ? 1 : 0).split("+") ?? []).map((name) => (name || "text") as Meaning);
  return { names: names.split(","), values, optional, opaque, unsafe: marked || !values.every(isHarmless) };
}

export function isHarmless(meaning: Meaning): boolean {
  return HARMLESS.has(meaning);
}
