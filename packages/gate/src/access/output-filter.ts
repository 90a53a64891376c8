/** Keeps the lines of denied files out of a search's results. */
import { lookup, type PathName, pathName } from "@pi-permissions/policy-core";
import { childrenOf } from "../disk.ts";
import type { Search } from "./call.ts";
import type { CallContext } from "./context.ts";
import { isDenied } from "./uses.ts";

const LONGEST_PATH = 4096;
/** The characters that may follow a file's or a directory's name in a line of results. */
const NAME_END = /[-:/\0]/g;
/** A terminal's colour codes, which a config file or `GREP_OPTIONS` can switch on unseen. */
const COLOUR = new RegExp(`${"\u001b"}\\[[\\d;]*[mK]`, "g");

/** Whether the grep tool may not show the file. The catch-all on `grep` only says where a search may start. */
export function isDeniedToGrep(path: PathName, context: CallContext): boolean {
  const { action, rule } = lookup(context.policy, "grep", path);
  return (action === "deny" && rule.pattern !== "*") || isDenied(path, "read", context);
}

/** Returns a function that tells, for each line of the output in turn, whether it comes from a denied file. */
export function createLineFilter(
  { directories, byGrepTool, sharesOutput }: Search,
  context: CallContext,
): (line: string) => boolean {
  const listings = new Map<string, ReadonlySet<string>>();
  const verdicts = new Map<string, boolean>();

  const namesIn = (from: string, directory: string): ReadonlySet<string> => {
    const key = `${from}\0${directory}`;
    const names =
      listings.get(key) ??
      new Set(childrenOf(context.paths.resolve(directory || ".", from).path).map((child) => child.name));
    listings.set(key, names);
    return names;
  };
  const isWithheld = (path: PathName): boolean =>
    byGrepTool ? isDeniedToGrep(path, context) : isDenied(path, "read", context);
  const isDeniedFile = (from: string, written: string): boolean => {
    const key = `${from}\0${written}`;
    const denied = verdicts.get(key) ?? isWithheld(pathName(context.paths, written, { from }));
    verdicts.set(key, denied);
    return denied;
  };

  // A `:` or `-` ends the file name but may also be part of it, so each possible name is looked up on disk.
  const startsWithDenied = (from: string, line: string): boolean => {
    let directory = "";
    for (const { 0: separator, index } of line.matchAll(NAME_END)) {
      const name = line.slice(directory.length, index);
      const exists = namesIn(from, directory).has(name);
      if (separator !== "/" && exists && isDeniedFile(from, directory + name)) return true;
      if (separator !== "/") continue;
      if (namesIn(from, line.slice(0, index + 1)).size === 0) return false;
      directory = line.slice(0, index + 1);
    }
    return false;
  };
  const pathStarts = (from: string): ReadonlySet<string> =>
    new Set([...namesIn(from, ""), "..", ...[...namesIn(from, "/")].map((name) => `/${name}`)]);
  const searched = directories.map((from) => ({
    from,
    laterStarts: startFinder(sharesOutput ? pathStarts(from) : new Set()),
  }));

  let previousLine = "";
  return (line) => {
    const plain = unquoted(line.slice(0, LONGEST_PATH).replace(COLOUR, ""));
    const text = context.paths.flavour.name === "windows" ? plain.replaceAll("\\", "/") : plain;
    // A file name may contain a newline, in which case it starts on the previous line.
    const candidates = previousLine === "" ? [text] : [text, `${previousLine}\n${text}`];
    previousLine = text.includes(":") ? "" : text.trimEnd();
    return searched.some(({ from, laterStarts }) =>
      [...candidates, ...laterStarts(text)].some((candidate) => startsWithDenied(from, candidate)),
    );
  };
}

/** Returns a function that finds the places inside a line where a path may start, and gives the text from each. */
function startFinder(pathStarts: ReadonlySet<string>): (line: string) => string[] {
  const lengths = [...new Set([...pathStarts].map(({ length }) => length))];
  if (lengths.length === 0) return () => [];
  return (line) =>
    [...line.matchAll(NAME_END)].flatMap(({ index }) =>
      lengths
        .filter((length) => length < index && pathStarts.has(line.slice(index - length, index)))
        .map((length) => line.slice(index - length)),
    );
}

/** git puts an unusual name in quotes, with the escapes of C. */
function unquoted(line: string): string {
  return line.replace(/^"((?:[^"\\]|\\.)*)"/, (_quoted, name: string) =>
    name.replace(/(?:\\[0-3][0-7]{2})+|\\(.)/g, (escapes, letter?: string) =>
      letter === undefined
        ? Buffer.from(
            escapes
              .split("\\")
              .slice(1)
              .map((octal) => Number.parseInt(octal, 8)),
          ).toString()
        : ("\u0007\b\t\n\v\f\r"["abtnvfr".indexOf(letter)] ?? letter),
    ),
  );
}
