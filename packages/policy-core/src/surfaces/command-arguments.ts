/** A command's words as options and operands. What the caller has not parsed is read by common convention. */
import type { CommandOption, ParsedCommand, Word } from "../access.ts";
import { isPartial } from "./words.ts";

export interface GivenOption extends CommandOption {
  /** Set if nothing says whether the option takes a value. */
  readonly unlisted?: boolean;
  /** The index of the operand that follows an unlisted option, and so may be its value. */
  readonly next?: number | undefined;
}

export interface Arguments {
  readonly byName: ReadonlyMap<string, readonly GivenOption[]>;
  /** The program, its subcommands and its operands. */
  readonly operands: readonly Word[];
  readonly hasDashes: boolean;
  /** The unknown words that may turn out to be options. `from` is the word's position, as in `CommandOption`. */
  readonly hidden: readonly { readonly from: number; readonly isOperand: boolean }[];
}

/** A longer word after one dash is more likely a name, such as `-force`, than a cluster. */
const CLUSTER = /^-[A-Za-z]{2,3}$/;

export function isOption(word: Word): boolean {
  return isPartial(word) ? word.prefix.startsWith("-") : word.length > 1 && word.startsWith("-");
}

export function argumentsOf(parsed: ParsedCommand): Arguments {
  const { depth = 1, handsOver = Number.POSITIVE_INFINITY } = parsed;
  const dashes = parsed.rest.indexOf("--", 1);
  const words = parsed.rest.slice(1, dashes < 0 ? undefined : dashes);
  const options: GivenOption[] = [...parsed.options];
  const operands = parsed.rest.slice(0, 1);
  const hidden: Arguments["hidden"][number][] = [];
  const placeOf = (word: Word): number => {
    if (operands.length >= handsOver) return handsOver;
    // A long name means the same before and after a subcommand, and a letter often does not.
    return startOf(word).startsWith("--") ? 1 : Math.min(operands.length, depth);
  };
  for (const [at, word] of words.entries()) {
    const from = placeOf(word);
    const next = isOption(words[at + 1] ?? "--") ? undefined : operands.length;
    if (mayBeAnyOption(word))
      hidden.push({ from, isOperand: isPartial(word) && !word.splits && !isOption(word) });
    if (isOption(word)) options.push(...unlistedOptions(word, parsed, { from, next }));
    else operands.push(word);
  }
  const afterDashes = parsed.rest.slice(words.length + 2);
  return {
    byName: indexByName(options),
    operands: operands.concat(afterDashes),
    hasDashes: dashes >= 0,
    hidden,
  };
}

function startOf(word: Word): string {
  return isPartial(word) ? word.prefix : word;
}

function mayBeAnyOption(word: Word): boolean {
  if (!isPartial(word)) return false;
  return word.prefix === "" ? (word.gap ?? "any") === "any" : /^-[^=]*$/.test(word.prefix);
}

function unlistedOptions(
  word: Word,
  { singleDash }: ParsedCommand,
  { from, next }: Pick<GivenOption, "from" | "next">,
): GivenOption[] {
  const text = startOf(word);
  const [, name, value] = /^(-[A-Za-z](?=[\d/.])|[^=]+(?==))=?(.*)$/s.exec(text) ?? [];
  if (name !== undefined && value !== undefined)
    return [
      { names: [name], values: [isPartial(word) ? { ...word, prefix: value } : value], from, unlisted: true },
    ];
  if (isPartial(word)) return [];
  const names = !singleDash && CLUSTER.test(text) ? [...text.slice(1)].map((letter) => `-${letter}`) : [text];
  return names.map((one, at) => ({
    names: [one],
    values: [],
    from,
    unlisted: true,
    next: at === names.length - 1 ? next : undefined,
  }));
}

function indexByName(options: readonly GivenOption[]): Map<string, GivenOption[]> {
  const byName = new Map<string, GivenOption[]>();
  for (const option of options) {
    for (const name of option.names) {
      const same = byName.get(name) ?? [];
      same.push(option);
      byName.set(name, same);
    }
  }
  return byName;
}
