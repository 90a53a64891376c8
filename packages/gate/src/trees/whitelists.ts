/** A search that skips hidden files, as ripgrep does, still reaches one that an ignore file whitelists with `!`. */
import { readFileSync, statSync } from "node:fs";
import { passesFilter, type TreeFilter } from "@pi-permissions/bash-access-intent";
import type { Paths } from "@pi-permissions/path-canon";
import { attempt } from "../disk.ts";

/** Globs for the names of the hidden entries that are whitelisted in a directory. */
export type Whitelist = readonly string[];

const IGNORE_FILES = [".gitignore", ".ignore", ".rgignore", ".fdignore", ".git/info/exclude"];
const LARGEST_FILE = 1 << 20;
const MAX_GLOBS = 200;
const EVERYTHING: Whitelist = ["*"];

/** What the user's own ignore file, and those of the directories above `root`, whitelist. */
export function whitelistAbove(root: string, { flavour: { path }, home }: Paths): Whitelist {
  let whitelist: Whitelist = ["git", "fd"].flatMap((name) =>
    globsIn(path.join(home, ".config", name, "ignore")),
  );
  for (let below = root; path.dirname(below) !== below; below = path.dirname(below)) {
    whitelist = whitelistIn(path.dirname(below), whitelist);
  }
  return whitelist;
}

/** Adds a directory's own ignore files to what it inherits. If its `names` are given, only those are opened. */
export function whitelistIn(directory: string, inherited: Whitelist, names?: readonly string[]): Whitelist {
  const files = IGNORE_FILES.filter((file) => names?.includes(file.split("/")[0] ?? "") ?? true);
  const own = files.flatMap((file) => globsIn(`${directory}/${file}`));
  if (own.length === 0) return inherited;
  return own.length + inherited.length > MAX_GLOBS ? EVERYTHING : [...inherited, ...own];
}

/** Only the last name of each pattern is kept, which can match more than the pattern does but never less. */
function globsIn(file: string): Whitelist {
  const stats = attempt(() => statSync(file));
  if (!stats?.isFile()) return [];
  if (stats.size > LARGEST_FILE) return EVERYTHING;
  const lines = attempt(() => readFileSync(file, "utf8").split("\n")) ?? [];
  return lines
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
