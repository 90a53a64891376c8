/** Helpers for the rows that fill `Behaviour.mayRun`. */
import type { Word } from "../analysis.ts";
import { joinWords, startOf, unknownWords } from "../partial.ts";
import type { Indirect } from "./behaviour.ts";
import { inputOf } from "./facts.ts";
import { mayAddWords } from "./options.ts";
import type { Facts, RowCall } from "./row.ts";

/** The most positions at which a command is looked for after unlisted options. */
const MAX_STARTS = 16;

export function asCommand({ stdin }: RowCall, words: readonly Word[]): Indirect[] {
  return words.length > 0 ? [{ words, stdin }] : [];
}

export function asScripts({ stdin }: RowCall, texts: readonly Word[]): Indirect[] {
  return texts.map((text) => ({ text, stdin }));
}

/** A login shell runs the words joined by spaces, as for ssh. Without words, it runs its standard input. */
export function asLogin(call: RowCall, words: readonly Word[]): Indirect[] {
  if (words.length > 0) return asScripts(call, [joinWords(words, " ")]);
  const text = inputOf(call);
  return text === undefined ? [] : [{ text, stdin: undefined }];
}

/** The words after `--`, or undefined if it is not given. */
export function afterDashes({ operands, dashes }: RowCall): readonly Word[] | undefined {
  return dashes === undefined ? undefined : operands.slice(dashes);
}

/**
 * The operands of an `ordered` row. If the first follows an unlisted option it may be that option's value,
 * so the operands may also start at a later word.
 */
export function possibleOperands({ operands, args, unknownArgs }: RowCall): (readonly Word[])[] {
  const isOption = (word: Word | undefined): boolean => /^-[^=]*$/.test(startOf(word ?? ""));
  const found = [operands];
  if (!isOption(args.at(-operands.length - 1)) || unknownArgs.at(-1) !== operands[0]) return found;
  for (let at = 1; at < operands.length; at++) {
    if (startOf(operands[at] ?? "").startsWith("-")) continue;
    if (found.length > MAX_STARTS) return [...found, [unknownWords("the command after the options")]];
    found.push(operands.slice(at));
    if (!isOption(operands[at - 1])) break;
  }
  return found;
}

/** The command as it reads if an unlisted option has taken the word that looks like its subcommand. */
export function otherReadings(call: RowCall): Indirect[] {
  const lead = call.words.slice(0, -call.args.length);
  const [, ...others] = possibleOperands(call);
  return others.flatMap((operands) => asCommand(call, [...lead, ...operands]));
}

/**
 * The facts of an `ordered` row whose first operand says where to run, such as a host or a container, and whose
 * other operands are the command.
 */
export function afterTarget(read: typeof asCommand): (call: RowCall) => Facts {
  return (call) => ({
    mayRun: possibleOperands(call).flatMap(([target = "", ...rest]) => {
      const words = rest[0] === "--" ? rest.slice(1) : rest;
      // In `ssh $ARGS`, the one unknown word may hold the command too.
      return read(call, words.length === 0 && mayAddWords(target) ? [target] : words);
    }),
  });
}
