/** Evaluates an `EntryTest`. A result of undefined means that the test may go either way. */
import type { EntryTest } from "./analysis.ts";
import { matchesGlob } from "./tree-filter.ts";

export interface TestedEntry {
  /** The entry's path as the program spells it. If it ends in `/`, it stands for everything beneath a directory. */
  readonly path: string;
  readonly type?: "file" | "directory" | "link" | "other" | undefined;
}

export function passesTest(test: EntryTest, entry: TestedEntry): boolean | undefined {
  switch (test.kind) {
    case "unknown":
      return undefined;
    case "type":
      return entry.type && entry.type === test.type;
    case "name":
    case "path":
      return matchesEntry(test, entry.path);
    case "not": {
      const result = passesTest(test.test, entry);
      return result === undefined ? undefined : !result;
    }
    case "all":
    case "any": {
      const deciding = test.kind === "any";
      const results = test.tests.map((each) => passesTest(each, entry));
      if (results.includes(deciding)) return deciding;
      return results.includes(undefined) ? undefined : !deciding;
    }
  }
}

function matchesEntry(test: Extract<EntryTest, { glob: string }>, spelling: string): boolean | undefined {
  // Case depends on the locale beyond ASCII and in a bracket.
  if (test.ignoresCase && (test.glob.includes("[") || /[^ -~]/.test(test.glob + spelling))) return undefined;
  const fold = (text: string): string => (test.ignoresCase ? text.toLowerCase() : text);
  const [glob, path] = [fold(test.glob), fold(spelling)];
  const isBeneath = path.endsWith("/");
  if (test.kind === "name" && isBeneath) return undefined;
  const subject = test.kind === "name" ? path.slice(path.lastIndexOf("/") + 1) : path;
  // To find, a slash is a character like any other: `*` matches it, and `**/` does not match nothing.
  const matches = matchesGlob(glob.replaceAll("/", "\0"), subject.replaceAll("/", "\0"));
  if (!isBeneath) return matches;
  return matches && /(?<!\\)\*$/.test(glob) ? true : undefined;
}
