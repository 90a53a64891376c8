/**
 * A mount cannot protect a link, or a path that does not exist. Such an entry is recorded before the command, and put
 * back after it.
 */
import { randomUUID } from "node:crypto";
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { exists, textOf } from "../access/git-repository.ts";
import { attempt, canonical, withAncestors } from "../disk.ts";

export type Guard = { readonly path: string } & (
  | { readonly kind: "missing" }
  | { readonly kind: "link"; readonly target: string }
  /** A file that may be removed together with its directory. */
  | { readonly kind: "text"; readonly text: string }
);

const MAX_LINKS = 40;

/** The command chose some of these names, so they must not pass for a part of the message. */
const quoted = (path: string): string => JSON.stringify(path);

function targetOf(path: string): string | undefined {
  return attempt(() =>
    lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined,
  );
}

/** Guards for the links that a path leads through. */
export function linkGuards(path: string, depth = 0): Guard[] {
  return withAncestors(path).flatMap((part): Guard[] => {
    const target = depth < MAX_LINKS ? targetOf(part) : undefined;
    if (target === undefined) return [];
    const directory = canonical(dirname(part));
    const link = resolve(directory, basename(part));
    return [{ kind: "link", path: link, target }, ...linkGuards(resolve(directory, target), depth + 1)];
  });
}

function isIntact(guard: Guard): boolean {
  switch (guard.kind) {
    case "missing":
      return !exists(guard.path);
    case "link":
      return targetOf(guard.path) === guard.target;
    case "text":
      return textOf(guard.path) === guard.text || !exists(dirname(guard.path));
  }
}

/** Puts an entry back if it has changed, and returns a sentence that says so. */
export function restore(guard: Guard): string | undefined {
  const { path } = guard;
  regainAccess(dirname(path));
  if (isIntact(guard)) return undefined;
  try {
    // Writing through a link that the command made would reach a place that the command itself could not.
    const planted = withAncestors(path).findLast((part) => targetOf(part) !== undefined) ?? path;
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
  const stats = attempt(() => lstatSync(directory, { throwIfNoEntry: false }));
  if (stats?.isDirectory() && (stats.mode & 0o700) !== 0o700)
    attempt(() => chmodSync(directory, stats.mode | 0o700));
}
