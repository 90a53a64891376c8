import { posix } from "node:path";
import type { Word } from "../analysis.ts";
import { STAND_IN } from "../expand/expander.ts";
import { baseName } from "../expand/operators.ts";
import { isOn, scalarOf } from "../expand/variables.ts";
import { concat, endOf, someNumber, spell, unknown, unlisted } from "../partial.ts";
import type { Stream } from "../programs/behaviour.ts";
import { optionsOf } from "./builtins/arguments.ts";
import type { Call } from "./context.ts";
import { ancestorsOf, targetOf } from "./targets.ts";

type Printer = (call: Call, args: readonly Word[]) => Word | undefined;

/** The programs that compute a path from their arguments and the state of the shell. */
const PRINTERS = new Map<Word, Printer>([
  ["pwd", pwd],
  ["dirname", dirname],
  ["basename", basename],
  ["mktemp", mktemp],
  ["realpath", realpath],
  ["readlink", (call, [option, ...args]) => (option === "-f" ? realpath(call, args) : undefined)],
  ["whoami", ({ context }) => context.walk.world.env?.USER],
  ["seq", ({ typed }, args) => operandsOf(args) && { ...someNumber(typed), splits: true }],
  ["date", date],
  ["git", workTree],
]);

const SILENT = new Set<Word>([":", "true", "false", "test", "[", "sleep", "wait"]);

/** What a program prints, given what its row knows of that. */
export function printedBy(call: Call, byRow: Stream | undefined): Stream | undefined {
  const [name = "", ...args] = call.words;
  if (SILENT.has(name)) return { kind: "text", text: "" };
  // Whether `echo` expands escapes depends on the shell.
  if (name === "echo" && call.context.mayBePosix && args.some((word) => spell(word).includes("\\")))
    return undefined;
  const line = PRINTERS.get(name)?.(call, args);
  if (line === undefined) return byRow;
  if (typeof line === "string") return { kind: "text", text: `${line}\n` };
  if (line.splits) return { kind: "lines", lines: [line] };
  return { kind: "text", text: { ...line, suffix: `${line.suffix}\n` } };
}

/** The arguments, if none of them is an option. */
function operandsOf(args: readonly Word[]): readonly Word[] | undefined {
  if (args[0] === "--") return args.slice(1);
  return args.some((word) => typeof word === "string" && word.startsWith("-")) ? undefined : args;
}

function pwd({ directory, expander }: Call, args: readonly Word[]): Word | undefined {
  const isPhysical = args.length > 0 ? args.at(-1) !== "-L" : isOn(expander, "physical");
  return isPhysical ? directory.real : directory.logical;
}

function dirname({ expander }: Call, args: readonly Word[]): Word | undefined {
  const [path, ...more] = operandsOf(args) ?? [];
  if (path === undefined || more.length > 0) return undefined;
  if (typeof path === "string") return posix.dirname(path);
  const slash = path.suffix.replace(/\/$/, "").lastIndexOf("/");
  if (slash >= 0) return { ...path, suffix: path.suffix.slice(0, slash) };
  if (path.gap === "any") return undefined;
  const deeper = { ...path, suffix: "" };
  return expander.choose([posix.dirname(`${path.prefix}x`), deeper], () => unknown(path.sources.join(" ")));
}

function basename(_: Call, args: readonly Word[]): Word | undefined {
  const [path, ending = "", ...more] = operandsOf(args) ?? [];
  if (path === undefined || typeof ending !== "string" || more.length > 0) return undefined;
  const name = typeof path === "string" ? posix.basename(path) || path.slice(0, 1) : baseName(path);
  if (typeof name === "string")
    return ending !== "" && name !== ending && name.endsWith(ending) ? name.slice(0, -ending.length) : name;
  // If it splits, the name is that of its first word.
  if (typeof path !== "string" && path.splits && path.gap === "any")
    return { ...name, prefix: "", suffix: "" };
  if (ending === "") return name;
  return {
    ...unlisted(name),
    suffix: name.suffix.endsWith(ending) ? name.suffix.slice(0, -ending.length) : "",
  };
}

/** The name is random, but it is new and its directory is known. So any name that is free will do for it. */
function mktemp(call: Call, args: readonly Word[]): Word | undefined {
  const { given, operands } = optionsOf(["mktemp", ...args], "p");
  const [template = "tmp.XXXXXXXXXX", ...more] = operands;
  const isPlain = more.length === 0 && [...given.keys()].every((letter) => "dqutp".includes(letter));
  if (typeof template !== "string" || !isPlain) return undefined;
  const name = template.includes(STAND_IN) ? template : `${template}.XXXXXXXX`;
  const isTemporary = given.has("t") || operands.length === 0;
  const directory = given.get("p") ?? (isTemporary ? scalarOf(call.expander, "TMPDIR") || "/tmp" : ".");
  const path =
    directory === "." ? name : concat([directory, endOf(directory).endsWith("/") ? "" : "/", name]);
  const target = targetOf(call.context.walk.world.paths, path, call.directory, false);
  return target.kind === "known" && target.entry !== "missing" ? undefined : path;
}

function realpath({ context, directory }: Call, args: readonly Word[]): Word | undefined {
  const [path, ...more] = operandsOf(args) ?? [];
  const target = path && more.length === 0 ? targetOf(context.walk.world.paths, path, directory) : undefined;
  return target?.kind === "known" ? target.real : undefined;
}

function date({ typed }: Call, args: readonly Word[]): Word | undefined {
  const [format, ...more] = args.filter((word) => word !== "-u");
  const isNumeric =
    typeof format === "string" && /^\+(?:%\d?[sYymdHMSNFT]|[.:_TZ-](?!\.)){1,40}$/.test(format);
  return isNumeric && more.length === 0 ? someNumber(typed) : undefined;
}

/** `git rev-parse --show-toplevel`. */
function workTree({ context, directory }: Call, args: readonly Word[]): Word | undefined {
  const { paths } = context.walk.world;
  if (args.map(spell).join(" ") !== "rev-parse --show-toplevel" || directory.real === undefined)
    return undefined;
  return ancestorsOf(paths, directory.real).find((path) => {
    const marker = paths.resolve(".git", path);
    return marker.kind === "resolved" && marker.entry !== "missing";
  });
}
