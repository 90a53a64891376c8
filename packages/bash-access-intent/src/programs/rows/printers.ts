/** The `prints` functions of programs whose output depends on the state of the shell. */
import { posix } from "node:path";
import type { Word } from "../../analysis.ts";
import { optionsOf } from "../../builtin-options.ts";
import { MKTEMP_MARK } from "../../expand/expander.ts";
import { partialBaseName } from "../../expand/operators.ts";
import { isOn, scalarOf } from "../../expand/variables.ts";
import {
  concat,
  display,
  endOf,
  maySplit,
  someNumber,
  unknown,
  withoutListing,
  withoutSelection,
} from "../../partial.ts";
import { ancestorsOf, targetOf } from "../../state/targets.ts";
import type { ShellCall, Stream } from "../behaviour.ts";
import { endLine } from "../words.ts";

export function printsNothing(): Stream {
  return { kind: "text", text: "" };
}

function line(text: Word | undefined): Stream | undefined {
  if (text === undefined) return undefined;
  return maySplit(text) ? { kind: "lines", lines: [text] } : { kind: "text", text: endLine(text) };
}

/** The arguments, if none of them is an option. */
function operandsOf(args: readonly Word[]): readonly Word[] | undefined {
  if (args[0] === "--") return args.slice(1);
  return args.some((word) => typeof word === "string" && word.startsWith("-")) ? undefined : args;
}

export function printsCwd({ args, directory, expander }: ShellCall): Stream | undefined {
  const isPhysical = args.length > 0 ? args.at(-1) !== "-L" : isOn(expander, "physical");
  return line(isPhysical ? directory.real : directory.logical);
}

export function printsUser({ expander }: ShellCall): Stream | undefined {
  return line(expander.options.env?.USER);
}

export function printsSequence({ args, typed }: ShellCall): Stream | undefined {
  return line(operandsOf(args) && { ...someNumber(typed), splits: true });
}

export function printsDirname({ args, expander }: ShellCall): Stream | undefined {
  const [path, ...more] = operandsOf(args) ?? [];
  if (path === undefined || more.length > 0) return undefined;
  if (typeof path === "string") return line(posix.dirname(path));
  const slash = path.suffix.replace(/\/$/, "").lastIndexOf("/");
  if (slash >= 0) return line({ ...withoutSelection(path), suffix: path.suffix.slice(0, slash) });
  if (path.gap === "any") return undefined;
  const parents = [posix.dirname(`${path.prefix}x`), { ...withoutSelection(path), suffix: "" }];
  return line(expander.choose(parents, () => unknown(path.sources.join(" "))));
}

export function printsBasename({ args }: ShellCall): Stream | undefined {
  const [path, ending = "", ...more] = operandsOf(args) ?? [];
  if (path === undefined || typeof ending !== "string" || more.length > 0) return undefined;
  const name = typeof path === "string" ? posix.basename(path) || path.slice(0, 1) : partialBaseName(path);
  const stem = (text: string): string => text.slice(0, text.length - ending.length);
  if (typeof name === "string") return line(name !== ending && name.endsWith(ending) ? stem(name) : name);
  // If the path splits into several words, the result is the base name of the first.
  if (typeof path !== "string" && path.splits && path.gap === "any")
    return line({ ...name, prefix: "", suffix: "" });
  if (ending === "") return line(name);
  return line({ ...withoutListing(name), suffix: name.suffix.endsWith(ending) ? stem(name.suffix) : "" });
}

/** The real name is random but new, so any unused name in the same directory can stand for it. */
export function mktempOutput(call: ShellCall): Stream | undefined {
  const { given, operands } = optionsOf(["mktemp", ...call.args], "p");
  const [template = "tmp.XXXXXXXXXX", ...more] = operands;
  const isPlain = more.length === 0 && [...given.keys()].every((letter) => "dqutp".includes(letter));
  if (typeof template !== "string" || !isPlain) return undefined;
  const name = template.includes(MKTEMP_MARK) ? template : `${template}.XXXXXXXX`;
  const isTemporary = given.has("t") || operands.length === 0;
  const directory = given.get("p") ?? (isTemporary ? scalarOf(call.expander, "TMPDIR") || "/tmp" : ".");
  const path =
    directory === "." ? name : concat([directory, endOf(directory).endsWith("/") ? "" : "/", name]);
  const target = targetOf(call.expander.options.paths, path, call.directory, false);
  return target.kind === "known" && target.entry !== "missing" ? undefined : line(path);
}

export function printsRealPath({ args, expander, directory }: ShellCall): Stream | undefined {
  const [path, ...more] = operandsOf(args) ?? [];
  const target = path && more.length === 0 ? targetOf(expander.options.paths, path, directory) : undefined;
  return target?.kind === "known" ? line(target.real) : undefined;
}

export function printsDate({ args, typed }: ShellCall): Stream | undefined {
  const [format, ...more] = args.filter((word) => word !== "-u");
  const isNumeric =
    typeof format === "string" && /^\+(?:%\d?[sYymdHMSNFT]|[.:_TZ-](?!\.)){1,40}$/.test(format);
  return isNumeric && more.length === 0 ? line(someNumber(typed)) : undefined;
}

export function printsWorkTree({ args, expander, directory }: ShellCall): Stream | undefined {
  const { paths } = expander.options;
  if (args.map(display).join(" ") !== "rev-parse --show-toplevel" || directory.real === undefined)
    return undefined;
  const top = ancestorsOf(paths, directory.real).find((path) => {
    const marker = paths.resolve(".git", path);
    return marker.kind === "resolved" && marker.entry !== "missing";
  });
  return line(top);
}
