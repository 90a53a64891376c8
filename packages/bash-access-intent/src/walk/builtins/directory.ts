import type { Paths } from "@pi-permissions/path-canon";
import type { Word } from "../../analysis.ts";
import { optionsOf } from "../../builtin-options.ts";
import { isSearchable } from "../../expand/listing.ts";
import { isOn, listOf, scalarOf } from "../../expand/variables.ts";
import { BUDGETS, LONGEST_PATH } from "../../limits.ts";
import { concat, display, maySplit, startOf, unknown } from "../../partial.ts";
import { type Directory, UNKNOWN_DIRECTORY, withBoundedLength } from "../../state/directories.ts";
import {
  DIRECTORY_STACK,
  type Flow,
  joinFlows,
  okOrFailed,
  optionIs,
  type State,
  variableOf,
  withList,
  withVariable,
} from "../../state/state.ts";
import { ancestorsOf, directoryAfter, isAbsoluteIn } from "../../state/targets.ts";
import { INHERITED, type List } from "../../state/variable.ts";
import type { Call, Walk } from "../context.ts";
import { reportCall } from "../report-command.ts";
import { print, printUnknown } from "../shell.ts";
import { reportUse } from "../uses.ts";

export function cd(call: Call): Flow {
  const { expander, context } = call;
  const command = reportCall(call, { readOnly: true });
  const { given, operands } = optionsOf(call.words);
  const [operand] = operands;
  const variable = operand === "-" ? "OLDPWD" : "HOME";
  const word = operand === undefined || operand === "-" ? scalarOf(expander, variable) : operand;
  if (word === undefined) return { failed: call.state };
  const isPhysical = given.has("P") || isOn(expander, "physical");
  const state =
    operand === "-" ? print(context, call.state, { kind: "text", text: concat([word, "\n"]) }) : call.state;
  const changed = change({ ...call, state }, command, word, isPhysical);
  // `cd -` prints the directory only if it gets there.
  const flow = operand === "-" && changed.failed ? joinFlows([changed, { failed: call.state }]) : changed;
  // With a second operand or an unknown option, `cd` may fail and stay where it is.
  const isPlain =
    operands.length < 2 &&
    [...given.keys()].every((letter) => "LP".includes(letter)) &&
    !(given.has("L") && isPhysical);
  return isPlain ? flow : joinFlows([flow, change(call, command, word, false), { failed: call.state }]);
}

export function pushd(call: Call): Flow {
  const command = reportCall(call, { readOnly: true });
  const stack = listOf(call.expander, DIRECTORY_STACK);
  const [operand = stack[0], ...more] = call.words.slice(1).filter((word) => word !== "--");
  if (operand === undefined) return { failed: call.state };
  if (more.length > 0 || /^[-+]/.test(startOf(operand))) return withUnknownStack(call, command);
  const pushed = [call.directory.logical, ...(call.words.length > 1 ? stack : stack.slice(1))];
  return withStack(call, change(call, command, operand, false), pushed);
}

export function popd(call: Call): Flow {
  const command = reportCall(call, { readOnly: true });
  const [top, ...rest] = listOf(call.expander, DIRECTORY_STACK);
  if (call.words.length > 1) return withUnknownStack(call, command);
  if (top === undefined) return { failed: call.state };
  const mayBeSeveral = maySplit(top);
  return withStack(call, change(call, undefined, top, false), mayBeSeveral ? [top, ...rest] : rest);
}

export function dirs(call: Call): Flow {
  const state = printUnknown(call, call.state);
  return okOrFailed(call.words.includes("-c") ? withList(state, DIRECTORY_STACK, []) : state);
}

function withStack(call: Call, { ok, failed }: Flow, stack: List): Flow {
  return { ok: ok && printUnknown(call, withList(ok, DIRECTORY_STACK, stack)), failed };
}

/** Rotating or editing the stack is rare, so it is not modelled: the stack and directory become unknown. */
function withUnknownStack(call: Call, command: number): Flow {
  const anywhere = unknown(call.typed);
  const { ok } = withStack(call, change(call, command, anywhere, false), [{ ...anywhere, splits: true }]);
  return { ok, failed: call.state };
}

/**
 * Changes the directory. `command` is undefined for a directory that the shell has been in, which is not reported
 * again.
 */
