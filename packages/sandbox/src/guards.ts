/**
 * A mount cannot protect a link, or a path that does not exist. Such an entry is recorded before the command, and put
 * back after it.
 */
import { randomUUID } from "node:crypto";
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { attempt, parentsOf } from "./disk.ts";

/** What has to be at an absolute path, whose directory is real. */
export type Guard = { readonly path: string } & (
  | { readonly kind: "missing" }
  | { readonly kind: "link"; readonly target: string }
  /** A file that may be removed together with its directory. */
  | { readonly kind: "text"; readonly text: string }
);

/** The command chose some of these names, so they must not pass for a part of the message. */
const quoted = (path: string): string => JSON.stringify(path);

const statsOf = (path: string): Stats | undefined =>
  attempt(() => lstatSync(path, { throwIfNoEntry: false }));
const exists = (path: string): boolean => statsOf(path) !== undefined;
const isLink = (path: string): boolean => statsOf(path)?.isSymbolicLink() ?? false;

function hasText(path: string, text: string): boolean {
  const stats = statsOf(path);
  // Reading anything else, such as a named pipe, could hang.
  if (!stats?.isFile() || stats.size > Buffer.byteLength(text)) return false;
  return attempt(() => readFileSync(path, "utf8")) === text;
}

function isIntact(guard: Guard): boolean {
  switch (guard.kind) {
    case "missing":
      return !exists(guard.path);
    case "link":
      return attempt(() => readlinkSync(guard.path)) === guard.target;
    case "text":
      return hasText(guard.path, guard.text) || !exists(dirname(guard.path));
  }
}

/** Puts back the entries that have changed, and returns a sentence for each. What stood in their place is moved aside. */
export function restore(guards: readonly Guard[]): string[] {
  return guards.flatMap((guard) => restoreOne(guard) ?? []);
}

function restoreOne(guard: Guard): string | undefined {
  const { path } = guard;
  regainAccess(dirname(path));
  if (isIntact(guard)) return undefined;
  try {
    // Writing through a link that the command made would reach a place that the command itself could not.
    const planted = parentsOf(path).findLast(isLink) ?? path;
    const aside = exists(planted) ? `${planted}.blocked-${randomUUID().slice(0, 8)}` : undefined;
    if (aside) renameSync(planted, aside);
    if (guard.kind !== "missing") mkdirSync(dirname(path), { recursive: true });
    if (guard.kind === "link") symlinkSync(guard.target, path);
    if (guard.kind === "text") writeFileSync(path, guard.text, { flag: "wx" });
    return aside ? `${quoted(planted)} was moved to ${quoted(aside)}.` : `${quoted(path)} was put back.`;
  } catch (error) {
    return `${quoted(path)} could not be put back (${(error as NodeJS.ErrnoException).code}), so check it by hand.`;
  }
}

/** A command could conceal a planted file, or keep it in place, by taking away the rights to its directory. */
function regainAccess(directory: string): void {
  const stats = statsOf(directory);
  if (stats?.isDirectory() && (stats.mode & 0o700) !== 0o700)
    attempt(() => chmodSync(directory, stats.mode | 0o700));
}
