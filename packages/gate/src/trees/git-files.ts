/** The names of the files that git lists. The calls of one turn share a list for as long as the index is the same. */

import { addAbortListener } from "node:events";
import { join } from "node:path";
import { type Git, openGit, type Repository } from "@pi-permissions/recovery";
import type { CallContext } from "../access/context.ts";
import { createRecent } from "./recent.ts";
import { stampOf } from "./stamp.ts";

export interface GitQuery {
  readonly repository: Repository;
  /** The real directory that git runs in. */
  readonly directory: string;
  /** What to list besides the index. */
  readonly also?: "untracked" | "committed" | undefined;
  /** More arguments for `git ls-files`. */
  readonly args: readonly string[];
}

const TIME_LIMIT_MS = 30_000;
const MOST_KEPT_LISTS = 8;

const recent = createRecent<Promise<readonly string[]>>(MOST_KEPT_LISTS);

/** It rejects if git fails or the signal aborts. */
export async function listedByGit(
  { repository, directory, also, args }: GitQuery,
  { env, paths }: CallContext,
  signal: AbortSignal | undefined,
): Promise<readonly string[]> {
  const open = (ends: AbortSignal | undefined): Promise<Git> =>
    openGit(repository, {
      env: { PATH: process.env.PATH, ...env },
      project: paths.realCwd,
      signal: AbortSignal.any([AbortSignal.timeout(TIME_LIMIT_MS), ...(ends ? [ends] : [])]),
    });
  const list = async (options: readonly string[], ends?: AbortSignal): Promise<string[]> =>
    (await open(ends)).list(["ls-files", "-z", ...options, ...args], { from: directory });
  if (also === "untracked") return list(["--cached", "--others", "--exclude-standard"], signal);

  // There is no id before the first commit.
  const head =
    also && (await (await open(signal)).run(["rev-parse", "-q", "--verify", "HEAD"], { accepts: 1 }));
  const options = head?.length ? [`--with-tree=${head.toString().trim()}`] : [];
  // A pathspec can select files by their attributes, which change without the index.
  const usesAttributes = args.some((arg) => arg.includes("attr:"));
  const stamp = usesAttributes ? undefined : stampOf(join(repository.gitDirectory, "index"));
  if (stamp === undefined) return list(options, signal);

  const key = JSON.stringify([repository, directory, options, args]);
  let names = recent.get(key, stamp);
  if (!names) {
    // Other calls may wait for this list, so this call's signal does not end it.
    names = list(options);
    names.catch(() => recent.delete(key));
    recent.set(key, stamp, names);
  }
  return untilAborted(names, signal);
}

/** Stops waiting for work that other calls share, and lets the work go on. */
export function untilAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason));
    promise.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}
