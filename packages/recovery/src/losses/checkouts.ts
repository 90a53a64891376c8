/** Checks the files that git does not track, and that it replaces or removes when it checks out others. */
import { dirname, resolve } from "node:path";
import type { Word } from "@pi-permissions/bash-access-intent";
import { contains, yieldIfDue } from "@pi-permissions/path-canon";
import type { Git } from "../git.ts";
import { contentsAt } from "./files.ts";
import { entryAt, type Found, gitOf, type Scan } from "./scan.ts";
import { isKnown, type Part, type Site } from "./site.ts";
import { statusOf, wholeOf } from "./status.ts";
import { lossOf } from "./wording.ts";

export async function lossInCheckout(
  revision: string,
  merges: boolean,
  site: Site,
): Promise<Found | undefined> {
  const { repository, scan } = site;
  const paths = await replacedBy(revision, { repository, scope: wholeOf(repository) }, scan, merges);
  return lossOfIgnored("overwrites", paths, scan);
}

async function lossOfIgnored(verb: string, paths: readonly string[], scan: Scan): Promise<Found | undefined> {
  const { items } = await contentsAt(paths, scan);
  return lossOf(
    verb,
    items.filter(({ state }) => state === "ignored"),
    scan,
  );
}

const NAMES = ["-z", "--name-only", "--no-renames", "--ignore-submodules=all"];

/** What is on disk in the way of the files that a revision has and the index has not. */
export async function replacedBy(
  revision: string,
  part: Part,
  scan: Scan,
  merges = false,
): Promise<string[]> {
  const { repository, scope } = part;
  const git = await gitOf(repository, scan);
  const tree = await objectOf(revision, git);
  if (tree === undefined) return [];
  const base =
    merges && (await lineOf(git.run(["merge-base", "HEAD", tree], { accepts: 1 }).catch(() => "")));
  const compare = base
    ? ["diff-tree", "-r", "--diff-filter=A", ...NAMES, base, tree]
    : ["diff-index", "--cached", "--diff-filter=D", ...NAMES, tree];
  const found = new Set<string>();
  for (const name of await git.list([...compare, "--", ...scope.pathspecs], { from: scope.from })) {
    const path = resolve(repository.top, name);
    // A file is also in the way if the revision has a directory of its name.
    let existing = path;
    while (!entryAt(existing)) existing = dirname(existing);
    if (existing === path || !entryAt(existing)?.isDirectory()) found.add(existing);
    await yieldIfDue(scan.signal);
  }
  return [...found];
}

/** `-` is the branch before this one, and a name that only a remote has stands for that remote's branch. */
export async function objectOf(revision: string, git: Git): Promise<string | undefined> {
  const name = revision === "-" ? "@{-1}" : revision;
  if (name.startsWith("-")) return undefined;
  // Git fails, with one code or another, if there is no such revision. So will the command itself.
  const id = await lineOf(git.run(["rev-parse", "--verify", "--quiet", name]).catch(() => ""));
  return id ?? lineOf(git.run(["for-each-ref", "--format=%(objectname)", `refs/remotes/*/${name}`]));
}

async function lineOf(output: Promise<Buffer | string>): Promise<string | undefined> {
  return /^[\da-f]+$/m.exec((await output).toString())?.[0];
}

/** Git removes each tracked directory that is outside the kept ones, with the ignored files in it. */
export async function lossInSparseCheckout(kept: readonly Word[], site: Site): Promise<Found | undefined> {
  const { repository, from, scan } = site;
  const cone = kept.filter(isKnown).map((name) => resolve(from, name));
  const { tracked, ignored } = await statusOf(repository, wholeOf(repository), scan);
  const directories = new Set<string>();
  for (const [directory, names] of tracked) {
    if (names.size === 0) continue;
    for (let above = directory; above !== repository.top && !directories.has(above); above = dirname(above))
      directories.add(above);
  }
  const isRemoved = (directory: string): boolean =>
    directories.has(directory) && !cone.some((one) => contains(one, directory) || contains(directory, one));
  const isInRemoved = (path: string): boolean =>
    path !== repository.top && (isRemoved(dirname(path)) || isInRemoved(dirname(path)));
  return lossOfIgnored("deletes", [...ignored].filter(isInRemoved), scan);
}
