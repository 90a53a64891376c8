/** A search that skips hidden files, as ripgrep does, still reaches one that an ignore file whitelists with `!`. */
import { join } from "node:path";
import { passesFilter, type TreeFilter } from "@pi-permissions/bash-access-intent";
import type { CallContext } from "../access/context.ts";
import { statOf, textOf, withAncestors } from "../disk.ts";
import { findRepository } from "../git/repository.ts";
import { possibleUserConfigs } from "../git/settings.ts";

/** Globs for the names of the hidden entries that are whitelisted in a directory. */
export type Whitelist = readonly string[];

const IGNORE_FILES = [".gitignore", ".ignore", ".rgignore", ".fdignore"];
const MAX_GLOBS = 200;
const EVERYTHING: Whitelist = ["*"];
/** ripgrep finds this setting by its name alone, in whatever section it stands. */
const EXCLUDES_FILE = /^\s*excludesfile\s*=\s*"?\s*(.*?)\s*"?\s*$/gim;

/** What the user's own ignore files, and those of the directories above `root`, whitelist. */
export function whitelistAbove(root: string, context: CallContext): Whitelist {
  return withAncestors(root)
    .slice(1)
    .reduce<Whitelist>((list, above) => whitelistIn(above, list), globalFiles(context).flatMap(globsIn));
}

/** Programs and their versions differ on which of these they read. */
function globalFiles({ env, paths: { home } }: CallContext): string[] {
  const folders = [join(home, ".config"), env.XDG_CONFIG_HOME || []].flat();
  const inFolders = (name: string): string[] => folders.map((folder) => join(folder, name));
  const named = possibleUserConfigs(home, env)
    .flatMap((config) => [...(textOf(config) ?? "").matchAll(EXCLUDES_FILE)])
    .map(([, file = ""]) => file.replace(/^~/, () => home));
  return [...named, ...inFolders("git/ignore"), ...inFolders("fd/ignore")];
}

/** Adds a directory's own ignore files to what it inherits. If its `names` are given, only those are opened. */
export function whitelistIn(directory: string, inherited: Whitelist, names?: readonly string[]): Whitelist {
  const has = (name: string): boolean => names?.includes(name) ?? statOf(join(directory, name)) !== undefined;
  const files = IGNORE_FILES.filter(has).map((name) => join(directory, name));
  if (has(".git")) {
    // A linked work tree takes this file from the main one.
    const folders = new Set(
      [join(directory, ".git"), findRepository(directory)?.commonDirectory ?? []].flat(),
    );
    files.push(...[...folders].map((folder) => join(folder, "info/exclude")));
  }
  const own = files.flatMap(globsIn);
  if (own.length === 0) return inherited;
  return own.length + inherited.length > MAX_GLOBS ? EVERYTHING : [...inherited, ...own];
}

/** Only the last name of each pattern is kept, which can match more than the pattern does but never less. */
function globsIn(file: string): Whitelist {
  const text = textOf(file);
  if (text === undefined) return statOf(file)?.isFile() ? EVERYTHING : [];
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line.startsWith("!"))
    .map((line) => (line.includes("{") ? "*" : (line.slice(1).split("/").findLast(Boolean) ?? "*")));
}

/** Whether a recursive use reaches an entry, given what is whitelisted in the entry's directory. */
export function reaches(
  filter: TreeFilter,
  whitelist: Whitelist,
  name: string,
  isDirectory: boolean,
): boolean {
  if (passesFilter(filter, name, isDirectory)) return true;
  if (whitelist.length === 0 || !passesFilter({ include: whitelist }, name, false)) return false;
  return passesFilter({ ...filter, skipsHidden: false }, name, isDirectory);
}
