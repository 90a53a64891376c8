import { posix } from "node:path";
import type { Word } from "../analysis.ts";
import { STAND_IN } from "../expand/expander.ts";
import { baseName } from "../expand/operators.ts";
import { isOn, scalarOf } from "../expand/variables.ts";
import { concat, someNumber, unknown, unlisted } from "../partial.ts";
import type { Stream } from "../programs/behaviour.ts";
import type { Call } from "./context.ts";
import { targetOf } from "./targets.ts";

type Printer = (call: Call, args: readonly Word[]) => Word | undefined;

const NUMERIC_DATE = /^\+(?:%\d?[sYymdHMSNFT]|[.:_TZ-](?!\.)){1,40}$/;

/** The programs that compute a path from their arguments and the state of the shell. */
const PRINTERS = new Map<Word, Printer>([
  ["pwd", pwd],
  ["dirname", dirname],
  ["basename", basename],
  ["mktemp", mktemp],
  ["realpath", (call, args) => realpath(call, operandsOf(args))],
  ["readlink", (call, [option, ...args]) => (option === "-f" ? realpath(call, operandsOf(args)) : undefined)],
  ["whoami", ({ context }) => context.walk.world.env?.USER],
  ["seq", ({ typed }, args) => (operandsOf(args) ? { ...someNumber(typed), splits: true } : undefined)],
  [
    "date",
    ({ typed }, args) =>
      args.length < 3 && NUMERIC_DATE.test(args.filter((word) => word !== "-u").join(" "))
        ? someNumber(typed)
        : undefined,
  ],
  [
    "git",
    (call, args) =>
      args.length === 2 && args[0] === "rev-parse" && args[1] === "--show-toplevel"
        ? workTree(call)
        : undefined,
  ],
]);

export function printedBy(call: Call): Stream | undefined {
  const [name = "", ...args] = call.words;
  const line = PRINTERS.get(name)?.(call, args);
  if (line === undefined) return undefined;
  if (typeof line === "string") return { kind: "text", text: `${line}\n` };
  return line.splits
    ? { kind: "lines", lines: [line] }
    : { kind: "text", text: { ...line, suffix: `${line.suffix}\n` } };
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
  if (ending === "") return name;
  return {
    ...unlisted(name),
    suffix: name.suffix.endsWith(ending) ? name.suffix.slice(0, -ending.length) : "",
  };
}

/** The name is random, but it is new and its directory is known. So any name that is free will do for it. */
function mktemp(call: Call, args: readonly Word[]): Word | undefined {
  const words = args.filter(
    (word) => typeof word !== "string" || !/^(?:-[dqu]+|--directory|--quiet)$/.test(word),
  );
  const option =
    typeof words[0] === "string" && /^-(?:[dqu]*[tp]|-tmpdir)$/.test(words[0]) ? words.shift() : undefined;
  const given = String(option).endsWith("p") ? words.shift() : undefined;
  const [template = "tmp.XXXXXXXXXX", ...more] = words;
  if (typeof template !== "string" || template.startsWith("-") || more.length > 0) return undefined;
  const directory =
    given ?? (option || words.length === 0 ? scalarOf(call.expander, "TMPDIR") || "/tmp" : undefined);
  const name = template.includes(STAND_IN) ? template : `${template}.XXXXXXXX`;
  const path =
    directory === undefined
      ? name
      : concat([directory, typeof directory === "string" && directory.endsWith("/") ? "" : "/", name]);
  const target = targetOf(call.context.walk.world.paths, path, call.directory, false);
  return target.kind === "known" && target.entry !== "missing" ? undefined : path;
}

function realpath({ context, directory }: Call, operands: readonly Word[] | undefined): Word | undefined {
  const [path] = operands?.length === 1 ? operands : [];
  const target = path ? targetOf(context.walk.world.paths, path, directory) : undefined;
  return target?.kind === "known" ? target.real : undefined;
}

function workTree({ context, directory }: Call): Word | undefined {
  const { paths } = context.walk.world;
  for (
    let path = directory.real, last: string | undefined;
    path !== undefined && path !== last;
    path = paths.flavour.path.dirname(path)
  ) {
    const marker = paths.resolve(".git", path);
    if (marker.kind === "resolved" && marker.entry !== "missing") return path;
    last = path;
  }
  return undefined;
}
