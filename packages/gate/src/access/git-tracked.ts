/** Evidence from git: the denied files that a repository tracks. */
import { resolve } from "node:path";
import { yieldIfDue } from "@pi-permissions/path-canon";
import { type Access, createNameScreen, pathName } from "@pi-permissions/policy-core";
import type { Repository } from "@pi-permissions/recovery";
import type { GitQuery } from "../trees/git-files.ts";
import type { CallContext } from "./context.ts";

/** A request for the denied files that git tracks, with a function that turns the answer into accesses. */
export interface TrackedCheck {
  readonly kind: "tracked-check";
  readonly repository: Repository;
  /** The real directory that the pathspecs start from. */
  readonly directory: string;
  readonly pathspecs: readonly string[];
  /** Whether the files that `git add` would start to track count too. */
  readonly withUntracked: boolean;
  /** If set, a file counts only if the id of its content starts with one of these. */
  readonly objects?: readonly string[] | undefined;
  /** Takes a name relative to the top of the work tree. */
  isDenied(name: string): boolean;
  accessesFor(tracked: Tracked): Access[];
}

export type Tracked =
  | { readonly kind: "listed"; readonly denied: readonly string[] }
  | { readonly kind: "unresolved"; readonly why: string };

export const NOT_LISTED: Tracked = {
  kind: "unresolved",
  why: "the files that git tracks were not looked at, and one may be denied",
};

/** It rejects only if the signal aborts. */
export async function listDenied(
  check: TrackedCheck,
  context: CallContext,
  signal: AbortSignal | undefined,
): Promise<Tracked> {
  const lists = await listsFor(check, context, signal).catch(() => signal?.throwIfAborted());
  if (!lists)
    return { kind: "unresolved", why: "git could not list the files that it tracks, and one may be denied" };
  const mayBeDenied = screenIn(check.repository, context);
  const denied = new Set<string>();
  for (const entry of lists.flat()) {
    const name = check.objects ? nameWithId(entry, check.objects) : entry;
    if (name !== undefined && mayBeDenied(name) && check.isDenied(name)) denied.add(name);
    const pause = yieldIfDue(signal);
    if (pause) await pause;
  }
  return { kind: "listed", denied: [...denied] };
}

async function listsFor(
  { repository, directory, pathspecs, withUntracked, objects }: TrackedCheck,
  context: CallContext,
  signal: AbortSignal | undefined,
): Promise<(readonly string[])[]> {
  const { listedByGit } = await import("../trees/git-files.ts");
  const args = [...(objects ? ["--stage"] : []), "--full-name", "--", ...pathspecs];
  const list = (also?: GitQuery["also"]): Promise<readonly string[]> =>
    listedByGit({ repository, directory, also, args }, context, signal);
  // A diff also shows a file whose removal is staged.
  return Promise.all(objects ? [list()] : [list("committed"), withUntracked ? list("untracked") : []]);
}

/** An entry of the index is a mode, an id and a stage, then a tab and the name. */
function nameWithId(entry: string, ids: readonly string[]): string | undefined {
  const isWanted = ids.some((id) => entry.startsWith(id, entry.indexOf(" ") + 1));
  return isWanted ? entry.slice(entry.indexOf("\t") + 1) : undefined;
}

/** Returns a quick test that the name of every denied file passes. */
function screenIn({ top }: Repository, { policy, paths }: CallContext): (name: string) => boolean {
  const screen = createNameScreen(policy, "read", "deny");
  const tests = new Map<string, (name: string) => boolean>();
  return (name) => {
    const directory = name.slice(0, name.lastIndexOf("/") + 1);
    let test = tests.get(directory);
    if (!test) {
      const real = resolve(top, directory);
      test = screen(pathName(paths, real, { real, directory: true }));
      tests.set(directory, test);
    }
    return test(name.slice(directory.length));
  };
}
