/** Matches a pattern to a command whose options may be in another order, place, cluster or form. */
import type { Word } from "../access.ts";
import { compile, matches, overlaps } from "../rules/pattern.ts";
import { type Arguments, type GivenOption, isOption } from "./command-arguments.ts";
import { isPartial, spelt, templateOf, unquoted } from "./words.ts";

export interface OptionMatch {
  /** False if the pattern matches only for some values of the unknown words. */
  readonly certain: boolean;
  /** The command's options that the pattern names. */
  readonly named: readonly GivenOption[];
}

/** The state of reading a pattern for one command. Only the command says which options take a value. */
interface PatternReader {
  readonly args: Arguments;
  readonly tokens: readonly string[];
  next: number;
  /** The pattern's words that are neither options nor their values. */
  readonly operands: string[];
  readonly named: GivenOption[];
  /** The indexes of the command's operands that turned out to be the values of unlisted options. */
  readonly values: Set<number>;
  certain: boolean;
  /** The pattern names an option that only an unknown word can supply. */
  needsHidden: boolean;
}

type Fit = "certain" | "possible" | "no";

/** Returns the matcher for one command. Rules that differ only in their options share the work on its operands. */
export function optionMatcher(args: Arguments): (tokens: readonly string[]) => OptionMatch | undefined {
  const known = new Map<string, Fit>();
  return (tokens) => {
    const reader = read(tokens, args);
    if (!reader) return undefined;
    const { operands, values, certain, needsHidden, named } = reader;
    const key = JSON.stringify([operands, [...values], certain, needsHidden]);
    const fit = known.get(key) ?? fitOperands(reader);
    known.set(key, fit);
    return fit === "no" ? undefined : { certain: fit === "certain", named };
  };
}

function fitOperands({ args, operands, values, certain, needsHidden }: PatternReader): Fit {
  const words = args.operands.filter((_, at) => !values.has(at));
  const merged = operands.filter((token, at) => token !== "*" || operands[at - 1] !== "*");
  // A star in the middle of the pattern may have matched only options, so the pattern is also tried without it.
  const withoutInnerStars = merged.filter(
    (token, at) => token !== "*" || at === 0 || at === merged.length - 1,
  );
  const patterns = [merged, withoutInnerStars].map((list) => compile(list.join(" ")));
  const text = unquoted(words);
  if (certain && patterns.some((pattern) => matches(pattern, text))) return "certain";
  if (certain && !words.some(isPartial)) return "no";
  // In `rm -f "$file"` the unknown word is no option, because the command would be left without an operand.
  const hasSpare = words.length > withoutInnerStars.length;
  if (needsHidden && !hasSpare && args.hidden.every(({ isOperand }) => isOperand)) return "no";
  const template = templateOf(
    words.map((word) => (needsHidden && isPartial(word) ? { ...word, splits: true } : word)),
  );
  return patterns.some((pattern) => overlaps(pattern, template)) ? "possible" : "no";
}

/** The command's options that the pattern names, whatever its operands. */
export function namedOptions(tokens: readonly string[], args: Arguments): readonly GivenOption[] {
  return read(tokens, args)?.named ?? [];
}

function read(tokens: readonly string[], args: Arguments): PatternReader | undefined {
  const reader: PatternReader = {
    args,
    tokens,
    next: 0,
    operands: [],
    named: [],
    values: new Set(),
    certain: true,
    needsHidden: false,
  };
  let ended = false;
  for (let token = tokens[0]; token !== undefined; token = tokens[reader.next]) {
    reader.next++;
    if (ended || !isOption(token)) reader.operands.push(token);
    else if (token === "--") ended = true;
    else if (!readOption(reader, token)) return undefined;
    // A star at the end of an option or its value also takes the words after it.
    else if (tokens[reader.next - 1]?.endsWith("*")) reader.operands.push("*");
  }
  return ended && !args.hasDashes ? undefined : reader;
}

function readOption(reader: PatternReader, token: string): boolean {
  const { byName } = reader.args;
  const [head = "", value] = token.split(/=(.*)/s);
  const name = head.replace(/\*$/, "");
  if (/[*?]/.test(name) || /^-+$/.test(name)) return false;
  if (name !== head && name.startsWith("--")) {
    const options = [...byName].flatMap(([other, given]) => (other.startsWith(name) ? given : []));
    return take(reader, options, value, true);
  }
  if (name.startsWith("--") || byName.has(name)) return take(reader, byName.get(name), value, name !== head);
  return readCluster(reader, token);
}

function readCluster(reader: PatternReader, token: string): boolean {
  const letters = token.replace(/\*$/, "");
  for (let at = 1; at < letters.length; at++) {
    const options = reader.args.byName.get(`-${letters[at]}`);
    const rest = token.slice(at + 1);
    const takesRest = options?.some(({ values }) => values.length > 0) || /^[^A-Za-z*]/.test(rest);
    if (rest !== "" && takesRest) return take(reader, options, rest.replace(/^=/, ""), false);
    if (!take(reader, options, undefined, rest !== "")) return false;
  }
  return true;
}

/** `attached` is a value in the option's own word. With `anyValue`, the pattern's next word is not its value. */
function take(
  reader: PatternReader,
  options: readonly GivenOption[] | undefined,
  attached: string | undefined,
  anyValue: boolean,
): boolean {
  const option = options?.find(
    (given) =>
      isInPlace(reader, given) &&
      ((anyValue && attached === undefined) || takeValues(reader, given, attached)),
  );
  if (option) reader.named.push(option);
  else {
    if (!reader.args.hidden.some((word) => isInPlace(reader, word))) return false;
    reader.certain = false;
    reader.needsHidden = true;
  }
  return true;
}

/**
 * Whether an option stands where the pattern puts it, since `git -c` and `git switch -c` are different options.
 * After a star in the pattern, it may also stand at any later position.
 */
function isInPlace({ operands }: PatternReader, { from = 0, to }: Pick<GivenOption, "from" | "to">): boolean {
  const fixed = operands.filter((token) => token !== "*").length;
  return (to === undefined || fixed <= to) && (fixed >= from || fixed < operands.length);
}

function takeValues(reader: PatternReader, option: GivenOption, attached: string | undefined): boolean {
  const { values, optional, unlisted, next } = option;
  const following = next === undefined ? undefined : reader.args.operands[next];
  const given = following === undefined ? values : [following];
  const upcoming = reader.tokens[reader.next] ?? "*";
  const namesValue = unlisted && upcoming !== "*" && fits(upcoming, given[0]) === "certain";
  const count = unlisted || optional ? Number(namesValue === true) : values.length;
  const fromNextWords = reader.tokens.slice(
    reader.next,
    reader.next + count - (attached === undefined ? 0 : Math.min(count, 1)),
  );
  const wanted = attached === undefined ? fromNextWords : [attached, ...fromNextWords];
  if (wanted.length === 0) return values[0] !== "false" || count > 0;
  const results = wanted.map((token, at) => fits(token, given[at]));
  if (results.includes("no")) return false;
  reader.certain &&= !results.includes("possible");
  reader.next += fromNextWords.length;
  if (next !== undefined) reader.values.add(next);
  return true;
}

function fits(token: string, word: Word | undefined): Fit {
  if (word === undefined) return "no";
  const pattern = compile(token);
  if (matches(pattern, spelt(word))) return "certain";
  return isPartial(word) && overlaps(pattern, templateOf([word])) ? "possible" : "no";
}
