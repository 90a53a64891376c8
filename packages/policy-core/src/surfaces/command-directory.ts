/** An allow that names a directory, such as `rm -rf /tmp/*`, covers only what really lies beneath it. */
import { posix } from "node:path";
import type { CommandAccess, CommandPath, PartialWord, Word } from "../access.ts";
import { compile, matches } from "../rules/pattern.ts";
import type { Rule } from "../verdict.ts";
import { isOption } from "./command-arguments.ts";
import { isPartial, patternWords, spelt } from "./words.ts";

type PathsByName = ReadonlyMap<string, readonly CommandPath[]>;

interface Directory {
  /** As the pattern spells it, with its final slash. */
  readonly written: string;
  readonly real: string;
  /** Undefined if the caller did not say which words are paths. */
  readonly paths: PathsByName | undefined;
}

export interface Stray {
  readonly word: string;
  readonly directory: string;
}

/** The first word that a star after a directory takes, and that is not certain to lie beneath it. */
export function strayWord(
  rule: Rule,
  access: CommandAccess,
  words: readonly Word[],
  home: string,
): Stray | undefined {
  // A suggested grant such as `bun tools/a.ts*` names a file, and its star is for the arguments.
  const isGrant = rule.origin === "session" || rule.unlessDenied === true;
  if (!(isGrant ? /\/\*/ : /\/\S*\*/).test(rule.pattern)) return undefined;
  const tokens = patternWords(rule.pattern, home);
  for (const [at, token] of tokens.entries()) {
    const written = at === 0 ? undefined : directoryIn(token);
    if (written === undefined) continue;
    // An alias may be a command on another machine, whose paths can only be compared as text.
    const directory =
      locate(written, access.paths) ?? (words === access.words ? undefined : locate(written, undefined));
    if (!directory) continue;
    const word = firstStray(takenWords(words, tokens, at, directory, access), directory);
    if (word !== undefined) return { word: spelt(word), directory: directory.written };
  }
  return undefined;
}

function directoryIn(token: string): string | undefined {
  const [fixed = ""] = token.split(/[*?]/, 1);
  if (!token.includes("*") || !fixed.includes("/") || /^-|\$|:\/\//.test(fixed)) return undefined;
  return fixed.slice(0, fixed.lastIndexOf("/") + 1);
}

const indexes = new WeakMap<readonly CommandPath[], PathsByName>();

/** Returns undefined if the text only looks like a directory, as `feature/` in the name of a branch does. */
function locate(written: string, list: CommandAccess["paths"]): Directory | undefined {
  if (!list)
    return /^\.{0,2}\//.test(written)
      ? { written, real: posix.normalize(written), paths: undefined }
      : undefined;
  const paths = indexes.get(list) ?? byName(list);
  indexes.set(list, paths);
  const real = paths.get(written)?.[0]?.real;
  return real === undefined ? undefined : { written, real, paths };
}

function byName(list: readonly CommandPath[]): PathsByName {
  const paths = new Map<string, CommandPath[]>();
  for (const path of list) {
    const same = paths.get(path.written) ?? [];
    same.push(path);
    paths.set(path.written, same);
  }
  return paths;
}

/** The words from the one that starts with the directory up to the one that the pattern's next word matches. */
function takenWords(
  words: readonly Word[],
  tokens: readonly string[],
  at: number,
  { written }: Directory,
  { parsed }: CommandAccess,
): readonly Word[] {
  const starts = (word: Word, index: number): boolean => index > 0 && spelt(word).startsWith(written);
  const earlier = tokens.slice(1, at).filter((token) => token.startsWith(written)).length;
  const candidates = words.flatMap((word, index) => (starts(word, index) ? [index] : []));
  const start = tokens[at - 1] === "*" ? candidates.at(-1) : candidates[earlier];
  if (start === undefined) return [];
  const following = tokens[at + 1];
  // The words after a script are the script's own arguments.
  const { rest = [], handsOver = 0 } = parsed?.[0] ?? {};
  const isScript = rest.filter((word) => !isOption(word))[handsOver - 1] === words[start];
  if (following === "*" || isScript) return words.slice(start, start + 1);
  if (following === undefined) return words.slice(start);
  const pattern = compile(following);
  const ends = (word: Word, index: number): boolean => index > start && matches(pattern, spelt(word));
  const end = directoryIn(following) === undefined ? words.findLastIndex(ends) : words.findIndex(ends);
  return words.slice(start, end < 0 ? undefined : end);
}

function firstStray(words: readonly Word[], directory: Directory): Word | undefined {
  const dashes = words.indexOf("--");
  return words.find((word, at) => {
    if (isPartial(word)) return !isNameIn(word, directory.written);
    const mayBeOption = dashes < 0 || at <= dashes;
    const known = pathsOf(word, directory);
    if (known) return !known.every((path) => isBeneath(path, directory.real));
    if (mayBeOption && isOption(word)) {
      const value = word.includes("=") ? word.slice(word.indexOf("=") + 1) : word.slice(2);
      return pathsOf(value, directory)?.some((path) => path.change && !isBeneath(path, directory.real));
    }
    const mayBeValue = directory.paths !== undefined && mayBeOption && isOption(words[at - 1] ?? "");
    return (
      !mayBeValue &&
      !isBeneath({ real: posix.normalize(word), change: "remove" }, posix.normalize(directory.written))
    );
  });
}

/** For a destination such as `out`, the caller may only know the file that is written in it. */
function pathsOf(word: string, { paths }: Directory): readonly CommandPath[] | undefined {
  return word === "" ? undefined : (paths?.get(word) ?? paths?.get(`${word}/`));
}

/** `/tmp/run-$$` is unknown, but it is a name in `/tmp` whatever its value. */
function isNameIn({ prefix, suffix, gap }: PartialWord, directory: string): boolean {
  return (
    gap === "name" &&
    prefix.startsWith(directory) &&
    /^[^/]*[^/.][^/]*$/.test(prefix.slice(directory.length, directory.length + 256)) &&
    !suffix.includes("/")
  );
}

/** The directory itself counts, as the target of a copy does, unless the command removes it. */
function isBeneath({ real, change }: Omit<CommandPath, "written">, directory: string): boolean {
  const [path = "", root = ""] = [real, directory].map(
    (text) => `${text.replaceAll("\\", "/").replace(/\/$/, "")}/`,
  );
  if (root === "./") return !/^(?:\.{0,2})\//.test(path);
  return path === root ? change !== "remove" : path.startsWith(root) && !path.startsWith("../", root.length);
}
