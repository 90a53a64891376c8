/** An allow that names a directory, such as `rm -rf /tmp/*`, covers only what really lies beneath it. */
import { posix } from "node:path";
import type { CommandAccess, CommandPath, PartialWord, Word } from "../access.ts";
import { compile, matches } from "../rules/pattern.ts";
import { groupBy } from "../rules/search.ts";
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

/** The first word that is matched by a star after a directory, but is not certain to lie beneath that directory. */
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
    const written = directoryIn(token);
    if (written === undefined) continue;
    const word = at === 0 ? strayProgram(words, written) : strayOperand(access, words, tokens, at, written);
    if (word !== undefined) return { word: spelt(word), directory: written };
  }
  return undefined;
}

/**
 * A program's path is checked only as text, because a directory such as `node_modules/.bin` holds nothing but
 * links.
 */
function strayProgram([program = ""]: readonly Word[], directory: string): Word | undefined {
  const text = spelt(program);
  const names = text.slice(text.startsWith(directory) ? directory.length : 0).split("/");
  return names.includes("..") ? program : undefined;
}

function strayOperand(
  access: CommandAccess,
  words: readonly Word[],
  tokens: readonly string[],
  at: number,
  written: string,
): Word | undefined {
  // An alias may be a command on another machine, whose paths can only be compared as text.
  const directory =
    resolveDirectory(written, access.paths) ??
    (words === access.words ? undefined : resolveDirectory(written, undefined));
  if (!directory) return undefined;
  const taken = wordsMatchedByStar(words, tokens, at, directory, access);
  const [first] = taken;
  const stray = firstStray(taken, directory);
  if (stray !== undefined || first === undefined || tokens[at - 1] !== "*") return stray;
  return changedElsewhere(words.slice(at - 1, words.lastIndexOf(first)), first, directory);
}

/**
 * The first star of `cp * /tmp/*` or `rm * /tmp/*` is meant for options and sources, so it must not match a path
 * that the command changes outside the directory. The exception is a move into the directory, which removes its
 * sources.
 */
function changedElsewhere(words: readonly Word[], named: Word, directory: Directory): Word | undefined {
  const changesOutside = (word: Word): CommandPath["change"][] =>
    (pathsOf(spelt(word), directory) ?? [])
      .filter((path) => !isBeneath(path, directory.real))
      .map(({ change }) => change);
  const isDestination = pathsOf(spelt(named), directory)?.every(({ change }) => change === "write");
  return words.find((word) => {
    const changes = changesOutside(word);
    return changes.includes("remove") ? !isDestination : changes.includes("write");
  });
}

function directoryIn(token: string): string | undefined {
  const [fixed = ""] = token.split(/[*?]/, 1);
  if (!token.includes("*") || !fixed.includes("/") || /^-|\$|:\/\//.test(fixed)) return undefined;
  return fixed.slice(0, fixed.lastIndexOf("/") + 1);
}

const indexes = new WeakMap<readonly CommandPath[], PathsByName>();

/** Returns undefined if the text only looks like a directory, as `feature/` in the name of a branch does. */
function resolveDirectory(written: string, list: CommandAccess["paths"]): Directory | undefined {
  if (!list)
    return /^\.{0,2}\//.test(written)
      ? { written, real: posix.normalize(written), paths: undefined }
      : undefined;
  const paths = indexes.get(list) ?? groupBy(list, (path) => path.written);
  indexes.set(list, paths);
  const real = paths.get(written)?.[0]?.real;
  return real === undefined ? undefined : { written, real, paths };
}

/** The words from the one that starts with the directory up to the one that the pattern's next word matches. */
function wordsMatchedByStar(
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
