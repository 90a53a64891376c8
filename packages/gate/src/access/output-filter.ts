/** Keeps the lines of denied files out of a search's results. */
import { lookup, type PathName, pathName } from "@pi-permissions/policy-core";
import type { Search } from "./call.ts";
import type { CallContext } from "./context.ts";
import { createResultNames, NAME_END } from "./result-names.ts";
import { isDenied } from "./uses.ts";

const LONGEST_PATH = 4096;
const LONGEST_NAME = 255;
/** A terminal's colour codes, which a config file or `GREP_OPTIONS` can switch on unseen. */
const COLOUR = new RegExp(`${"\u001b"}\\[[\\d;]*[mK]`, "g");

/** Whether the grep tool may not show the file. The catch-all on `grep` only says where a search may start. */
export function isDeniedToGrep(path: PathName, context: CallContext): boolean {
  const { action, rule } = lookup(context.policy, "grep", path);
  return (action === "deny" && rule.pattern !== "*") || isDenied(path, "read", context);
}

/** Returns a function that tells, for each line of the output in turn, whether it comes from a denied file. */
export function createLineFilter(search: Search, context: CallContext): (line: string) => boolean {
  const filters = search.directories.map((from) => filterFor(from, search, context));
  return (line) => {
    const plain = unquoted(line.slice(0, LONGEST_PATH).replace(COLOUR, "").replace(/\n$/, ""));
    const text = context.paths.flavour.name === "windows" ? plain.replaceAll("\\", "/") : plain;
    // Each filter has to see every line.
    return filters.map((isDeniedLine) => isDeniedLine(text)).includes(true);
  };
}

function filterFor(
  from: string,
  { byGrepTool = false, sharesOutput }: Search,
  context: CallContext,
): (line: string) => boolean {
  const { paths, policy } = context;
  const names = createResultNames(from, paths, byGrepTool);
  const laterStarts = startFinder(new Set(sharesOutput ? names.pathStarts() : []));
  const deniedByName = new Map<string, boolean>();
  const isDeniedFile = (written: string): boolean => {
    const path = (): PathName => pathName(paths, written, { from });
    const denied =
      deniedByName.get(written) ??
      (byGrepTool ? isDeniedToGrep(path(), context) : isDenied(path(), "read", context));
    deniedByName.set(written, denied);
    return denied;
  };
  // The file may have been moved or deleted since the search, so the line's first word is tried as a name.
  const namesDeniedFile = (line: string): boolean => {
    const [name] = /^[^\s:\0]+?(?=[:\0]|-\d+-)/.exec(line) ?? [];
    const found =
      name === undefined ? undefined : lookup(policy, "path_read", pathName(paths, name, { from }));
    return found?.action === "deny" && found.rule.pattern !== "*";
  };

  /** The latest lines that named no file. They may be the start of a name that contains newlines. */
  let unnamed: string[] = [];
  return (line) => {
    const joined = unnamed.map((start) => `${start}\n${line}`);
    const files = [line, ...joined, ...laterStarts(line)].flatMap(names.filesAtStart);
    const mayStartName = names.hasMultilineName() && files.length === 0;
    unnamed = mayStartName
      ? [...joined.filter(({ length }) => length < LONGEST_PATH).slice(-LONGEST_NAME), line]
      : [];
    return files.some(isDeniedFile) || (files.length === 0 && namesDeniedFile(line));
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
export function unquoted(line: string): string {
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
