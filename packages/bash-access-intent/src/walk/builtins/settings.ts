import type { Word } from "../../analysis.ts";
import { optionsOf } from "../../builtin-options.ts";
import { listOf } from "../../expand/variables.ts";
import { generalise, maySplit, startOf, unknown } from "../../partial.ts";
import {
  ARGUMENTS,
  type Flow,
  joinStates,
  okOrFailed,
  type State,
  withList,
  withOption,
} from "../../state/state.ts";
import { GLOB_OPTIONS } from "../child-shell.ts";
import type { Call } from "../context.ts";
import { reportCall } from "../report-command.ts";
import { printUnknown } from "../shell.ts";

const LETTERS: Readonly<Record<string, string>> = {
  a: "allexport",
  e: "errexit",
  f: "noglob",
  k: "keyword",
  H: "histexpand",
  P: "physical",
};

/** These change how later text is read, which the walk does not follow. */
const UNFOLLOWED = new Set([
  "keyword",
  "histexpand",
  "history",
  "posix",
  "xpg_echo",
  "extdebug",
  "localvar_inherit",
]);

export function set(call: Call): Flow {
  const { words } = call;
  // Without arguments, `set` prints every variable, and an unknown word may expand to no argument at all.
  reportCall(call, { readOnly: words.slice(1).some((word) => !maySplit(word) || startOf(word) !== "") });
  if (words.length === 1) return okOrFailed(printUnknown(call, call.state));
  const { state, rest } = setOptions(call);
  const [first] = rest;
  if (first === undefined) return okOrFailed(state);
  const mayBeOption = typeof first !== "string" && !/^[^-+]/.test(first.prefix);
  const args = first === "--" || first === "-" ? rest.slice(1) : rest;
  return { ok: withList(mayBeOption ? withSwitch(call, state, first, true) : state, ARGUMENTS, args) };
}

function setOptions(call: Call): { state: State; rest: readonly Word[] } {
  const { words } = call;
  let { state } = call;
  let at = 1;
  for (let word = words[at]; typeof word === "string" && /^[-+][^-]/.test(word); word = words[++at]) {
    for (const letter of word.slice(1)) {
      const option = letter === "o" ? words[++at] : LETTERS[letter];
      if (option !== undefined) state = withSwitch(call, state, option, word.startsWith("-"));
    }
  }
  return { state, rest: words.slice(at) };
}

export function shopt(call: Call): Flow {
  const { given, operands } = optionsOf(call.words);
  if (!given.has("s") && !given.has("u")) {
    const isHidden = operands.some((word) => typeof word !== "string");
    const state = isHidden ? withSwitch(call, call.state, unknown(call.typed), true) : call.state;
    return okOrFailed(printUnknown(call, state));
  }
  return okOrFailed(
    operands.reduce((state, option) => withSwitch(call, state, option, given.has("s")), call.state),
  );
}

function withSwitch({ expander, typed }: Call, state: State, option: Word, isOn: boolean): State {
  if (typeof option !== "string") {
    const options = [...GLOB_OPTIONS, "physical", "lastpipe", "errexit", "noglob"];
    const withAll = (on: boolean): State => options.reduce((next, name) => withOption(next, name, on), state);
    return joinStates(joinStates(state, withAll(true)), withAll(false));
  }
  if (isOn && UNFOLLOWED.has(option))
    expander.unknownCode(typed, "this option changes how later commands are read");
  return withOption(state, option, isOn);
}

export function shift(call: Call): Flow {
  const { state, words, expander } = call;
  const list = listOf(expander, ARGUMENTS);
  const [, count = "1"] = words;
  const firstSplitting = list.findIndex(maySplit);
  if (
    typeof count !== "string" ||
    !/^\d+$/.test(count) ||
    (firstSplitting >= 0 && firstSplitting < Number(count))
  ) {
    // The positions are now unknown, so one partial word stands for all remaining arguments.
    const rest = list.length > 0 ? [{ ...generalise(list, "$@"), splits: true }] : [];
    return okOrFailed(withList(state, ARGUMENTS, firstSplitting === 0 && list.length === 1 ? list : rest));
  }
  return Number(count) > list.length
    ? { failed: state }
    : { ok: withList(state, ARGUMENTS, list.slice(Number(count))) };
}
