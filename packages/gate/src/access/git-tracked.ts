/** Evidence from git: the denied files that a repository tracks. */
import { execFile } from "node:child_process";
import { delimiter, isAbsolute } from "node:path";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { promisify } from "node:util";
import { contains } from "@pi-permissions/path-canon";
import type { Access } from "@pi-permissions/policy-core";
import type { CallContext } from "./context.ts";

/** The core's request for the denied files that git tracks, and what to make of the answer. */
export interface TrackedCheck {
  readonly kind: "tracked-check";
  /** The real directory that the pathspecs start from. */
  readonly directory: string;
  readonly pathspecs: readonly string[];
  /** Whether the files that `git add` would start to track count too. */
  readonly withUntracked: boolean;
  /** If set, only the files count whose content has an id that starts with one of these. */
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
  const list = (...options: string[]): Promise<string[]> => listFiles(check, options, context, signal);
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

/** The agent may have written the repository's config, so everything in it that could run a program is switched off. */
async function listFiles(
  { directory, pathspecs }: TrackedCheck,
  options: readonly string[],
  { env: given, paths }: CallContext,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const isKept = ([name]: [string, unknown]): boolean => !/^GIT_(?!CONFIG_(?:GLOBAL|NOSYSTEM)$)/.test(name);
  const isInstalled = (entry: string): boolean =>
    isAbsolute(entry) &&
    (paths.projects ?? [paths.realCwd]).every((root) => !contains(root, entry) || contains(root, paths.home));
  const env = {
    ...Object.fromEntries(Object.entries(given).filter(isKept)),
    PATH:
      (given.PATH ?? process.env.PATH ?? "").split(delimiter).filter(isInstalled).join(delimiter) ||
      "/usr/bin",
    GIT_OPTIONAL_LOCKS: "0",
    // A partial clone fetches missing objects on demand, through whatever transport it configures.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "none",
  };
  const args = [
    ...["--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "-C", directory],
    ...["ls-files", "-z", "--full-name", ...options, "--", ...pathspecs],
  ];
  const limits = { timeout: TIME_LIMIT_MS, maxBuffer: 256 * 2 ** 20 };
  const { stdout } = await promisify(execFile)("git", args, { env, signal, windowsHide: true, ...limits });
  return stdout.split("\0").slice(0, -1);
}
