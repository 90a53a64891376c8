import type { Use } from "../analysis.ts";

/** What a word is to a program: a path used in some way, or one of these. */
export type Meaning =
  | Use
  | "text"
  /** A path if it looks like one or exists. */
  | "guess"
  /** A directory that the program enters before it does anything else. */
  | "enter";

export interface Option {
  readonly names: readonly string[];
  readonly values: readonly Meaning[];
  /** The option takes a value only in the same word, as in `--color=auto`. */
  readonly optional: boolean;
  /** The option makes the program write or run something. */
  readonly unsafe: boolean;
}

export interface Grammar {
  readonly options: ReadonlyMap<string, Option>;
  readonly hasUnsafe: boolean;
}

const HARMLESS = new Set<Meaning>(["text", "guess", "enter", "inspect", "read", "mention"]);

/**
 * Reads a row's options, which are separated by white space:
 *
 *     [abc]               the switches -a, -b and -c
 *     -r,--recursive      one switch with two names
 *     -n,--lines=         takes a value that is text
 *     -f,--file=read      takes a value with that meaning
 *     --rawfile=text+read takes two values
 *     --color=?           takes a value only in the same word
 *     !--pre=             writes or runs something
 */
export function compile(spec: string): Grammar {
  const options = new Map<string, Option>();
  let hasUnsafe = false;
  for (const token of spec.match(/\S+/g) ?? []) {
    const entries = token.startsWith("[") ? [...token.slice(1, -1)].map((letter) => `-${letter}`) : [token];
    for (const option of entries.map(compileOption)) {
      hasUnsafe ||= option.unsafe;
      for (const name of option.names) options.set(name, option);
    }
  }
  return { options, hasUnsafe };
}

function compileOption(entry: string): Option {
  const marked = entry.startsWith("!");
  const [names = "", value] = entry.slice(marked ? 1 : 0).split("=");
  const optional = value?.startsWith("?") ?? false;
  const values = (value?.slice(optional ? 1 : 0).split("+") ?? []).map((name) => (name || "text") as Meaning);
  return { names: names.split(","), values, optional, unsafe: marked || !values.every(isHarmless) };
}

export function isHarmless(meaning: Meaning): boolean {
  return HARMLESS.has(meaning);
}
