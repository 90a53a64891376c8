/** Keeps the lines of denied files out of a search's results. */
import {
  createNameScreen,
  lookup,
  type NameScreen,
  type PathName,
  pathName,
} from "@pi-permissions/policy-core";
import type { Search } from "../access/call.ts";
import type { CallContext } from "../access/context.ts";
import { isDenied } from "../access/uses.ts";
import { createResultNames, type NamedFile, nameEnd } from "./result-names.ts";

const LONGEST_PATH = 4096;
const LONGEST_NAME = 255;
const REMEMBERED_STARTS = 4;
const ESCAPE = "\u001b";
/** A terminal's colour codes, which a config file or `GREP_OPTIONS` can switch on unseen. */
const COLOUR = new RegExp(`${ESCAPE}\\[[\\d;]*[mK]`, "g");

/** Whether the grep tool may not show the file. The catch-all on `grep` only says where a search may start. */
export function isDeniedToGrep(path: PathName, context: CallContext): boolean {
  const { action, rule } = lookup(context.policy, "grep", path);
  return (action === "deny" && rule.pattern !== "*") || isDenied(path, "read", context);
}

/** Returns a function that tells, for each line of the output in turn, whether it comes from a denied file. */
export function createLineFilter(search: Search, context: CallContext): (line: string) => boolean {
  const filters = search.directories.map((from) => filterFor(from, search, context));
  const isWindows = context.paths.flavour.name === "windows";
  return (line) => {
    const start = line.slice(0, Math.min(LONGEST_PATH, line.endsWith("\n") ? line.length - 1 : line.length));
    const plain = unquoted(start.includes(ESCAPE) ? start.replace(COLOUR, "") : start);
    const text = isWindows ? plain.replaceAll("\\", "/") : plain;
    // Each filter has to see every line.
    let isWithheld = false;
    for (const isDeniedLine of filters) if (isDeniedLine(text)) isWithheld = true;
    return isWithheld;
  };
}

/** What a text starts with: the name of a denied file, only names of other files, or no file's name. */
type Source = "denied" | "allowed" | "none";

function filterFor(
  from: string,
  { byGrepTool = false, sharesOutput }: Search,
  context: CallContext,
): (line: string) => boolean {
  const { paths, policy } = context;
  // The grep tool has rules of its own, and its output is short.
  const screen: NameScreen = byGrepTool ? () => () => true : createNameScreen(policy, "read", "deny");
  const names = createResultNames(from, paths, byGrepTool, screen);
  const laterStarts = startFinder(sharesOutput ? names.pathStarts() : []);
  const isDeniedFile = ({ written, real, directory, isAllowed }: NamedFile): boolean => {
    if (isAllowed) return false;
    const path = pathName(paths, written, { from, real, directory });
    return byGrepTool ? isDeniedToGrep(path, context) : isDenied(path, "read", context);
  };

  // A search prints a file's lines together, so the latest few answers spare almost every decision.
  const recent: { readonly start: string; readonly source: Source }[] = [];
  const sourceOf = (text: string): Source => {
    for (const { start, source } of recent) if (text.slice(0, start.length) === start) return source;
    const { files, decidingStart: start } = names.filesAtStart(text);
    const source = files.length === 0 ? "none" : files.some(isDeniedFile) ? "denied" : "allowed";
    if (start !== undefined && recent.unshift({ start, source }) > REMEMBERED_STARTS) recent.pop();
    return source;
  };
  const stricter = (source: Source, text: string): Source => {
    const other = sourceOf(text);
    return other === "none" || source === "denied" ? source : other;
  };
  // The file may have been moved or deleted since the search, so the line's first word is tried as a name.
  let lastWord = { name: "", isDenied: false };
  const namesDeniedFile = (line: string): boolean => {
    const [name] = /^[^\s:\0]+?(?=[:\0]|-\d+-)/.exec(line) ?? [];
    if (name === undefined) return false;
    if (name !== lastWord.name) {
      const { action, rule } = lookup(policy, "path_read", pathName(paths, name, { from }));
      lastWord = { name, isDenied: action === "deny" && rule.pattern !== "*" };
    }
    return lastWord.isDenied;
  };

  /** The latest lines that named no file. They may be the start of a name that contains newlines. */
  let unnamed: string[] = [];
  return (line) => {
    if (!sharesOutput && !names.hasMultilineName()) {
      const source = sourceOf(line);
      if (source !== "none") return source === "denied";
    }
    const joined = unnamed.map((start) => `${start}\n${line}`);
    const source = laterStarts(line).reduce(stricter, joined.reduce(stricter, sourceOf(line)));
    const namesNoFile = source === "none";
    unnamed =
      namesNoFile && names.hasMultilineName()
        ? [...joined.filter(({ length }) => length < LONGEST_PATH).slice(-LONGEST_NAME), line]
        : [];
    return namesNoFile ? namesDeniedFile(line) : source === "denied";
  };
}

/** Returns a function that finds the places inside a line where a path may start, and gives the text from each. */
function startFinder(pathStarts: readonly string[]): (line: string) => string[] {
  if (pathStarts.length === 0) return () => [];
  const known = new Set(pathStarts);
  const endingAt = (text: string, end: number): number => text.charCodeAt(end - 1);
  const byEnding = Map.groupBy(pathStarts, (start) => endingAt(start, start.length));
  const lengths = new Map(
    [...byEnding].map(([ending, starts]) => [ending, [...new Set(starts.map(({ length }) => length))]]),
  );
  return (line) => {
    const texts: string[] = [];
    // The whole line is tried anyway, and it names the same files without its `./`.
    const first = line.startsWith("./") ? 2 : 0;
    for (let end = nameEnd(line, 0); end >= 0; end = nameEnd(line, end + 1)) {
      for (const length of lengths.get(endingAt(line, end)) ?? []) {
        if (end - length > first && known.has(line.slice(end - length, end)))
          texts.push(line.slice(end - length));
      }
    }
    return texts;
  };
}

/** git puts an unusual name in quotes, with the escapes of C. */
export function unquoted(line: string): string {
  if (!line.startsWith('"')) return line;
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
