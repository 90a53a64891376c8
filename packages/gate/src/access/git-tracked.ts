/** Evidence from git: the denied files that a repository tracks. */
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { decodePath } from "@pi-permissions/path-canon";
import type { Access } from "@pi-permissions/policy-core";
import { type Git, openGit, type Repository } from "@pi-permissions/recovery";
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

/** The evidence from git for one call. */
export interface TrackedEvidence {
  gather(check: TrackedCheck, context: CallContext, signal: AbortSignal | undefined): Promise<void>;
  /** A list that was not gathered is unresolved. */
  of(check: TrackedCheck): Tracked;
}

/** How many different lists one call may ask git for. */
const LIST_LIMIT = 32;
const FILES_BETWEEN_YIELDS = 2000;
const TIME_LIMIT_MS = 10_000;
const NOT_LISTED: Tracked = {
  kind: "unresolved",
  why: "the files that git tracks were not looked at, and one may be denied",
};

export function createTrackedEvidence(): TrackedEvidence {
  const lists = new Map<string, Tracked>();
  const keyOf = (check: TrackedCheck): string =>
    JSON.stringify([check.directory, check.pathspecs, check.withUntracked, check.objects]);
  return {
    async gather(check, context, signal) {
      if (lists.has(keyOf(check)) || lists.size >= LIST_LIMIT) return;
      lists.set(keyOf(check), await listDenied(check, context, signal));
    },
    of: (check) => lists.get(keyOf(check)) ?? NOT_LISTED,
  };
}

async function listDenied(
  check: TrackedCheck,
  context: CallContext,
  signal: AbortSignal | undefined,
): Promise<Tracked> {
  const git = openGit(check.repository, {
    env: { PATH: process.env.PATH, ...context.env },
    project: context.paths.realCwd,
    signal: AbortSignal.any([AbortSignal.timeout(TIME_LIMIT_MS), ...(signal ? [signal] : [])]),
  });
  const list = (...options: string[]): Promise<string[]> => listFiles(git, check, options);
  const [index, head, untracked] = await Promise.allSettled([
    list("--stage"),
    // A diff also shows a file whose removal is staged. This fails if there is no commit yet.
    check.objects ? [] : list("--with-tree=HEAD"),
    check.withUntracked && !check.objects ? list("--others", "--exclude-standard") : [],
  ]);
  signal?.throwIfAborted();
  if (index.status === "rejected" || untracked.status === "rejected")
    return { kind: "unresolved", why: "git could not list the files that it tracks, and one may be denied" };

  // An entry of the index is a mode, an id and a stage, then a tab and the name.
  const isWanted = (entry: string): boolean =>
    check.objects?.some((id) => entry.startsWith(id, entry.indexOf(" ") + 1)) ?? true;
  const indexed = index.value.filter(isWanted).map((entry) => entry.slice(entry.indexOf("\t") + 1));
  const denied: string[] = [];
  let seen = 0;
  for (const name of new Set([
    ...indexed,
    ...(head.status === "fulfilled" ? head.value : []),
    ...untracked.value,
  ])) {
    if (++seen % FILES_BETWEEN_YIELDS === 0) await yieldToEventLoop(undefined, { signal });
    if (check.isDenied(name)) denied.push(name);
  }
  return { kind: "listed", denied };
}

async function listFiles(
  git: Promise<Git>,
  { directory, pathspecs }: TrackedCheck,
  options: readonly string[],
): Promise<string[]> {
  const args = ["ls-files", "-z", "--full-name", ...options, "--", ...pathspecs];
  return decodePath(await (await git).run(args, { from: directory }))
    .split("\0")
    .slice(0, -1);
}
