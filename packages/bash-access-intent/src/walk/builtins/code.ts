import type { Word } from "../../analysis.ts";
import { optionsOf } from "../../builtin-options.ts";
import { concat, display, joinWords, startOf, trim, unknown } from "../../partial.ts";
import { streamSource } from "../../state/output.ts";
import {
  ARGUMENTS,
  aliasKey,
  type Flow,
  joinAll,
  joinStates,
  okOrFailed,
  withList,
} from "../../state/state.ts";
import { withClearedEnv } from "../child-shell.ts";
import type { Call, Lookup } from "../context.ts";
import { readInput } from "../input.ts";
import { reportCall } from "../report-command.ts";
import { printUnknown, runShell, runText } from "../shell.ts";
import { markChanged, reportUse } from "../uses.ts";
import { runWrittenScript, textsWrittenTo } from "../written.ts";

/** Reports a builtin that only runs other code, and returns the call as that code sees it. */
function asWrapper(call: Call): Call {
  const wrapper = reportCall(call, { readOnly: true, role: "transparent" });
  return { ...call, context: { ...call.context, wrapper } };
}

export function evalBuiltin(call: Call): Flow {
  const args = call.words.slice(call.words[1] === "--" ? 2 : 1);
  const { context, span, state } = asWrapper(call);
  const flow = runText(context, span, joinWords(args, " "), state);
  return { ok: flow.ok, failed: joinAll([flow.failed, flow.ok && flow.failed && state]) };
}

export function source(call: Call): Flow {
  const { context, span, directory, state } = call;
  const [file, ...args] = optionsOf(call.words, "p").operands;
  const start = args.length > 0 ? joinStates(state, withList(state, ARGUMENTS, args)) : state;
  if (typeof file === "string" && /^\/(?:dev\/stdin|(?:dev|proc\/self)\/fd\/\d+)$/.test(file)) {
    const stream = /(?:stdin|\/0)$/.test(file) ? readInput(context, "bytes") : undefined;
    const text = stream?.kind === "text" ? stream.text : unknown(stream ? streamSource(stream) : call.typed);
    return runText(asWrapper(call).context, span, text, start);
  }
  const command = reportCall(call, { readOnly: false });
  if (file !== undefined) reportUse(context.walk, { span, directory, command }, { word: file, use: "read" });
  context.walk.sourced = true;
  markChanged(context.walk);
  const ends = textsWrittenTo(call, file).map((text) => runWrittenScript(context, span, text, start).ok);
  return okOrFailed(printUnknown(call, joinAll([state, ...ends]) ?? state));
}

export function trap(call: Call): Flow {
  const { span, state } = call;
  const { given, operands } = optionsOf(call.words);
  const [text, ...signals] = operands;
  if (given.size > 0 || text === undefined || text === "-" || text === "" || signals.length === 0)
    return readOnlyBuiltin(call);
  const { context } = asWrapper(call);
  if (typeof text !== "string") return runText(context, span, text, state);
  const { traps } = context.shell;
  const are = (names: RegExp): boolean => signals.every((signal) => names.test(display(signal)));
  const otherwise = are(/^(?!DEBUG|ERR|RETURN|(?:SIG)?CHLD)\w+$/i) ? "signal" : "always";
  const when = are(/^(?:0|EXIT)$/i) ? "exit" : otherwise;
  if (!traps.some((known) => known.text === text && known.when === when)) {
    traps.push({ text, span, when, wrapper: context.wrapper });
    context.walk.version++;
  }
  return okOrFailed(state);
}

/** An alias's text is analysed where it is defined too, in case it is used by code that is not seen. */
export function alias(call: Call): Flow {
  const { context, span } = call;
  let state = call.state;
  for (const operand of optionsOf(call.words).operands) {
    const equals = startOf(operand).indexOf("=");
    const text = trim(operand, equals + 1);
    if (equals < 0 && typeof operand === "string") continue;
    runShell({ ...context, captured: false }, state, (inner) => runText(inner, span, text, call.state));
    // A trailing blank makes the next word an alias too.
    const value = typeof text === "string" && /\s$/.test(text) ? concat([text, unknown(call.typed)]) : text;
    state = joinStates(state, withList(state, aliasKey(startOf(operand).slice(0, equals)), [value]));
  }
  return okOrFailed(state);
}

/**
 * For a builtin that can redefine a command, such as `hash -p`. It does so if it is given one of the option
 * `letters`, or always if `letters` is empty.
 */
export function mayRedefineCommands(letters: string): (call: Call) => Flow {
  return (call) => {
    const { given, operands } = optionsOf(call.words);
    const hides = operands.some((word) => typeof word !== "string");
    if (letters !== "" && !hides && ![...letters].some((letter) => given.has(letter)))
      return readOnlyBuiltin(call);
    reportCall(call, { readOnly: false });
    call.expander.unknownCode(call.typed, "this builtin can run code, or change what a command name runs");
    return okOrFailed(printUnknown(call, call.state));
  };
}

export function readOnlyBuiltin(call: Call): Flow {
  reportCall(call, { readOnly: true });
  return okOrFailed(printUnknown(call, call.state));
}

export function command(call: Call): Flow {
  const { given, operands } = optionsOf(call.words);
  return given.has("v") || given.has("V") || operands.length === 0
    ? readOnlyBuiltin(call)
    : runWords(call, operands, "builtin");
}

export function exec(call: Call): Flow {
  const { context, state } = call;
  const { given, operands } = optionsOf(call.words, "a");
  // Many programs act by the name that they are given: `xz` under the name `unxz` replaces its files.
  if (given.has("a")) reportCall(call, { readOnly: false });
  if (operands.length > 0)
    return runWords(
      given.has("c") ? { ...call, state: withClearedEnv(call, state) } : call,
      operands,
      "program",
    );
  reportCall(call, { readOnly: true });
  if (!context.walk.execRedirected) context.walk.version++;
  context.walk.execRedirected = true;
  return okOrFailed(state);
}

function runWords(call: Call, words: readonly Word[], lookup: Lookup): Flow {
  return call.context.walk.invoke({ ...asWrapper(call), words, typed: words.map(display).join(" ") }, lookup);
}