function change(call: Call, command: number | undefined, word: Word, isPhysical: boolean): Flow {
  const { context, span, directory, state } = call;
  const { walk } = context;
  const { paths } = walk.options;
  const spellings = [word === "" ? "." : word, ...searchPaths(call, word)];
  const flows = spellings.flatMap((spelling) =>
    destinations(paths, directory, spelling, isPhysical).map((destination): Flow => {
      // `cd` removes `link/..` as text, while the kernel follows the link, so the two may disagree.
      const isElsewhere =
        destination.real !== undefined &&
        destination.real !== directoryAfter(paths, directory, [spelling]).real;
      const word = isElsewhere ? destination.logical : spelling;
      if (command !== undefined) reportUse(walk, { span, directory, command }, { word, use: "inspect" });
      return {
        ok: moveTo(state, directory, destination),
        failed: isCertain(walk, destination) ? undefined : state,
      };
    }),
  );
  return joinFlows(flows);
}

function moveTo(state: State, from: Directory, to: Directory): State {
  const moved = withVariable({ ...state, directories: [withBoundedLength(to)] }, "PWD", INHERITED);
  const assigned = variableOf(state, "PWD") === INHERITED ? from.logical : unknown("$OLDPWD");
  return withList(moved, "OLDPWD", [assigned]);
}

/** Where else `CDPATH` or `cdable_vars` may lead. */
function searchPaths({ expander, context, state }: Call, word: Word): Word[] {
  if (isAbsoluteIn(context.walk.options.paths, startOf(word)) || /^\.\.?(?:\/|$)/.test(startOf(word)))
    return [];
  if (optionIs(state, "cdable_vars", "some")) return [unknown(display(word))];
  const inherited = context.walk.options.env?.CDPATH;
  const path = variableOf(state, "CDPATH") === INHERITED ? inherited : scalarOf(expander, "CDPATH");
  if (path === undefined) return [];
  if (typeof path !== "string") return [{ ...path, gap: "any", suffix: "" }];
  const roots = path.split(":").filter((root) => root !== "");
  const known = roots.slice(0, BUDGETS.alternatives).map((root) => concat([root, "/", word]));
  return roots.length > known.length ? [...known, unknown("$CDPATH")] : known;
}

interface Destination extends Directory {
  /** Whether the path to it goes through a directory that is not on disk. */
  readonly isUncertain?: boolean;
}

/** `cd` first removes `name/..` as text, and follows the physical path only if the result does not exist. */
function destinations(paths: Paths, from: Directory, spelling: Word, isPhysical: boolean): Destination[] {
  const physical = directoryAfter(paths, from, [spelling]);
  const base = isAbsoluteIn(paths, startOf(spelling)) ? paths.cwd : from.logical;
  if (typeof spelling !== "string" || typeof base !== "string") {
    const isUnknown = from === UNKNOWN_DIRECTORY && physical.real === undefined;
    return [isUnknown ? UNKNOWN_DIRECTORY : { ...physical, exists: from.exists }];
  }
  const { path, native } = paths.flavour;
  const at = (text: string): Directory => {
    if (isPhysical) return directoryAfter(paths, from, [text]);
    const logical = path.resolve(base, native(text));
    return { ...directoryAfter(paths, from, [logical]), logical };
  };
  if (physical.real === undefined) return [physical];
  if (spelling.length > LONGEST_PATH) return [UNKNOWN_DIRECTORY];
  const first = at(spelling);
  const goesUp = [...spelling.matchAll(/(?<=^|\/)\.\.(?=\/|$)/g)];
  if (first.exists && goesUp.every(({ index }) => at(spelling.slice(0, index)).exists)) return [first];
  const candidates = first.real === physical.real ? [first] : [first, physical];
  return candidates.map((candidate) => ({ ...candidate, isUncertain: true }));
}

/** Whether `cd` must succeed: the directory exists, can be entered, and no earlier command changed it. */
function isCertain({ changed, options }: Walk, { logical, real, exists, isUncertain }: Destination): boolean {
  if (!exists || isUncertain || real === undefined || changed.has("")) return false;
  const isChanged = (): boolean => ancestorsOf(options.paths, real).some((path) => changed.has(path));
  if (changed.size > 0 && (logical !== real || isChanged())) return false;
  return isSearchable(real);
}
